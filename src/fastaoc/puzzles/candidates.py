"""What the direct engines share: a grid of tiles, and a loop over independent candidates."""

import time
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastaoc.jit.decorators import cached_njit, cached_parallel_njit
from fastaoc.jit.parallel import reserve_threads

Grid: TypeAlias = NDArray[np.uint8]
Numbers: TypeAlias = NDArray[np.int32]

LEAST_WORK_FOR_THREADS = 2**21  # candidates times cells
FIRST_SLICE_WORK = 2**28
SHORT_SLICE_SECONDS = 0.05


class CandidateLoop:
    """One `loop(grid, marks, lists, candidates, results)`, compiled without and with prange."""

    def __init__(self, loop: Callable[[Grid, Grid, Numbers, Numbers, Numbers], None]) -> None:
        self.serial, self.parallel = cached_njit(loop), cached_parallel_njit(loop)


def as_grid(text: bytes) -> Grid:
    return np.frombuffer(text, np.uint8).reshape(-1, text.index(b"\n") + 1)[:, :-1].copy()


def run_candidates(
    loops: CandidateLoop, grid: Grid, candidates: Numbers, list_length: int, threads: int | None
) -> Numbers:
    """Each candidate's result. Each worker gets its own zeroed grid of marks, and its own list."""
    worthwhile = len(candidates) * grid.size >= LEAST_WORK_FOR_THREADS
    with reserve_threads(threads if worthwhile else 1) as workers:
        marks = np.zeros((workers, *grid.shape), np.uint8)
        lists = np.empty((workers, list_length), np.int32)
        results = np.empty_like(candidates)
        loop = loops.parallel if workers > 1 else loops.serial
        # Python sees Ctrl-C only between calls, so long work is cut into slices.
        start, length = 0, workers * max(1, FIRST_SLICE_WORK // grid.size)
        while start < len(candidates):
            began, part = time.perf_counter(), slice(start, start + length)
            loop(grid, marks, lists, candidates[part], results[part])
            start += length
            if time.perf_counter() - began < SHORT_SLICE_SECONDS:
                length *= 2
    return results
