"""Generate many inputs on all cores. The generators need the GIL, so the workers are processes."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import cycle
from time import perf_counter
from typing import Any

from fastaoc.engine.generation import generate
from fastaoc.runtime.machine import cores, free_memory

SECONDS_ALONE = 0.1  # about what it takes to start a worker
COPIES_OF_A_TEXT = 8  # a bound on a worker's memory


def generate_each(puzzle: str, seeds: range, size: int) -> Iterator[bytes]:
    """Yield each seed's input, in order. Workers start only if much is left after a short while."""
    began = perf_counter()
    for done, seed in enumerate(seeds, 1):
        yield (text := generate(puzzle, seed=seed, size=size))
        if perf_counter() - began > SECONDS_ALONE and len(seeds) > 3 * done and cores() > 1:
            most = min(len(seeds) - done, 1 + free_memory() // (COPIES_OF_A_TEXT * len(text)))
            yield from _from_workers(puzzle, seeds[done:], size, cores(most))
            return


def _from_workers(puzzle: str, seeds: range, size: int, count: int) -> Iterator[bytes]:
    """Deal the seeds out in turn. A full pipe makes its worker wait, and a closed one ends it."""
    from multiprocessing import get_context

    context, pipes = get_context("spawn"), []
    with ExitStack() as stack:
        for first in range(count):
            ours, theirs = context.Pipe(duplex=False)
            pipes.append(stack.enter_context(ours))
            work = theirs, puzzle, seeds[first::count], size
            with theirs, suppress(OSError):
                context.Process(target=_send_each, args=work, daemon=True).start()
        for seed, pipe in zip(seeds, cycle(pipes)):
            try:
                text = pipe.recv_bytes()
            except (EOFError, OSError):  # the worker could not start, or has died
                text = generate(puzzle, seed=seed, size=size)
            yield text


def _send_each(pipe: Any, puzzle: str, seeds: range, size: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with suppress(OSError, MemoryError):
        for seed in seeds:
            pipe.send_bytes(generate(puzzle, seed=seed, size=size))
