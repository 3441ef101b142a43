"""The three engines, behind one way to call them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from fastaoc.runtime.protocol import MEMO, NOT_CLEAN, WANTS_EVIDENCE, unpack

if TYPE_CHECKING:
    from fastaoc.model import Parts
    from fastaoc.puzzles.definition import Puzzle
    from fastaoc.runtime.scratch import Scratch
    from fastaoc.solver.kernels import Solver

REFUSED = "a kernel refused a clean input, which is a bug in fastaoc"

# The tuned kernels that this process has loaded, by the puzzle's name.
SOLVERS: dict[str, Solver] = {}


class Evidence(NamedTuple):
    parts: Parts
    content: bytes
    memo: list[int]


def solver_of(puzzle: Puzzle) -> Solver:
    if puzzle.name not in SOLVERS:
        from fastaoc.solver.kernels import Solver

        SOLVERS[puzzle.name] = Solver(f"{puzzle.package}.tuned", brief=puzzle.brief)
    return SOLVERS[puzzle.name]


def try_tuned(puzzle: Puzzle, saved: bytes, threads: int | None) -> Parts | None:
    """The tuned kernel checks its input itself. None means that it needs tidying, or is bad."""
    solver = solver_of(puzzle)
    with solver.lender.borrowed() as scratch:
        result = solver.run(saved, scratch, threads)
        return None if result == NOT_CLEAN else _parts(puzzle, scratch, result)


def solve_clean(puzzle: Puzzle, text: bytes, engine: str, threads: int | None) -> Parts:
    parts: Parts | None
    if engine == "python":
        parts = puzzle.module("baseline").solve(text)
    elif engine == "direct":
        parts = puzzle.module("direct").solve(text, threads)
    else:
        parts = try_tuned(puzzle, text, threads)
    if parts is None:
        raise RuntimeError(REFUSED)
    return parts


def gather_evidence(puzzle: Puzzle, text: bytes) -> Evidence:
    """Run the tuned kernel on clean text, and keep what it leaves behind."""
    solver = solver_of(puzzle)
    with solver.lender.borrowed() as scratch:
        scratch.slots[WANTS_EVIDENCE] = True
        result = solver.run(text, scratch, 1)
        if result == NOT_CLEAN:
            raise RuntimeError(REFUSED)
        content, memo = bytes(scratch.evidence()), scratch.slots[MEMO : MEMO + 2]
        return Evidence(_parts(puzzle, scratch, result), content, memo)


def _parts(puzzle: Puzzle, scratch: Scratch, result: int) -> Parts:
    part1, part2 = unpack(result)
    return part1, part2, () if part2 is not None else puzzle.why_no_part2(scratch.evidence())
