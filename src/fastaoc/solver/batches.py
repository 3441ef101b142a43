"""Solve many inputs, in order, spreading whole inputs over threads."""

from __future__ import annotations

import os
from collections import deque
from functools import partial

from fastaoc.model import TYPE_CHECKING
from fastaoc.solver.chunks import Chunk, cut_chunks, read_chunks
from fastaoc.solver.single import check_options

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from concurrent.futures import Future, ThreadPoolExecutor

    from fastaoc.model import Answer, Data, InputError

ONE_INPUT = (str, bytes, bytearray, memoryview)
CHUNKS_AHEAD = 2  # for each thread


def solve_many(
    inputs: Iterable[Data],
    puzzle: str | None = None,
    *,
    engine: str = "tuned",
    threads: int | None = None,
) -> Iterator[Answer | InputError]:
    """Yield an Answer or an InputError for each input, lazily and in order.

    Inputs are what `solve` takes, and may be of different puzzles. For each thread, a few hundred
    are read ahead at most, so the iterable may be endless.
    """
    chunks = solve_chunks(inputs, puzzle, engine, threads)
    return (outcome for chunk in chunks for outcome in chunk.outcomes())


def is_one_input(inputs: object) -> bool:
    return isinstance(inputs, ONE_INPUT) or getattr(inputs, "ndim", 0) == 2


def solve_chunks(
    inputs: Iterable[object],
    puzzle: str | None,
    engine: str,
    threads: int | None,
    *,
    lenient: bool = False,
) -> Iterator[Chunk]:
    """Solved chunks, in order. Wrong arguments are refused at once."""
    chosen, threads = check_options(puzzle, engine, threads)
    if is_one_input(inputs):
        raise TypeError("inputs must be an iterable of inputs; for a single one, use solve")
    at_hand = engine == "tuned" and (isinstance(inputs, list | tuple) or hasattr(inputs, "shape"))
    new = partial(Chunk, chosen, engine, lenient)
    chunks = (cut_chunks if at_hand else read_chunks)(iter(inputs), new)
    if isinstance(inputs, list | tuple) and len(inputs) == 1:
        return _in_this_thread(chunks, threads)  # the threads can go to its own candidates
    if engine == "python" or threads == 1:
        return _in_this_thread(chunks, 1)
    return _in_a_pool(chunks, threads)


def _in_this_thread(chunks: Iterator[Chunk], threads: int | None) -> Iterator[Chunk]:
    for chunk in chunks:
        chunk.work(threads)
        yield chunk


def _in_a_pool(chunks: Iterator[Chunk], threads: int | None) -> Iterator[Chunk]:
    pool = Pool(threads)
    try:
        for chunk in chunks:
            pool.take(chunk)
            while pool.has_one_due():
                yield pool.finish_oldest()
        while pool.waiting:
            yield pool.finish_oldest()
    finally:
        pool.dismiss()


class Pool:
    """One batch's threads. In a forked child they are gone, and the caller's thread does it all."""

    def __init__(self, most_threads: int | None) -> None:
        self.most_threads, self.workers, self.process = most_threads, 1, os.getpid()
        self.executor: ThreadPoolExecutor | None = None
        self.waiting: deque[tuple[Chunk, Future[None] | None]] = deque()

    def take(self, chunk: Chunk) -> None:
        executor = self._started() if chunk.repays_a_thread() and self._is_present() else None
        self.waiting.append((chunk, executor.submit(chunk.work) if executor else None))

    def has_one_due(self) -> bool:
        if not self.waiting:
            return False
        future, crowded = self.waiting[0][1], len(self.waiting) > CHUNKS_AHEAD * self.workers
        return future is None or crowded or not self._is_present() or future.done()

    def finish_oldest(self) -> Chunk:
        chunk, future = self.waiting.popleft()
        if future and self._is_present():
            future.result()
        else:
            chunk.work()
        return chunk

    def dismiss(self) -> None:
        if self.executor and self._is_present():
            self.executor.shutdown(wait=False, cancel_futures=True)

    def _started(self) -> ThreadPoolExecutor | None:
        from fastaoc.runtime.machine import cores

        self.workers = min(self.most_threads or cores(), cores())
        if self.workers > 1 and not self.executor:
            from concurrent.futures import ThreadPoolExecutor

            self.executor = ThreadPoolExecutor(self.workers, "fastaoc")
        return self.executor

    def _is_present(self) -> bool:
        return os.getpid() == self.process
