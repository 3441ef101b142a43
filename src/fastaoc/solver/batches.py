"""Solve many inputs, in order, spreading whole inputs over threads."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from fastaoc.model import Answer, Any, Data, InputError
from fastaoc.solver.chunks import Chunk, cut_chunks, read_chunks
from fastaoc.solver.single import Options

ONE_INPUT = (str, bytes, bytearray, memoryview)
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
    chunks = solve_chunks(inputs, Options(puzzle, part, engine, threads))
    return (outcome for chunk in chunks for outcome in chunk.outcomes())


def is_one_input(inputs: object) -> bool:
    return isinstance(inputs, ONE_INPUT) or getattr(inputs, "ndim", 0) == 2


def solve_chunks(
    inputs: Iterable[object], options: Options, *, lenient: bool = False
) -> Iterator[Chunk]:
    """Solved chunks, in order. Wrong arguments are refused at once."""
    engine, threads = options.engine, options.threads
    if is_one_input(inputs):
        raise TypeError("inputs must be an iterable of inputs; for a single one, use solve")
    # A batch of one input has nothing to spread, so that input's kernel may use the threads.
    alone = isinstance(inputs, list | tuple) and len(inputs) == 1
    new = partial(Chunk, options, threads if alone else 1, lenient)
    in_memory = engine == "tuned" and (isinstance(inputs, list | tuple) or hasattr(inputs, "shape"))
    chunks = (cut_chunks if in_memory else read_chunks)(iter(inputs), new)
    return _solve_in_order(chunks, 1 if alone or engine == "python" else threads)


def _solve_in_order(chunks: Iterator[Chunk], threads: int | None) -> Iterator[Chunk]:
    """Solve chunks in this thread, and switch to a thread pool once one is large enough for it."""
    for chunk in chunks:
        if threads != 1 and chunk.is_worth_a_thread():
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
            shared = chunk.is_worth_a_thread() and os.getpid() == process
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
