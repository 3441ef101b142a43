"""The inputs that a solver gets. Their order depends on the seed, and never on the solver."""

from collections.abc import Iterator
from itertools import count, cycle, islice
from math import inf

from fastaoc.engine.single import solve
from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.puzzles.dice import Dice
from fastaoc.verification.puzzles.catalogue import CASES

# Small grids find most faults, and a full-size one may use up the budget, so many of them go first.
SMALL_AT_FIRST, SMALL_BETWEEN = 78, 8
WITHOUT_NEWLINE = 8  # of so many unfair inputs, one also lacks its final newline


def case_of(puzzle: Puzzle, text: bytes) -> Case:
    tidied = None if text.endswith(b"\n") else text + b"\n"
    return Case(text, solve(text, puzzle.name, threads=1), tidied=tidied)


def is_fair(puzzle: Puzzle, case: Case) -> bool:
    """Return whether it has, apart from its size, the properties that all real inputs have."""
    return CASES[puzzle].is_fair(case.clean)


def is_full_size(puzzle: Puzzle, case: Case) -> bool:
    return CASES[puzzle].is_full_size(case.clean)


def aimed_cases(puzzle: Puzzle) -> list[Case]:
    """Return the cases that are tried however small the budget is."""
    return [case_of(puzzle, text) for text in CASES[puzzle].AIMED]


def random_cases(puzzle: Puzzle, seed: int, strict: bool) -> Iterator[Case]:
    """Yield cases without end. The fair ones are the same with `strict` as without."""
    unfair = _unfair_texts(puzzle, seed)
    for text in _fair_texts(puzzle, seed):
        yield case_of(puzzle, text)
        if strict:
            yield case_of(puzzle, next(unfair))


def small_texts(puzzle: Puzzle, dice: Dice, most_bytes: float = inf) -> Iterator[bytes]:
    cases = CASES[puzzle]
    sizes = [size for size in cases.SIZES if puzzle.text_size(size) <= most_bytes]
    return (cases.draw_fair(dice, size) for size in cycle(sizes))


def full_size_texts(puzzle: Puzzle, seed: int) -> Iterator[bytes]:
    return CASES[puzzle].full_size(Dice(3 * seed))


def _fair_texts(puzzle: Puzzle, seed: int) -> Iterator[bytes]:
    small = small_texts(puzzle, Dice(3 * seed + 1))
    yield from islice(small, SMALL_AT_FIRST)
    for text in full_size_texts(puzzle, seed):
        yield text
        yield from islice(small, SMALL_BETWEEN)


def _unfair_texts(puzzle: Puzzle, seed: int) -> Iterator[bytes]:
    cases, dice = CASES[puzzle], Dice(3 * seed + 2)
    for number, size in zip(count(1), cycle(cases.UNFAIR_SIZES)):
        text = cases.draw_any(dice, size)
        yield text if number % WITHOUT_NEWLINE else text.rstrip()
