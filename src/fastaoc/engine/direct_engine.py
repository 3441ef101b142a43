"""Run a puzzle's `direct.py`, which is plain Numba, with what a library owes its callers.

That is a cache that can be trusted, a limit on threads, safety under forks and threads, and an end
at Ctrl-C. Each of the file's njit functions gets a stand-in that provides them.
"""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastaoc.jit.decorators import CachedNjit, compiling, with_stand_ins
from fastaoc.jit.parallel import reserve_threads
from fastaoc.model import Parts
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.runtime import forks, interrupts

ALL_THREADS = 2**31
LEAST_WORK_FOR_THREADS = 2**21  # candidates times cells
FIRST_SLICE_WORK = 2**26
SHORT_SLICE_SECONDS = 0.15


class CandidateLoop:
    """Stands in for a prange function `loop(grid, candidates, workers)`, which returns an array."""

    def __init__(self, loop: Callable[..., Any], source: str) -> None:
        self.serial = CachedNjit(loop, parallel=False, source=source)
        self.parallel = CachedNjit(loop, parallel=True, source=source)

    def __call__(self, grid: NDArray[Any], candidates: NDArray[Any], threads: int) -> NDArray[Any]:
        worthwhile = len(candidates) * grid.size >= LEAST_WORK_FOR_THREADS
        results = [candidates[:0]]
        with reserve_threads(threads if worthwhile else 1) as workers:
            loop = self.parallel if workers > 1 else self.serial
            # Python sees Ctrl-C only between calls, so long work is cut into slices.
            start, length = 0, workers * max(1, FIRST_SLICE_WORK // grid.size)
            while start < len(candidates):
                interrupts.check()
                began = time.perf_counter()
                results.append(loop(grid, candidates[start : start + length], workers))
                start += length
                if time.perf_counter() - began < SHORT_SLICE_SECONDS:
                    length *= 2
        return np.concatenate(results)


def solve(puzzle: Puzzle, text: bytes, part: int | None, threads: int | None) -> Parts:
    part1, part2 = _solver_of(puzzle)(text, part, threads or ALL_THREADS)
    if part2 is None and part != 1:
        return part1, None, puzzle.baseline.why_no_part2(text)
    return part1, part2, ()


@cache
def _solver_of(puzzle: Puzzle) -> Callable[[bytes, int | None, int], tuple[int, int | None]]:
    with forks.LOADING, compiling():  # or under NUMBA_DISABLE_JIT, @njit would do nothing
        direct = puzzle.direct
    return with_stand_ins(direct.solve, CandidateLoop)
