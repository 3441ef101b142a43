"""Race one table's contenders in rounds of short turns, and check every answer.

A round gives each contender one call, or a short loop of calls. A contender leaves once all its
comparisons are known, so a slow one takes only the first few rounds.
"""

import math
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import accumulate, count
from random import Random
from typing import NamedTuple

from fastaoc.bench import control, statistics
from fastaoc.bench.contenders import Contender
from fastaoc.bench.remembering import remembers
from fastaoc.bench.results import BATCH_ROLES, LEFT_OUT, OK, WRONG, YARDSTICKS, Role, Row
from fastaoc.bench.statistics import LEAST_SAMPLES, ROUGH, Pair
from fastaoc.files.given import Case
from fastaoc.render.text import duration
from fastaoc.rivals import Deadline, Kind, Limits, Trial, Usage, Verdict
from fastaoc.runtime.machine import cores

TURN_SECONDS = 0.002  # long enough for the clock, and short enough to fall between disturbances
LEAST_TURNS = 400  # that fit into the budget, if the calls are short enough
BATCH_TURNS = 10  # a batch takes as long as so many turns, so that starting its pool does not show
MOST_CALLS = 2000  # in one turn; preparing a call can take far longer than the call
ALIKE = 1.5  # contenders within this ratio make the same calls
CHEAP_ROUNDS, CHEAP_SECONDS = 16, 0.1  # so many rounds are taken anyway, if they cost no more
ENGINES_SHARE = 1 / 40  # of the budget, for narrowing a ratio between two of our own rows
ROOM = 10  # a contender leaves when the budget has no room for so many more of its turns
SPINNING_SECONDS = 0.02  # OpenMP's idle threads spin for a while, which would slow the next turn
LEAST_SHARE_OF_THREADS = 0.1  # of a call's time that further threads must work, to count as used
CHECKED_AT_ONCE, LONG_CHECK_SECONDS = 64, 5
REMEMBERS = "no ratio: far quicker on inputs it has seen, as if it remembers them"


class Workload(NamedTuple):
    cases: Sequence[Case]  # are timed
    given: Sequence[Case]  # are all checked
    limits: Limits
    is_large: bool = False  # whoever needs half the budget for one call is then left out
    threshold: float | None = None


class Watcher(NamedTuple):
    advance: Callable[[float, str], None] = lambda share, label: None
    tell: Callable[[str], None] = lambda news: None


