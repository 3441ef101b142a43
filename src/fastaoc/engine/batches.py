"""Solve many inputs, in order, spreading whole inputs over threads."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

from fastaoc.engine.chunks import Chunk, cut
from fastaoc.engine.columns import Column, columns_of
from fastaoc.engine.single import Options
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
    chunks = solve_columns(columns_of(inputs, engine), options)
    return (outcome for chunk in chunks for outcome in chunk.outcomes())


def is_one_input(inputs: object) -> bool:
    return isinstance(inputs, ONE_INPUT) or getattr(inputs, "ndim", 0) == 2


def refuse_all_but_batches(inputs: object) -> None:
    if hasattr(type(inputs), "columns"):
        raise TypeError(PICK_A_COLUMN)
    if is_one_input(inputs) or not any(hasattr(inputs, name) for name in WAYS_TO_ITERATE):
        raise TypeError("inputs must be an iterable of inputs; for a single one, use solve")


def solve_columns(
    columns: Iterable[Column], options: Options, *, as_objects: bool = True
) -> Iterator[Chunk]:
    """Solved chunks, in order. Every batch comes this way."""
    threads = 1 if options.engine == "python" else options.threads
    return _solve_in_order(cut(columns, options, as_objects), threads)


def _solve_in_order(chunks: Iterator[Chunk], threads: int | None) -> Iterator[Chunk]:
    """Solve chunks in this thread, and switch to a thread pool once one is large enough for it."""
    for chunk in chunks:
        if threads != 1 and chunk.is_worth_a_thread:
            from fastaoc.runtime.machine import cores

            if (threads := cores(threads)) > 1:
                yield from _in_a_pool(chain([chunk], chunks), threads)
                return
        yield chunk.solve()


def _in_a_pool(chunks: Iterator[Chunk], threads: int) -> Iterator[Chunk]:
    """Solve chunks in a thread pool. A forked child has lost the pool, and solves them itself."""
    from concurrent.futures import ThreadPoolExecutor
    from threading import Event

    from fastaoc.runtime import interrupts

    given_up, process = Event(), os.getpid()
    pool = ThreadPoolExecutor(threads, "fastaoc", interrupts.give_up_on, (given_up,))
    waiting: deque[tuple[Chunk, Any]] = deque()  # each with its future, if the pool has it

    def finished(most_left: int) -> Iterator[Chunk]:
        """Yield solved chunks in order, and wait for them while more than `most_left` remain.

        A chunk that raises stays first in the queue, so that no later chunk is yielded in its
        place.
        """
        while waiting:
            chunk, future = waiting[0]
            in_pool = future is not None and os.getpid() == process
            if in_pool and len(waiting) <= most_left and not future.done():
                return
            yield interrupts.result_of(future) if in_pool else chunk.solve()
            waiting.popleft()

    try:
        for chunk in chunks:
            shared = chunk.is_worth_a_thread and os.getpid() == process
            waiting.append((chunk, pool.submit(chunk.solve) if shared else None))
            yield from finished(CHUNKS_AHEAD * threads)
    except Exception:
        yield from finished(0)  # the inputs before the failure still get their answers
        raise
    else:
        yield from finished(0)
    finally:
        if os.getpid() == process:
            given_up.set()
            pool.shutdown(wait=False, cancel_futures=True)
