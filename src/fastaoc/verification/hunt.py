"""Try inputs on a solver until the budget is used, or until every part is known to fail."""

import time
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from fastaoc.puzzles.dice import Dice
from fastaoc.rivals.trial import RIGHT, Case, Trial
from fastaoc.verification import schedule
from fastaoc.verification.examiner import Examiner
from fastaoc.verification.findings import Findings
from fastaoc.verification.puzzles.catalogue import CASES

DEFAULT_BUDGET = 20.0
GIVEN_LIMIT = 120.0
GRACE_SECONDS = 1.0  # past the budget, for a full-size run that is under way
LEAST_FULL_SIZE_SECONDS, LEAST_DECISIVE_SECONDS = 2.0, 15.0
# With so many lists of passes, a fault that one in twenty shows is all but sure to be seen. A
# solver that is slow to start gets up to so many times the default budget to reach that.
LEAST_LISTS, OVERTIME = 200, 3
MOST_HANGS = 25  # after which no more small inputs are tried
ENOUGH_TRIALS = 60  # to tell one mistake from another
LEAST_GRIDS, LEAST_STRICT = 7, 20  # random inputs that are tried however small the budget is
NEAR_SIZE_RUNS = 12


class Terms(NamedTuple):
    puzzle: str | None = None
    strict: bool = False
    budget: float = DEFAULT_BUDGET
    timeout: float | None = None
    seed: int = 0

    @property
    def decisive_seconds(self) -> float:
        """For a full-size run on which the verdict hangs, since every small one has failed."""
        return max(OVERTIME * self.budget, LEAST_DECISIVE_SECONDS)


class Hunt:
    def __init__(self, examiner: Examiner, terms: Terms) -> None:
        self.examiner, self.terms, self.puzzle = examiner, terms, examiner.puzzle
        self.findings = Findings(self.puzzle, examiner.rival.parts)
        self._hangs = 0
        self._has_tried_full_size = False
        self._deadline = 0.0

    def run(self, given: Sequence[Case]) -> Findings:
        rival = self.examiner.rival
        for trial in rival.first_trials:
            self.findings.add(trial)
        if rival.is_placed:
            self._deadline = time.monotonic() + self.terms.budget
            for case in schedule.aimed_cases(self.puzzle):
                self._try(case)
        began = time.monotonic()
        self._try_given(given)
        self._deadline += time.monotonic() - began
        if rival.is_placed:
            cases = schedule.random_cases(self.puzzle, self.terms.seed, self.terms.strict)
            least = LEAST_STRICT if self.terms.strict else LEAST_GRIDS * (self.puzzle.is_grid)
            for case in islice(cases, least):
                self._try(case)
            self._try_random(cases)
            self._compare_with_near_sizes()
        return self.findings

    def _try_given(self, given: Sequence[Case]) -> None:
        """The user wants to know about each of them, so the budget does not cut them short."""
        for case in given:
            self.examiner.progress(f"trying {case.file}")
            limit = self.examiner.limit(case)
            if not self.terms.timeout and not self._hangs:
                limit = max(limit, GIVEN_LIMIT)
            self.findings.add(trial := self.examiner.run(case, limit))
            self._hangs += trial.has_timed_out

    def _try_random(self, cases: Iterable[Case]) -> None:
        """When time is up, small inputs are passed over until a full-size one has been tried."""
        for case in cases:
            is_full_size = schedule.is_full_size(self.puzzle, case)
            if self._is_over():
                if self._has_tried_full_size:
                    return
                if not is_full_size:
                    continue
            if is_full_size or self._hangs < MOST_HANGS:
                self._try(case)

    def _is_over(self) -> bool:
        findings, left = self.findings, self._time_left()
        all_fail = all(findings.verdict_on(part) != RIGHT for part in findings.parts)
        if all_fail and (len(findings.trials) >= ENOUGH_TRIALS or self._hangs >= MOST_HANGS):
            return not findings.may_need_full_size() or left <= 0
        is_short = (
            not self.puzzle.is_grid
            and self.terms.budget >= DEFAULT_BUDGET
            and len(findings.trials) < LEAST_LISTS
        )
        return left + is_short * (OVERTIME - 1) * DEFAULT_BUDGET <= 0

    def _try(self, case: Case) -> None:
        """A run that we cut short, before its own limit, is not held against the solver."""
        is_full_size = schedule.is_full_size(self.puzzle, case)
        rows = len(case.text.split())
        self.examiner.progress(f"{len(self.findings.trials):,} tried, now one of {rows} rows")
        is_large = is_full_size and self.puzzle.is_grid
        own_limit = self.examiner.limit(case)
        limit = min(own_limit, self._time_for_large() if is_large else self._time_for_small(case))
        trial = self.examiner.run(case, limit)
        self._has_tried_full_size |= is_full_size
        if not trial.has_timed_out:
            self.findings.add(trial)
            return
        # If it is wrong anyway, slowness at full size must not hide that its other part is right.
        is_hang = limit == own_limit and not (is_large and self.findings.failures())
        if is_hang:
            self.findings.add(trial)
        elif is_large and not self.findings.full_size:
            self.findings.note_unfinished(limit)
        elif limit >= self.examiner.hasty_limit(case):
            self.findings.note_overdue()
        if is_hang and not self._hangs:
            self._deadline += limit  # or the first hang would leave no time to learn anything else
        self._hangs += not is_large and (is_hang or self._hangs > 0)

    def _time_left(self) -> float:
        return self._deadline - time.monotonic()

    def _time_for_small(self, case: Case) -> float:
        """Even at the end of the budget, there must be time to tell that it hangs."""
        if self._hangs:
            return self.examiner.hasty_limit(case)
        return max(self._time_left(), self.terms.timeout or 0, self.terms.decisive_seconds)

    def _time_for_large(self) -> float:
        if self._has_tried_full_size:
            return max(self._time_left(), 0) + GRACE_SECONDS
        if self.findings.may_fail_for_size():
            return self.terms.decisive_seconds
        return max(self.terms.budget, LEAST_FULL_SIZE_SECONDS)

    def _compare_with_near_sizes(self) -> None:
        """A solver with the official size in its code gets some small grids right by luck.

        It shows itself by failing on grids that are just a row short, and on no full-size one.
        """
        puzzle, dice, near = self.puzzle, Dice(self.terms.seed), list[Trial]()
        until = time.monotonic() + OVERTIME * self.terms.budget
        full_size = schedule.full_size_texts(puzzle, self.terms.seed + 1)
        for _ in range(3 * NEAR_SIZE_RUNS):
            if not self.findings.may_need_full_size() or time.monotonic() > until:
                return
            self.examiner.progress("comparing sizes")
            if len(near) < NEAR_SIZE_RUNS:
                text = CASES[puzzle].draw_fair(dice, puzzle.official_size - 1)
                case = schedule.case_of(puzzle, text)
                near.append(self.examiner.run(case, self.examiner.hasty_limit(case)))
            elif all(trial.verdict == RIGHT for trial in near):
                return
            limit = max(GRACE_SECONDS, until - time.monotonic())
            trial = self.examiner.run(schedule.case_of(puzzle, next(full_size)), limit)
            if not trial.has_timed_out:
                self.findings.add(trial)
            self.findings.weigh_near_sizes(near)
