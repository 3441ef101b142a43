"""The three engines, behind one way to call them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fastaoc.native.protocol import NOT_CLEAN

if TYPE_CHECKING:
    from fastaoc.model import Parts
    from fastaoc.native.solver import Solver
    from fastaoc.puzzles.puzzle import Puzzle

# The tuned kernels that this process has loaded, by the puzzle's name.
SOLVERS: dict[str, Solver] = {}


def solver_of(puzzle: Puzzle) -> Solver:
    if puzzle.name not in SOLVERS:
        from fastaoc.native.solver import Solver

        SOLVERS[puzzle.name] = Solver(f"{puzzle.package}.tuned", brief=puzzle.brief)
    return SOLVERS[puzzle.name]


def try_tuned(puzzle: Puzzle, saved: bytes, threads: int | None) -> Parts | None:
    """The tuned kernel checks its input itself. None means that it needs tidying, or is bad."""
    from fastaoc.native.scratch import SCRATCH
    from fastaoc.native.solver import unpack

    try:
        result = solver_of(puzzle).run(saved, threads)
        if result == NOT_CLEAN:
            return None
        part1, part2 = unpack(result)
        return part1, part2, () if part2 is not None else puzzle.why_no_part2(SCRATCH.evidence())
    finally:
        SCRATCH.trim()


def solve_clean(puzzle: Puzzle, text: bytes, engine: str, threads: int | None) -> Parts:
    parts: Parts | None
    if engine == "python":
        parts = puzzle.module("baseline").solve(text)
    elif engine == "direct":
        parts = puzzle.module("direct").solve(text, threads)
    else:
        parts = try_tuned(puzzle, text, threads)
    if parts is None:
        raise RuntimeError("a kernel refused a clean input, which is a bug in fastaoc")
    return parts
