"""The trials of one solver, and the verdict on each part that follows from them.

A failure counts unless the solver is written for the official size alone. That must be shown: it
fails on every small grid or on those that are one row short, and yet not at full size.
"""

from collections.abc import Sequence
from typing import NamedTuple

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import (
    Trial,
    Verdict,
)
from fastaoc.verification.schedule import is_fair, is_full_size

LEAST_FAILING_SHARE = 0.15  # of the small grids, for the size to be suspected
LEAST_NEAR_FAILURES = 4
LUCK = 0.01  # the chance, at most, that it was right at full size with the same rate of failure


class Spoiled(NamedTuple):
    """How many generated full-size inputs a mistake has spoiled, and how many were tried."""

    spoiled: int
    tried: int

    @property
    def share(self) -> float:
        return self.spoiled / self.tried


class Mistake(NamedTuple):
    name: str
    advice: str
    parts: tuple[int, ...]  # that it is known to be in
    cost: Spoiled | None  # None if nothing was measured
    spoils_downloads: bool = True  # one about line ends that the site never sends does not


class Findings:
    """All the trials of one solver, sorted by the kind of their input."""

    def __init__(self, puzzle: Puzzle, parts: tuple[int, ...]) -> None:
        self.puzzle, self.parts = puzzle, parts
        self.trials: list[Trial] = []
        self.given: list[Trial] = []
        self.unfair: list[Trial] = []
        self.small: list[Trial] = []  # these and the next are fair, and our own
        self.full_size: list[Trial] = []
        self.unfinished_after: float | None = None  # seconds, if a full-size run was cut short
        self.overdue = 0  # runs that were cut short after taking much longer than those before them
        self._failing: list[Trial] = []
        self._sized_parts: set[int] = set()

    def add(self, trial: Trial) -> None:
        self.trials.append(trial)
        self._group_of(trial).append(trial)
        if not trial.is_right:
            self._failing.append(trial)

    def note_overdue(self) -> None:
        self.overdue += 1

    def note_unfinished(self, seconds: float) -> None:
        self.unfinished_after = max(seconds, self.unfinished_after or 0)

    def weigh_near_sizes(self, near: Sequence[Trial]) -> None:
        """Note the parts that fail on these grids, one row short, too often for luck."""
        for part in self.parts:
            failures = sum(not trial.is_right_in(part) for trial in near)
            by_luck = (1 - failures / (len(near) + 1)) ** len(self.full_size)
            is_right = all(trial.is_right_in(part) for trial in self.full_size)
            if is_right and failures >= LEAST_NEAR_FAILURES and by_luck < LUCK:
                self._sized_parts.add(part)

    def needs_official_size(self, part: int) -> bool:
        """Return whether the part has been shown to be written for the official size alone."""
        if not self.small or not self.full_size or not self.puzzle.is_grid:
            return False
        if part in self._sized_parts or any(trial.is_right_in(part) for trial in self.small):
            return part in self._sized_parts
        # If it answers at the official size only, that is also where its faults must be shown.
        answers_small = any(
            trial.verdict_on(part) == Verdict.WRONG for trial in self.small if part in trial.parts
        )
        wanted = (Verdict.RIGHT,) if answers_small else (Verdict.RIGHT, Verdict.WRONG)
        return any(
            trial.verdict_on(part) in wanted for trial in self.full_size if part in trial.parts
        )

    def may_fail_for_size(self) -> bool:
        """Return whether a part fails on every small grid. A constant error has another cause."""
        for part in self.parts:
            pairs = [(t.got.get(part), t.case.expected(part) or 0) for t in self.small]
            errors = {got - expected if isinstance(got, int) else None for got, expected in pairs}
            if 0 not in errors and (None in errors or len(errors) > 1):
                return True
        return False

    def may_need_full_size(self) -> bool:
        """Return whether a part fails often on small grids, and so far on no full-size one."""
        for part in self.parts if self.full_size and self.puzzle.is_grid else ():
            failures = sum(
                not trial.is_right_in(part) for trial in self.small if part in trial.parts
            )
            is_suspect = failures > LEAST_FAILING_SHARE * len(
                self.small
            ) and not self.needs_official_size(part)
            if is_suspect and all(trial.is_right_in(part) for trial in self.full_size):
                return True
        return False

    def counted(self, part: int, trials: Sequence[Trial] | None = None) -> list[Trial]:
        """Return the trials that say something about the part."""
        own = [
            trial for trial in (self.trials if trials is None else trials) if part in trial.parts
        ]
        if not own or not self.needs_official_size(part):
            return own
        return [t for t in own if t.case.file or is_full_size(self.puzzle, t.case)]

    def failures(self, part: int | None = None) -> list[Trial]:
        """Return the failures that may be the part's, or any part's, the most telling first."""
        found = {
            id(trial): trial
            for each in ([part] if part else self.parts)
            for trial in self.counted(each, self._failing)
            if trial.verdict_on(each) != Verdict.RIGHT
        }
        unfair = set(map(id, self.unfair))

        def rank(trial: Trial) -> tuple[int, ...]:
            is_odd = trial.case.text != trial.case.clean
            return (
                id(trial) in unfair,
                bool(trial.case.file),
                is_odd,
                bool(trial.failures),
                len(trial.case.text),
            )

        return sorted(found.values(), key=rank)

    def verdict_on(self, part: int) -> Verdict:
        """Judge a part, which is unknown if its only failures cannot be blamed on one part."""
        verdicts = [trial.verdict_on(part) for trial in self.failures(part)]
        known = [verdict for verdict in verdicts if verdict != Verdict.UNKNOWN]
        if known[:1] == [Verdict.NO_ANSWER] and Verdict.WRONG in known:
            return Verdict.WRONG
        return (known or verdicts or [Verdict.RIGHT])[0]

    def always_crashes_alike(self) -> bool:
        """Return whether several of our inputs were tried, and all crashed it with one error."""
        own = [trial for trial in self.trials if not trial.case.file]
        errors = {trial.failures[0].detail if trial.failures else "" for trial in own}
        return bool(own[1:]) and len(errors) == 1 and own[0].verdict == Verdict.CRASHED

    def spoiled(self) -> Spoiled | None:
        """Count its full-size runs that failed, on inputs as the site sends them."""
        trials = [trial for trial in self.full_size if trial.case.text == trial.case.clean]
        return Spoiled(sum(not trial.is_right for trial in trials), len(trials)) if trials else None

    def _group_of(self, trial: Trial) -> list[Trial]:
        if trial.case.file:
            return self.given
        if not is_fair(self.puzzle, trial.case) or (trial.case.tidied and self.puzzle.is_grid):
            return self.unfair
        return self.full_size if is_full_size(self.puzzle, trial.case) else self.small
