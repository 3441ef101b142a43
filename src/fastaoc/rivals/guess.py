"""Which puzzle a solver is meant for, when the user has not said."""

import os
from collections.abc import Callable, Sequence

from fastaoc.files.paths import naming_of
from fastaoc.puzzles.catalogue import PUZZLES, Puzzle
from fastaoc.rivals.commands import DAY, InPlace
from fastaoc.rivals.rival import Rival
from fastaoc.rivals.settle import Limits
from fastaoc.rivals.setups import Setup
from fastaoc.verification.puzzles.catalogue import CASES

GUESSING_SECONDS = 10.0
# How well a solver fits a puzzle.
NO_ANSWER, ANSWERS, NEAR, RIGHT = range(4)


def puzzles_of(setup: Setup, timeout: float | None) -> list[Puzzle]:
    """Those that it may be meant for: by its path, or else by how far it gets with each."""
    every, solver = list(PUZZLES.values()), setup.solver
    if isinstance(solver, InPlace) or DAY in str(solver):
        return every
    if isinstance(solver, str | os.PathLike):
        naming = naming_of(os.path.abspath(solver))
        fitting = list(filter(naming.allows, every))
        if len(fitting) == 1 and (naming.spelled or (naming.year and naming.days)):
            return fitting
        every.sort(key=lambda puzzle: puzzle not in fitting)
    limit = min(timeout or GUESSING_SECONDS, GUESSING_SECONDS)
    for size_of in (_middling, _official):
        if fitting := _best_fits(setup, every, Limits(limit, limit), size_of):
            return fitting
    return every


def _middling(puzzle: Puzzle) -> int:
    return int(CASES[puzzle].MIDDLING)


def _official(puzzle: Puzzle) -> int:
    return puzzle.official_size


def _best_fits(
    setup: Setup, puzzles: Sequence[Puzzle], limits: Limits, size_of: Callable[[Puzzle], int]
) -> list[Puzzle]:
    fits = {}
    for puzzle in puzzles:
        rival = setup.rival(puzzle, limits, [size_of(puzzle)])
        if rival.obstacle and not rival.obstacle.may_depend_on_puzzle:
            return list(puzzles)
        if _is_told_the_day(rival):
            fits[puzzle] = NO_ANSWER if rival.obstacle or not rival.is_placed else RIGHT
        elif (fit := _fit(rival)) == RIGHT:
            return [puzzle]
        else:
            fits[puzzle] = fit
    return [puzzle for puzzle in puzzles if fits[puzzle] == max(fits.values()) > NO_ANSWER]


def _is_told_the_day(rival: Rival) -> bool:
    invocations = [member.invocation for member in rival.members]
    return any(
        (each.is_called and each.takes.startswith("aocd")) or DAY in each.arguments
        for each in invocations
    )


def _fit(rival: Rival) -> int:
    pairs = [
        (got, trial.case.expected(part) or 0)
        for member in rival.members
        for trial in member.first_trials
        for part, got in trial.got.items()
    ]
    numbers = [(got, expected) for got, expected in pairs if isinstance(got, int)]
    if any(got == expected for got, expected in numbers):
        return RIGHT
    near = sum(abs(got - expected) < 0.2 * expected for got, expected in numbers)
    return NEAR if 3 * near > len(numbers) else ANSWERS if numbers else NO_ANSWER
