"""Solve many inputs, in order, spreading whole inputs over threads."""

from __future__ import annotations

import os
from collections import deque
from typing import TYPE_CHECKING

from fastaoc.runtime.forks import available
from fastaoc.solver.chunks import Chunk, read_chunks
from fastaoc.solver.single import check_options

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from concurrent.futures import Future, ThreadPoolExecutor

    from fastaoc.model import Answer, Data, InputError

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
    threads = check_options(puzzle, engine, threads)
    if isinstance(inputs, str | bytes | bytearray | memoryview):
        raise TypeError("inputs must be an iterable of inputs; for a single one, use solve")
    workers = 1 if engine == "python" else min(threads or available(), available())
    return _solve_chunks(read_chunks(iter(inputs), puzzle, engine), workers)


def _solve_chunks(chunks: Iterator[Chunk], workers: int) -> Iterator[Answer | InputError]:
    crew = Crew(workers)
    try:
        for chunk in chunks:
            crew.take(chunk)
            while crew.has_one_due():
                yield from crew.finish_oldest()
        while crew.waiting:
            yield from crew.finish_oldest()
    finally:
        crew.dismiss()


class Crew:
    """One batch's threads. In a forked child they are gone, and the caller's thread does it all."""

    def __init__(self, workers: int) -> None:
        self.workers, self.process = workers, os.getpid()
        self.pool: ThreadPoolExecutor | None = None
        self.waiting: deque[tuple[Chunk, Future[None] | None]] = deque()

    def take(self, chunk: Chunk) -> None:
        future = None
        if self.workers > 1 and chunk.repays_a_thread() and self._is_present():
            from concurrent.futures import ThreadPoolExecutor

            self.pool = self.pool or ThreadPoolExecutor(self.workers, "fastaoc")
            future = self.pool.submit(chunk.work)
        self.waiting.append((chunk, future))

    def has_one_due(self) -> bool:
        if not self.waiting:
            return False
        future, crowded = self.waiting[0][1], len(self.waiting) > CHUNKS_AHEAD * self.workers
        return future is None or crowded or not self._is_present() or future.done()

    def finish_oldest(self) -> Iterator[Answer | InputError]:
        chunk, future = self.waiting.popleft()
        if future and self._is_present():
            future.result()
        else:
            chunk.work()
        return chunk.outcomes()

    def dismiss(self) -> None:
        if self.pool and self._is_present():
            self.pool.shutdown(wait=False, cancel_futures=True)

    def _is_present(self) -> bool:
        return os.getpid() == self.process