class Timer:
    """Times one contender in one race."""

    def __init__(self, contender: Contender, workload: Workload) -> None:
        self.contender, self.workload, self.row = contender, workload, deepcopy(contender.row)
        self.role, self.rival, limits = contender.role, contender.rival, workload.limits
        self.row.whole_process = self.rival.whole_process
        self.calls, self.call_seconds = 1, 0.0  # in a turn, and for one of them
        self.usage = Usage()  # of the samples
        self.kept: Usage | None = None  # of a slow first call, which serves as the first turn
        self.checked: set[bytes] = set()
        self.timed: set[bytes] = set()
        self.timeout = limits.timeout or Limits.ENGINE
        self.limit = self.timeout if self.role == Role.RIVAL else Limits.ENGINE
        if workload.is_large and self.role in (Role.PYTHON, Role.DIRECT, Role.RIVAL):
            self.limit = min(self.limit, limits.budget / 2)
        if contender.first_trial:
            self._judge([contender.first_trial])

    @property
    def is_in(self) -> bool:
        return self.row.status == OK

    @property
    def turn_seconds(self) -> float:
        return self.calls * self.call_seconds

    @property
    def has_used_threads(self) -> bool:
        return self.usage.thread_seconds >= LEAST_SHARE_OF_THREADS * self.usage.seconds > 0

    @property
    def is_redundant(self) -> bool:
        """Whether its row would only repeat the one for a single thread."""
        return self.contender.needs_threads and bool(self.row.samples) and not self.has_used_threads

    def calibrate(self, turn: float) -> None:
        """Find how long a call takes. A short loop is mostly its own start, so it is lengthened."""
        cases, first = self.workload.cases, self.contender.first_trial
        if self.role not in (Role.PYTHON, Role.FIRST_COMPILE, Role.RIVAL):
            self._run(cases[:1])  # another size may take code that is yet to be loaded
        known = self.contender.first_usage if first and first.case.text == cases[0].text else None
        usage = known or self._run(cases[:1])
        self.call_seconds = _running_seconds(usage)
        if known or self.call_seconds > CHEAP_SECONDS or self.rival.one_at_a_time:
            self.kept = usage
        elif self.call_seconds < turn:
            self._check(cases)
            calls = 1
            while self.is_in and calls * self.call_seconds < turn / 4 and calls < MOST_CALLS:
                calls *= 4
                self.call_seconds = _running_seconds(self._run(self._cases(0, calls))) / calls
        is_function = self.role == Role.RIVAL and self.is_in
        if is_function and remembers(self.rival, cases[0], self.call_seconds):
            self.row.note, self.row.rated = REMEMBERS, False

    def take_turn(self, number: int, control_seconds: float) -> None:
        cases = self._cases(number * self.calls, self.calls)
        # New threads would inherit a single core, so the first turn shows whether there are any.
        run = (
            self._run_on_first_core if self.row.samples and not self.has_used_threads else self._run
        )
        usage, self.kept = self.kept or run(cases), None
        if not self.is_in:
            return
        row, seconds = self.row, max(usage.seconds, 1e-9)
        self.usage = self.usage.then(usage)
        self.timed.update(case.text for case in cases[: len(self.workload.cases)])
        row.samples.append(float(f"{seconds / self.calls:.5g}"))
        row.control.append(control_seconds)
        row.heats[-1] += 1
        if usage.waiting_seconds is None or self.has_used_threads:
            row.waiting = []  # the wait of further threads is unknown
        elif len(row.waiting) == len(row.samples) - 1:
            row.waiting.append(min(round(usage.waiting_seconds / seconds, 3), 0.999))
        if self.has_used_threads and not (row.whole_process or self.role in BATCH_ROLES):
            time.sleep(SPINNING_SECONDS)

    def _run_on_first_core(self, cases: Sequence[Case]) -> Usage:
        """Run the cases on the core that everyone gets, as a machine's cores differ in speed."""
        if sys.platform != "linux":
            return self._run(cases)
        self._keep_to({min(allowed := os.sched_getaffinity(0))})
        usage = self._run(cases)
        self._keep_to(allowed)
        return usage

    def _keep_to(self, allowed: set[int]) -> None:
        for pid in self.rival.pids:
            with suppress(OSError):
                os.sched_setaffinity(pid, allowed)

    def check_the_rest(self, watcher: Watcher) -> None:
        if not self.is_in or not (self.row.rated or self.role == Role.RIVAL):
            return
        rest = [case for case in self.workload.given if case.text not in self.checked]
        doing = f"checking {self.row.name} on {len(rest):,} more inputs"
        if self.call_seconds * len(rest) > LONG_CHECK_SECONDS:
            watcher.tell(f"{doing}, which takes about {duration(self.call_seconds * len(rest))}")
        self._check(rest, lambda done: watcher.advance(0, f"{doing}: {done:,} done"))

    def sum_up(self) -> Row:
        row = self.row
        row.rated = row.rated and bool(row.samples)
        row.threads = None if self.role == Role.RIVAL else row.thread_limit
        if row.samples:
            row.verdict, row.timed = Verdict.RIGHT.value, len(self.timed)
            row.threads, row.peak_bytes = self._threads_used(), self.usage.peak_bytes
        return row

    def _threads_used(self) -> int | None:
        """Return an engine's limit, or how many cores another contender kept busy at once."""
        usage, is_called = self.usage, not self.row.whole_process
        if is_called and not self.has_used_threads:
            return 1  # however coarse the system's clock for processor time is
        if is_called and self.role != Role.RIVAL:
            return self.row.thread_limit
        if usage.cpu_seconds is None:
            return None
        busy = usage.cpu_seconds / _running_seconds(usage)
        return cores(max(math.ceil(busy - LEAST_SHARE_OF_THREADS), 1))

    def _cases(self, start: int, calls: int) -> list[Case]:
        cases = self.workload.cases
        return [cases[(start + call) % len(cases)] for call in range(calls)]

    def _check(self, cases: Sequence[Case], tick: Callable[[int], None] = lambda _: None) -> None:
        """Run the cases untimed. A rival gets one at a time, so that a crash can name its file."""
        is_quick = self.role != Role.RIVAL and self.call_seconds < TURN_SECONDS
        step = CHECKED_AT_ONCE if is_quick else 1
        for start in range(0, len(cases), step):
            tick(start)
            self._run(cases[start : start + step])

    def _run(self, cases: Sequence[Case]) -> Usage:
        if not self.is_in:
            return Usage()
        limit = Limits.loop(self.limit, self.call_seconds * (len(cases) - 1))
        self._judge(self.rival.run(cases, limit))
        return self.rival.usage

    def _judge(self, trials: list[Trial]) -> None:
        """Take the contender out of the race if a trial has failed."""
        self.checked.update(trial.case.text for trial in trials)
        failure = next((trial for trial in trials if not trial.is_right), None)
        if not failure or self.role in YARDSTICKS:
            return
        row = self.row
        row.status, row.samples, row.control, row.waiting = LEFT_OUT, [], [], []
        row.heats, row.exceeded = [0], self.limit if failure.has_timed_out else None
        if any(each.kind == Kind.DECLINED for each in failure.failures):
            row.note = "does not solve this puzzle"
        elif failure.has_timed_out and (self.role != Role.RIVAL or self.limit < self.timeout):
            row.note = f"would pass the budget: over {duration(self.limit)} a call"
        else:
            row.status, row.verdict, row.file = WRONG, failure.verdict.value, failure.case.file
            row.note = _in_words(failure) + self.contender.advice


