"""Look for an input on which a solver fails, and shrink it until nothing more can go."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from fastaoc.model import InputError
from fastaoc.puzzles.dice import Dice
from fastaoc.rivals.adapters import UNREAD, Setting
from fastaoc.rivals.diagnosis import diagnose
from fastaoc.rivals.forms import Solver, settle
from fastaoc.rivals.trial import NO_ANSWER, RIGHT, TIMED_OUT, Case, Trial
from fastaoc.solver.single import solve

PROBES = 6
MOST_TILES_OF_A_SIZE = 100_000  # over all the cases of one size; a quick solver is done early
# Without --timeout, in seconds: a small case's limit, and a full-size one's. In between, a run may
# take so many times as long as the slowest before it.
SMALL_LIMIT, FULL_LIMIT, SLOWING = 5.0, 120.0, 30
# Once it is known to hang, it gets so many times as long as a right run took, or so many seconds.
HANG_FACTOR, LEAST_HANG_LIMIT = 5, 0.4
LEAST_SHRINKING_SECONDS = 20


class Terms(NamedTuple):
    puzzle: str | None = None
    part: int | None = None
    reads: str | None = None
    strict: bool = False
    budget: float = 20.0
    timeout: float | None = None
    seed: int = 0


class Hunt:
    def __init__(
        self, solver: Solver, setting: Setting, terms: Terms, progress: Callable[[str], None]
    ) -> None:
        self.solver, self.setting, self.terms, self.progress = solver, setting, terms, progress
        self.puzzle, self.cases = setting.puzzle, setting.puzzle.module("cases")
        self.dice, self.deadline = Dice(terms.seed), 0.0
        self.trials: dict[bytes, Trial] = {}
        self.official_only = self.hangs = self.shrunk = False

    @property
    def failures(self) -> list[Trial]:
        """The smallest first."""
        failing = (trial for trial in self.trials.values() if trial.verdict != RIGHT)
        return sorted(failing, key=lambda trial: (bool(trial.case.file), len(trial.case.text)))

    def run(self, given: Sequence[Case]) -> Trial | None:
        """The smallest failure, if there is any."""
        self._get_acquainted()
        self._try_aimed_cases()
        self._consider_official_size()
        for case in given:
            self.progress(f"trying {case.file or 'a given input'}")
            self.attempt(case, self.terms.timeout or (SMALL_LIMIT if self.hangs else FULL_LIMIT))
        if self._try_random_cases() and self._consider_official_size():
            self._try_random_cases()
        return self._shrink(self.failures[0]) if self.failures else None

    def attempt(self, case: Case, limit: float) -> Trial:
        """A function that fails gets a fresh process: it was written to see one input only."""
        if case.text not in self.trials or case.file:
            began, (trial,) = time.monotonic(), self.rival.attempt([case], limit)
            if trial.verdict not in (RIGHT, TIMED_OUT) and not self.rival.one_at_a_time:
                self.rival.forget()
                (trial,) = self.rival.attempt([case], limit)
                self.rival.one_at_a_time = trial.verdict == RIGHT
            if trial.verdict != TIMED_OUT and not case.file:
                self.rival.slowest = max(self.rival.slowest, time.monotonic() - began)
            self.hangs |= trial.verdict == TIMED_OUT
            self.trials[case.text] = trial
        return self.trials[case.text]

    def _get_acquainted(self) -> None:
        """Find out how to run it."""
        self.progress("starting the solver")
        probes = [self._draw(size, strict=False) for size in self.cases.SIZES[:PROBES]]
        limit = self.terms.timeout or 2 * SMALL_LIMIT
        self.rival, trials = settle(self.solver, self.setting, probes, limit)
        for trial in trials:
            self.hangs |= trial.verdict == TIMED_OUT
            if trial.verdict in (RIGHT, TIMED_OUT):
                self.trials[trial.case.text] = trial
            else:
                self.attempt(trial.case, self._limit())

    def _consider_official_size(self) -> bool:
        """Go on at that size only, if the solver's failures seem to come from the size alone."""
        failures = [trial for trial in self.failures if not trial.case.file]
        if self.official_only or self.hangs or not failures or failures[0].detail == UNREAD:
            return False
        is_rare = len(failures) < self.cases.LEAST_FAILING * len(self.trials)
        if is_rare or diagnose(self.puzzle, list(self.trials.values())):
            return False
        self.progress("trying the official size")
        promised = (t.case for t in failures if self.cases.keeps_promises(*t.case[:2]))
        if not (small := next(promised, None)):
            return False
        case = self._case(self.cases.padded(small.text, self.puzzle.official_size))
        rival, limit = self.rival, self.terms.timeout or FULL_LIMIT / 2
        if has_answered := any(trial.got for trial in self.trials.values()):
            (trial,) = rival.attempt([case], limit)
        else:
            rival, (trial,) = settle(self.solver, self.setting, [case], limit)
        if trial.verdict == RIGHT or (trial.got and not has_answered):
            self.trials = {text: t for text, t in self.trials.items() if t.case.file}
            self.rival, self.official_only, self.trials[case.text] = rival, True, trial
            rival.slowest = max(rival.slowest, rival.seconds)
            self._try_aimed_cases()
        return self.official_only

    def _try_aimed_cases(self) -> None:
        self.progress("trying the usual mistakes")
        size = self.puzzle.official_size
        for text in self.cases.AIMED:
            case = self._case(self.cases.padded(text, size) if self.official_only else text)
            self.attempt(case, self._limit())

    def _try_random_cases(self) -> bool:
        """Each size gets an equal share of the time that is left. Returns whether one failed."""
        if any(not trial.case.file for trial in self.failures):
            return False
        self.deadline = time.monotonic() + self.terms.budget
        sizes = [*self.cases.SIZES * (not self.official_only), self.puzzle.official_size]
        for index, size in enumerate(sizes):
            now, tiles = time.monotonic(), 0
            until = now + (self.deadline - now) / (len(sizes) - index)
            while time.monotonic() < until and tiles < MOST_TILES_OF_A_SIZE:
                self.progress(f"{len(self.trials):,} tried, now of size {size}")
                case = self._draw(size, self.terms.strict and not self.official_only)
                if not self._try_in_time(case):
                    return case.text in self.trials
                tiles += len(case.text)
        return False

    def _try_in_time(self, case: Case) -> bool:
        """Whether it was right. A run that only the budget cuts short is not held against it."""
        limit, left = self._limit(), self.deadline - time.monotonic()
        if left <= 0:
            return False
        hangs, verdict = self.hangs, self.attempt(case, min(limit, left + 1)).verdict
        if verdict == TIMED_OUT and left + 1 < limit:
            self.hangs = hangs
            del self.trials[case.text]
        return verdict == RIGHT

    def _limit(self) -> float:
        usual = self.terms.timeout or max(SMALL_LIMIT, SLOWING * self.rival.slowest)
        short = max(LEAST_HANG_LIMIT, HANG_FACTOR * self.rival.slowest)
        return min(usual, short) if self.hangs else usual

    def _case(self, text: bytes) -> Case:
        return Case(text, solve(text, self.puzzle.name, threads=1))

    def _draw(self, size: int, strict: bool) -> Case:
        while True:
            case = self._case(self.cases.draw(self.dice, size, strict))
            if strict and self.dice.roll(0, 7) == 0:
                return case._replace(text=case.text.rstrip())
            if strict or self.cases.keeps_promises(case.text, case.answer):
                return case

    def _shrink(self, failure: Trial) -> Trial:
        """Failures of another kind on the way are forgotten: a tiny input may upset any solver."""
        until = time.monotonic() + max(self.terms.budget, LEAST_SHRINKING_SECONDS)
        other: set[bytes] = set()
        while not self.shrunk and time.monotonic() < until and self.blames_input(failure):
            self.progress(f"shrinking an input of {len(failure.case.text.split())} rows")
            for case in (case for case in self._smaller(failure.case) if case.text not in other):
                trial = self.attempt(case, self._limit())
                if trial.verdict == failure.verdict:
                    failure = trial
                    break
                if trial.verdict != RIGHT:
                    other.add(self.trials.pop(case.text).case.text)
                if time.monotonic() >= until:
                    break
            else:
                self.shrunk = True
        return failure

    def blames_input(self, failure: Trial) -> bool:
        """Not if the solver has never given an answer that could be read."""
        return failure.verdict != NO_ANSWER or any(trial.got for trial in self.trials.values())

    def _smaller(self, case: Case) -> Iterator[Case]:
        promised = self.cases.keeps_promises(case.text, case.answer) and not self.terms.strict
        for text in self.cases.smaller(case.text):
            if text == case.text or (self.official_only and len(text) < len(case.text)):
                continue
            try:
                smaller = self._case(text)
            except InputError:
                continue
            if not promised or self.cases.keeps_promises(text, smaller.answer):
                yield smaller
