"""Try inputs on a solver until the budget is used, or until every part is known to fail."""

from collections.abc import Iterable, Sequence
from itertools import islice

from fastaoc.files.given import Case
from fastaoc.puzzles.dice import Dice
from fastaoc.rivals import Trial, Verdict
from fastaoc.verification import schedule
from fastaoc.verification.examiner import Examiner
from fastaoc.verification.findings import Findings
from fastaoc.verification.puzzles.catalogue import CASES

# With so many lists of passes, a fault that one in twenty shows is all but sure to be seen.
LEAST_LISTS = 200
MOST_HANGS = 25  # after which no more small inputs are tried
ENOUGH_TRIALS = 60  # to tell one mistake from another
LEAST_GRIDS, LEAST_STRICT = 7, 20  # random inputs that are tried however small the budget is
NEAR_SIZE_RUNS = 12


class Hunt:
    """Fills its `findings` with the trials of one rival."""

    def __init__(self, examiner: Examiner, seed: int, strict: bool) -> None:
        self.examiner, self.puzzle, self.limits = examiner, examiner.puzzle, examiner.limits
        self.seed, self.strict = seed, strict
        self.findings = Findings(self.puzzle, examiner.rival.parts)
        self._hangs = 0
        self._has_tried_full_size = False
        self._deadline = self.limits.deadline(self.limits.budget)

    def run(self, given: Sequence[Case]) -> None:
        """Try the aimed inputs, the given ones, and then random ones until it is over."""
        rival = self.examiner.rival
        for trial in rival.first_trials:
            self.findings.add(trial)
        if not rival.is_placed:
            self._try_given(given)
            return
        for case in schedule.aimed_cases(self.puzzle):
            self._try(case)
        self._try_given(given)
        cases = schedule.random_cases(self.puzzle, self.seed, self.strict)
        least = LEAST_STRICT if self.strict else LEAST_GRIDS if self.puzzle.is_grid else 0
        for case in islice(cases, least):
            self._try(case)
        self._try_random(cases)
        self._compare_with_near_sizes()

    def _try_given(self, given: Sequence[Case]) -> None:
        """Try all the user's own inputs, outside the budget."""
        began = self.limits.clock()
        for case in given:
            self.examiner.progress(f"trying {case.file}")
            limit = self.examiner.limit(case)
            if not self.limits.timeout and not self._hangs:
                limit = max(limit, self.limits.GIVEN_RUN)
            self.findings.add(trial := self.examiner.run(case, limit))
            self._hangs += trial.has_timed_out
        self._deadline.extend(self.limits.clock() - began)

    def _try_random(self, cases: Iterable[Case]) -> None:
        """Try cases until it is over, and after that a full-size one if there has been none."""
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
        findings, left = self.findings, self._deadline.left
        all_fail = all(findings.verdict_on(part) != Verdict.RIGHT for part in findings.parts)
        if all_fail and (len(findings.trials) >= ENOUGH_TRIALS or self._hangs >= MOST_HANGS):
            return not findings.may_need_full_size() or left <= 0
        if not self.puzzle.is_grid and len(findings.trials) < LEAST_LISTS:
            left += self.limits.reaching_enough_lists
        return left <= 0

    def _try(self, case: Case) -> None:
        """Run it on one case. A run that we cut short is not held against the solver."""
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
            self._deadline.extend(limit)  # or the first hang would leave no time for anything else
        self._hangs += not is_large and (is_hang or self._hangs > 0)

    def _time_for_small(self, case: Case) -> float:
        """Return the time for a small input, which is always enough to tell that it hangs."""
        if self._hangs:
            return self.examiner.hasty_limit(case)
        return max(self._deadline.left, self.limits.timeout or 0, self.limits.decisive_run)

    def _time_for_large(self) -> float:
        if self._has_tried_full_size:
            return max(self._deadline.left, 0) + self.limits.GRACE
        if self.findings.may_fail_for_size():
            return self.limits.decisive_run
        return self.limits.full_size_run

    def _compare_with_near_sizes(self) -> None:
        """Find out whether the solver has the official size in its code.

        Such a one gets some small grids right by luck. It shows itself by failing on grids that are
        just a row short, and on no full-size one.
        """
        puzzle, dice, near = self.puzzle, Dice(self.seed), list[Trial]()
        until = self.limits.deadline(self.limits.overtime)
        full_size = schedule.full_size_texts(puzzle, self.seed + 1)
        for _ in range(3 * NEAR_SIZE_RUNS):
            if not self.findings.may_need_full_size() or until.has_passed:
                return
            self.examiner.progress("comparing sizes")
            if len(near) < NEAR_SIZE_RUNS:
                text = CASES[puzzle].draw_fair(dice, puzzle.official_size - 1)
                case = schedule.case_of(puzzle, text)
                near.append(self.examiner.run(case, self.examiner.hasty_limit(case)))
            elif all(trial.is_right for trial in near):
                return
            limit = max(self.limits.GRACE, until.left)
            trial = self.examiner.run(schedule.case_of(puzzle, next(full_size)), limit)
            if not trial.has_timed_out:
                self.findings.add(trial)
            self.findings.weigh_near_sizes(near)
