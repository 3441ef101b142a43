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
GRACE_SECONDS = 1  # past the budget, for a run that is under way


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
        self.dice = Dice(terms.seed)
        self.trials: dict[bytes, Trial] = {}  # all that count, by their input
        self.given: list[Trial] = []
        self.official_only = self.hangs = self.shrunk = False

    def run(self, given: Sequence[Case]) -> Trial | None:
        """The smallest failure, if there is any."""
        self._get_acquainted()
        self._try_aimed_cases()
        self._switch_to_official_size()
        for case in given:
            self.progress(f"trying {case.file or 'a given input'}")
            limit = self.terms.timeout or (SMALL_LIMIT if self.hangs else FULL_LIMIT)
            self.given.append(self._record(self._run(case, limit)))
        while not self._failures(given=False):
            self._try_random_cases()
            if not self._switch_to_official_size():
                break
        failures = self._failures(given=False) or self._failures(given=True)
        return self._shrink(failures[0]) if failures else None

    def _failures(self, *, given: bool) -> list[Trial]:
        """On the given inputs, or on our own. The smallest first."""
        failing = (t for t in self.trials.values() if t.verdict != RIGHT)
        chosen = (trial for trial in failing if bool(trial.case.file) == given)
        return sorted(chosen, key=lambda trial: len(trial.case.text))

    def _try(self, case: Case) -> Trial:
        return self.trials.get(case.text) or self._record(self._run(case, self._limit()))

    def _run(self, case: Case, limit: float) -> Trial:
        """A function that fails gets a fresh process: it was written to see one input only."""
        began = time.monotonic()
        (trial,) = self.rival.attempt([case], limit)
        if trial.verdict not in (RIGHT, TIMED_OUT) and not self.rival.one_at_a_time:
            self.rival.forget()
            (trial,) = self.rival.attempt([case], limit)
            self.rival.one_at_a_time = trial.verdict == RIGHT
        if trial.verdict != TIMED_OUT and not case.file:
            self.rival.slowest = max(self.rival.slowest, time.monotonic() - began)
        return trial

    def _record(self, trial: Trial) -> Trial:
        self.hangs |= trial.verdict == TIMED_OUT
        self.trials[trial.case.text] = trial
        return trial

    def _get_acquainted(self) -> None:
        """Find out how to run it."""
        self.progress("starting the solver")
        probes = [self._draw(size, strict=False) for size in self.cases.SIZES[:PROBES]]
        limit = self.terms.timeout or 2 * SMALL_LIMIT
        self.rival, trials = settle(self.solver, self.setting, probes, limit)
        for trial in trials:
            if trial.verdict in (RIGHT, TIMED_OUT):
                self._record(trial)
            else:
                self._try(trial.case)  # it may do better in a fresh process

    def _switch_to_official_size(self) -> bool:
        """Go on at that size only, if the solver's failures seem to come from the size alone."""
        if not (small := self._perhaps_too_small()):
            return False
        self.progress("trying the official size")
        case = self._case(self.cases.padded(small.text, self.puzzle.official_size))
        rival, limit = self.rival, self.terms.timeout or FULL_LIMIT / 2
        if self.has_answered:
            (trial,) = rival.attempt([case], limit)
        else:  # so small inputs could not show how to run it
            rival, (trial,) = settle(self.solver, self.setting, [case], limit)
        if trial.verdict == RIGHT or (trial.got and not self.has_answered):
            self.rival, self.official_only = rival, True
            self.trials = {each.case.text: each for each in (*self.given, trial)}
            rival.slowest = max(rival.slowest, rival.seconds)
            self._try_aimed_cases()
        return self.official_only

    def _perhaps_too_small(self) -> Case | None:
        """A failing case, if failures are common and no known mistake explains them."""
        failures = self._failures(given=False)
        if self.official_only or self.hangs or not failures or failures[0].detail == UNREAD:
            return None
        is_rare = len(failures) < self.cases.LEAST_FAILING * len(self.trials)
        if is_rare or diagnose(self.puzzle, list(self.trials.values())):
            return None
        return next((trial.case for trial in failures if self._keeps_promises(trial.case)), None)

    def _try_aimed_cases(self) -> None:
        self.progress("trying the usual mistakes")
        size = self.puzzle.official_size
        for text in self.cases.AIMED:
            self._try(self._case(self.cases.padded(text, size) if self.official_only else text))

    def _try_random_cases(self) -> None:
        """Until one fails. Each size gets an equal share of the time that is left."""
        deadline = time.monotonic() + self.terms.budget
        sizes = [*(() if self.official_only else self.cases.SIZES), self.puzzle.official_size]
        for index, size in enumerate(sizes):
            now, tiles = time.monotonic(), 0
            until = now + (deadline - now) / (len(sizes) - index)
            while time.monotonic() < until and tiles < MOST_TILES_OF_A_SIZE:
                self.progress(f"{len(self.trials):,} tried, now of size {size}")
                case = self._draw(size, self.terms.strict and not self.official_only)
                limit = min(self._limit(), deadline + GRACE_SECONDS - time.monotonic())
                trial = self.trials.get(case.text) or self._run(case, limit)
                if trial.verdict == TIMED_OUT and limit < self._limit():
                    return  # only the budget cut it short, and that is not held against it
                if self._record(trial).verdict != RIGHT:
                    return
                tiles += len(case.text)

    def _limit(self) -> float:
        usual = self.terms.timeout or max(SMALL_LIMIT, SLOWING * self.rival.slowest)
        short = max(LEAST_HANG_LIMIT, HANG_FACTOR * self.rival.slowest)
        return min(usual, short) if self.hangs else usual

    def _case(self, text: bytes) -> Case:
        return Case(text, solve(text, self.puzzle.name, threads=1))

    def _keeps_promises(self, case: Case) -> bool:
        return bool(self.cases.keeps_promises(case.text, case.answer))

    def _draw(self, size: int, strict: bool) -> Case:
        while True:
            case = self._case(self.cases.draw(self.dice, size, strict))
            if strict and self.dice.roll(0, 7) == 0:
                return case._replace(text=case.text.rstrip())
            if strict or self._keeps_promises(case):
                return case

    def _shrink(self, failure: Trial) -> Trial:
        """Failures of another kind on the way are forgotten: a tiny input may upset any solver."""
        if not self.blames_input(failure):
            return failure
        until = time.monotonic() + max(self.terms.budget, LEAST_SHRINKING_SECONDS)
        forgotten: set[bytes] = set()
        smaller = self._smaller(failure.case, forgotten)
        while (case := next(smaller, None)) and time.monotonic() < until:
            self.progress(f"shrinking an input of {len(failure.case.text.split())} rows")
            trial = self._try(case)
            if trial.verdict == failure.verdict:
                failure, smaller = trial, self._smaller(case, forgotten)
            elif trial.verdict != RIGHT:
                forgotten.add(case.text)
                del self.trials[case.text]
        self.shrunk = case is None
        return failure

    @property
    def has_answered(self) -> bool:
        return any(trial.got for trial in self.trials.values())

    def blames_input(self, failure: Trial) -> bool:
        """Not if the solver has never given an answer that could be read."""
        return failure.verdict != NO_ANSWER or self.has_answered

    def _smaller(self, case: Case, forgotten: set[bytes]) -> Iterator[Case]:
        promised = self._keeps_promises(case) and not self.terms.strict
        for text in self.cases.smaller(case.text):
            too_small = self.official_only and len(text) < len(case.text)
            if text == case.text or text in forgotten or too_small:
                continue
            try:
                smaller = self._case(text)
            except InputError:
                continue
            if not promised or self._keeps_promises(smaller):
                yield smaller