def _running_seconds(usage: Usage) -> float:
    return max(usage.seconds - (usage.waiting_seconds or 0), 1e-9)


def _in_words(failure: Trial) -> str:
    last_lines = " ".join(failure.failures[0].detail.splitlines()[-2:] if failure.failures else ())
    if failure.verdict == Verdict.CANNOT_RUN:
        return f"{Verdict.CANNOT_RUN}: {last_lines}"
    expected = " and ".join(str(failure.case.expected(part)) for part in failure.parts)
    answers = " and ".join(map(str, failure.got.values()))
    got = f"no answers: {last_lines}" if failure.failures else answers
    return f"{failure.verdict} on {failure.case.file}: expected {expected}, got {got}"


class Race:
    """The rounds of one table. The budget covers them, and not the start of any process."""

    def __init__(self, contenders: Sequence[Contender], workload: Workload) -> None:
        self.timers = [Timer(contender, workload) for contender in contenders]
        self.workload, self.limits, self.random = workload, workload.limits, Random(0)
        self.deadline = self.limits.deadline(self.limits.budget)

    def run(self, watcher: Watcher) -> list[tuple[Contender, Row]]:
        """Return the contenders that get a row, each with that row."""
        timers = [timer for timer in self.timers if timer.is_in]
        turn = min(TURN_SECONDS, self.limits.budget / LEAST_TURNS)
        self._start(timers)
        for timer in timers:
            timer.calibrate(turn)
        self._share_calls([timer for timer in timers if timer.is_in and not timer.kept], turn)
        repeated = [timer for timer in timers if timer.role != Role.FIRST_COMPILE]
        self._heat(timers, _affordable(repeated, self.limits.budget))
        while timers := self._for_another_heat():
            for timer in timers:
                timer.rival.restart()
            self._start(timers)
            self._heat(timers, timers)
        finishers = [timer for timer in self.timers if not timer.is_redundant]
        for timer in finishers:
            timer.check_the_rest(watcher)
        return [(timer.contender, timer.sum_up()) for timer in finishers]

    def _start(self, timers: list[Timer]) -> None:
        began = self.limits.clock()
        for timer in timers:
            timer.contender.start(timer.timeout)
        self.deadline.extend(self.limits.clock() - began)

    def _share_calls(self, timers: list[Timer], turn: float) -> None:
        """Set the calls of a turn. Contenders of like speed get as many, and so the same inputs."""
        groups: list[list[Timer]] = []
        for timer in sorted(timers, key=lambda timer: timer.call_seconds):
            if not groups or timer.call_seconds > ALIKE * groups[-1][-1].call_seconds:
                groups.append([])
            groups[-1].append(timer)
        inputs = len(self.workload.cases)
        for group in groups:
            seconds = BATCH_TURNS * turn if any(t.role in BATCH_ROLES for t in group) else turn
            calls = min(math.ceil(seconds / group[-1].call_seconds), MOST_CALLS)
            for timer in group:
                timer.calls = calls if calls < inputs else inputs * round(calls / inputs)

    def _heat(self, timers: list[Timer], regulars: list[Timer]) -> None:
        """Run rounds until nobody is left. Only the regulars go on after the first."""
        halfway, next_look = self.limits.deadline(self.deadline.left / 2), LEAST_SAMPLES
        for timer in self.timers:
            timer.row.heats.append(0)
        for number in range(LEAST_SAMPLES):
            self._round(number, timers if number == 0 else regulars)
        timers, brief = regulars, self.limits.deadline(ENGINES_SHARE * self.limits.budget)
        for done in count(LEAST_SAMPLES):
            timers = [t for t in timers if t.is_in and ROOM * t.turn_seconds < self.deadline.left]
            if done >= next_look:  # seldom, since each look is a chance to stop by luck
                timers = self._still_needed(timers, done, halfway, brief)
                next_look = done + max(2, done // 4)
            if not timers:
                return
            self._round(done, timers)

    def _round(self, number: int, timers: list[Timer]) -> None:
        """Give each a turn. Those of like speed stay together, but none always follows another."""
        control_seconds = control.time_control()
        order = sorted(timers, key=lambda each: each.call_seconds * self.random.uniform(1, ALIKE))
        for timer in order if number % 2 else order[::-1]:
            timer.take_turn(number, control_seconds)

    def _pairs(self) -> list[tuple[Pair, list[Timer]]]:
        by_row = {timer.row: timer for timer in self.timers if not timer.is_redundant}
        pairs = statistics.pairs_shown(list(by_row), self.workload.threshold)
        return [(pair, [by_row[pair.above], by_row[pair.below]]) for pair in pairs]

    def _still_needed(
        self, timers: list[Timer], done: int, halfway: Deadline, brief: Deadline
    ) -> list[Timer]:
        """Return those with an open comparison.

        After `brief`, two of our own rows need only be beyond doubt. After `halfway`, a pair that
        needs a second heat leaves the rest of the time for that.
        """
        needed = set()
        if done < CHEAP_ROUNDS:
            needed = {each for each in timers if done * each.turn_seconds < CHEAP_SECONDS}
        for pair, both in self._pairs():
            is_rough = brief.has_passed and not any(each.role == Role.RIVAL for each in both)
            is_known = pair.heats[-1].width <= ROUGH if is_rough else pair.is_known
            gives_way = halfway.has_passed and len(pair.heats) == 1 and pair.needs_heat
            if set(both) <= set(timers) and not (is_known or gives_way):
                needed.update(both)
        return [timer for timer in timers if timer in needed and not timer.is_redundant]

    def _for_another_heat(self) -> list[Timer]:
        """Return those whose small difference is to be confirmed, as far as the budget allows."""
        if max((len(each.row.heats) for each in self.timers), default=0) >= statistics.MOST_HEATS:
            return []
        wanted = {timer for pair, both in self._pairs() if pair.needs_heat for timer in both}
        timers = _affordable([each for each in self.timers if each in wanted], self.deadline.left)
        return timers if len(timers) > 1 else []


def _affordable(timers: list[Timer], seconds: float) -> list[Timer]:
    """Return those who can take enough turns for an interval in that time, the quickest first."""
    ordered = sorted(timers, key=lambda timer: timer.turn_seconds)
    totals = accumulate(LEAST_SAMPLES * timer.turn_seconds for timer in ordered)
    return [timer for timer, total in zip(ordered, totals, strict=True) if total <= seconds]
