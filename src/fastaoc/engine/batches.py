"""Solve many inputs, in order, spreading whole inputs over threads."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from fastaoc.engine.chunks import Chunk, SolvedChunk, cut
from fastaoc.engine.single import Options
from fastaoc.engine.sources import Source, sources_of
from fastaoc.model import Answer, Any, Data, InputError

ONE_INPUT = (str, bytes, bytearray, memoryview)
WAYS_TO_ITERATE = ("__iter__", "__getitem__", "__arrow_c_stream__", "__arrow_c_array__")
PICK_A_COLUMN = "found a whole table; pick the column that holds the inputs, as in table['text']"
CHUNKS_AHEAD = 2  # for each thread


def solve_many(
    inputs: Iterable[Data],
    puzzle: str | None = None,
    *,
    part: int | None = None,
    engine: str = "tuned",
    threads: int | None = None,
) -> Iterator[Answer | InputError]:
    """Yield an Answer or an InputError for each input, lazily and in order.

    Inputs are what `solve` takes, and may be of different puzzles. For each thread, a few hundred
    are read ahead at most, so the iterable may be endless.
    """
    options = Options(puzzle, part, engine, threads)
    refuse_all_but_batches(inputs)
    chunks = solve_sources(sources_of(inputs, engine), options)
    return (outcome for chunk in chunks for outcome in chunk.outcomes())


def is_one_input(inputs: object) -> bool:
    return isinstance(inputs, ONE_INPUT) or getattr(inputs, "ndim", 0) == 2


def refuse_all_but_batches(inputs: object) -> None:
    if hasattr(type(inputs), "columns"):
        raise TypeError(PICK_A_COLUMN)
    if is_one_input(inputs) or not any(hasattr(inputs, name) for name in WAYS_TO_ITERATE):
        raise TypeError("inputs must be an iterable of inputs; for a single one, use solve")


def solve_sources(
    sources: Iterable[Source], options: Options, *, as_objects: bool = True
) -> Iterator[SolvedChunk]:
    """Yield the solved chunks, in order. Every batch comes this way.

    They are solved in this thread, until one is large enough for a thread pool.
    """
    threads = 1 if options.engine == "python" else options.threads
    for chunk in (chunks := cut(sources, options, as_objects)):
        if threads != 1 and chunk.is_worth_a_thread:
            from fastaoc.runtime.machine import cores

            if (threads := cores(threads)) > 1:
                yield from _in_a_pool(chain([chunk], chunks), threads)
                return
        yield chunk.solve()


def _in_a_pool(chunks: Iterator[Chunk], threads: int) -> Iterator[SolvedChunk]:
    """Solve chunks in a thread pool. What the pool cannot take is solved in this thread."""
    from fastaoc.engine.pool import Pool
    from fastaoc.runtime.interrupts import result_of

    pool = Pool(threads)
    waiting: deque[tuple[Chunk, Any]] = deque()  # each with its future, if the pool has it

    def finished(most_left: int) -> Iterator[SolvedChunk]:
        """Yield solved chunks in order, and wait for them while more than `most_left` remain.

        A chunk that raises stays first in the queue, so that no later chunk is yielded in its
        place.
        """
        while waiting:
            chunk, future = waiting[0]
            in_pool = future is not None and not pool.is_lost()
            if in_pool and len(waiting) <= most_left and not future.done():
                return
            yield result_of(future) if in_pool else chunk.solve()
            waiting.popleft()

    try:
        for chunk in chunks:
            waiting.append((chunk, pool.submit(chunk.solve) if chunk.is_worth_a_thread else None))
            yield from finished(CHUNKS_AHEAD * threads)
    except Exception:
        yield from finished(0)  # the inputs before the failure still get their answers
        raise
    else:
        yield from finished(0)
    finally:
        pool.close()


def read_aside(sources: Iterator[Source], options: Options) -> Iterator[Source]:
    """Yield the sources of a stream, while another thread reads and inflates the next one."""
    from fastaoc.engine.pool import Pool
    from fastaoc.runtime.interrupts import result_of
    from fastaoc.runtime.machine import cores

    if cores(options.threads) > 1:
        pool = Pool(1)
        try:
            coming = pool.submit(partial(next, sources, None))
            while coming and (source := result_of(coming)) is not None:
                coming = pool.submit(partial(next, sources, None))
                yield source
        finally:
            pool.close()
    yield from sources  # all that no other thread has read
