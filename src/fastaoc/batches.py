"""Solve many inputs, in order, spreading whole inputs over threads."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

from fastaoc.chunks import Chunk, read_chunks
from fastaoc.native.threads import available
from fastaoc.solving import check_options

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from concurrent.futures import Future, ThreadPoolExecutor

    from fastaoc.model import Answer, Data, InputError

CHUNKS_AHEAD_PER_THREAD = 2


def solve_many(
    inputs: Iterable[Data],
    puzzle: str | None = None,
    *,
    engine: str = "tuned",
    threads: int | None = None,
) -> Iterator[Answer | InputError]:
    """Yield an Answer or an InputError for each input, lazily and in order.

    Inputs are what `solve` takes, and may be of different puzzles. They are read a few hundred
    ahead at most, so the iterable may be endless.
    """
    threads = check_options(puzzle, engine, threads)
    if isinstance(inputs, str | bytes | bytearray | memoryview):
        raise TypeError("inputs must be an iterable of inputs; for a single one, use solve")
    workers = 1 if engine == "python" else min(threads or available(), available())
    return _solve_chunks(read_chunks(iter(inputs), puzzle, engine), workers)


def _solve_chunks(chunks: Iterator[Chunk], workers: int) -> Iterator[Answer | InputError]:
    pool: ThreadPoolExecutor | None = None
    waiting: deque[tuple[Chunk, Future[None] | None]] = deque()
    try:
        for chunk in chunks:
            if workers > 1 and chunk.repays_a_thread():
                pool = pool or _start_pool(workers)
                waiting.append((chunk, pool.submit(chunk.work)))
            else:
                waiting.append((chunk, None))
            while waiting and (
                _is_due(waiting[0][1]) or len(waiting) > CHUNKS_AHEAD_PER_THREAD * workers
            ):
                yield from _finish(*waiting.popleft())
        while waiting:
            yield from _finish(*waiting.popleft())
    finally:
        if pool:
            pool.shutdown(wait=False, cancel_futures=True)


def _start_pool(workers: int) -> ThreadPoolExecutor:
    """A pool for each batch, because one that outlived it would hang in a forked child."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(workers, "fastaoc")


def _is_due(future: Future[None] | None) -> bool:
    return future is None or future.done()


def _finish(chunk: Chunk, future: Future[None] | None) -> Iterator[Answer | InputError]:
    if future is None:
        chunk.work()
    else:
        future.result()
    return chunk.outcomes()
