"""Turn what a user calls a solver into a `Rival`, and tell which puzzle it is meant for."""

import os
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from pathlib import Path

from fastaoc.files.given import Case
from fastaoc.files.paths import naming_of
from fastaoc.puzzles.catalogue import PUZZLES, Puzzle
from fastaoc.rivals.discovery.overrides import Overrides
from fastaoc.rivals.discovery.planning import planner_of
from fastaoc.rivals.discovery.probes import Draw, sizes_of
from fastaoc.rivals.discovery.settling import Settler
from fastaoc.rivals.discovery.targets import InPlace, Solver, targets_of
from fastaoc.rivals.launch import AOCD, Launch
from fastaoc.rivals.limits import Limits
from fastaoc.rivals.results import CannotRun
from fastaoc.rivals.rival import Member, Rival
from fastaoc.rivals.running.commands import DAY
from fastaoc.rivals.running.workspace import Workspace


class Fit(IntEnum):
    """How well a solver's answers fit a puzzle."""

    NO_ANSWER, ANSWERS, NEAR, RIGHT = range(4)


class Discovery:
    """Finds out how one solver is run. Raises ValueError if there is no such solver."""

    def __init__(
        self, solver: Solver, overrides: Overrides, workspace: Workspace, limits: Limits, draw: Draw
    ) -> None:
        self.solver, self._limits, self._draw = solver, limits, draw
        self._hopeless: Rival | None = None  # one that has failed as it would on any puzzle
        try:
            targets = targets_of(solver, overrides)
        except CannotRun as error:
            targets, self._hopeless = [], Rival([], error.failure)
        wanted = (x for x in targets if not overrides.part or x.part in (None, overrides.part))
        self._planners = [planner_of(target, overrides, workspace) for target in wanted]

    def sources(self) -> list[Path]:
        """Return the user's files that make up the solver, as far as they are known."""
        return list(dict.fromkeys(path for planner in self._planners for path in planner.sources()))

    def rival(self, puzzle: Puzzle, given: Sequence[Case] = (), size: int | None = None) -> Rival:
        """Settle it on probes of each size until it answers, and failing that on the given inputs.

        With `size`, only probes of that size are tried.
        """
        sizes = [size] if size else sizes_of(puzzle)
        return self._hopeless or self._settled(puzzle, self._limits, sizes, given)

    def puzzles(self) -> list[Puzzle]:
        """Return those that it may be meant for: by its path, or else by its answers to each."""
        every, solver = list(PUZZLES.values()), self.solver
        if isinstance(solver, InPlace) or DAY in str(solver):
            return every
        if isinstance(solver, str | os.PathLike):
            naming = naming_of(os.path.abspath(solver))
            fitting = list(filter(naming.allows, every))
            if len(fitting) == 1 and (naming.spelled or (naming.year and naming.days)):
                return fitting
            every.sort(key=lambda puzzle: puzzle not in fitting)
        small = {puzzle: sizes_of(puzzle)[0] for puzzle in every}
        official = {puzzle: puzzle.official_size for puzzle in every}
        return self._best_fits(small) or self._best_fits(official) or every

    def _settled(
        self, puzzle: Puzzle, limits: Limits, sizes: Sequence[int], given: Sequence[Case] = ()
    ) -> Rival:
        settlers = [Settler(x, puzzle, limits, self._draw, sizes, given) for x in self._planners]
        try:
            return Rival([member for settler in settlers for member in settler.members()])
        except CannotRun as error:
            self._hopeless = Rival([], error.failure)
            return self._hopeless

    def _best_fits(self, sizes: dict[Puzzle, int]) -> list[Puzzle]:
        """Probe it on each puzzle at that size, and return those on which it does best."""
        fits, limits = {}, replace(self._limits, timeout=self._limits.guessing_run)
        for puzzle, size in sizes.items():
            rival = self._hopeless or self._settled(puzzle, limits, [size])
            if rival.start_failure and not rival.start_failure.may_depend_on_puzzle:
                self._hopeless = rival
                return list(sizes)
            if any(_is_told_the_day(member.runner.launch) for member in rival.members):
                fits[puzzle] = Fit.RIGHT if rival.is_placed else Fit.NO_ANSWER
            elif (fit := _fit_of(rival.members)) == Fit.RIGHT:
                return [puzzle]
            else:
                fits[puzzle] = fit
        return [puzzle for puzzle in sizes if fits[puzzle] == max(fits.values()) > Fit.NO_ANSWER]


def _is_told_the_day(launch: Launch) -> bool:
    return (launch.program.is_called and launch.takes.startswith(AOCD)) or DAY in launch.arguments


def _fit_of(members: Sequence[Member]) -> Fit:
    numbers = [
        (got, trial.case.expected(part) or 0)
        for member in members
        for trial in member.first_trials
        for part, got in trial.got.items()
        if isinstance(got, int)
    ]
    if any(got == expected for got, expected in numbers):
        return Fit.RIGHT
    near = sum(abs(got - expected) < 0.2 * expected for got, expected in numbers)
    return Fit.NEAR if 3 * near > len(numbers) else Fit.ANSWERS if numbers else Fit.NO_ANSWER
