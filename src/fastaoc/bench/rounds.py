"""Time contenders in turns, on the same rotating inputs, and check every answer."""

import math
import time
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from fastaoc.bench.contenders import BASELINE, BATCHED, FIRST_COMPILE, YARDSTICKS, Contender
from fastaoc.bench.estimates import fill_in, spread
from fastaoc.bench.results import LEFT_OUT, OK, WRONG, Row, Table
from fastaoc.drawing.text import duration
from fastaoc.rivals.failures import Kind
from fastaoc.rivals.trial import CANNOT_RUN, RIGHT, TIMED_OUT, Case, Trial

ROUNDS = 40
SAMPLE_SECONDS = 0.01  # long enough for the clock; short enough to fall between disturbances
BATCH = 1000  # inputs for one call of solve_many; enough that starting the pool does not show
LARGEST_SHARE = 0.5  # of the budget, for one contender
LEAST_SAMPLES = 3  # a contender may go a little over the budget to get so many
NOISY_SPREAD = 0.1
# A solver that is 20 times faster on a repeated input is caching its answers. Calls under 0.2 ms
# are too short to judge.
REMEMBERING, LEAST_TO_REMEMBER = 20, 2e-4
SPINNING_SECONDS = 0.02  # OpenMP's idle threads spin for a while, which would slow the next turn
LEAST_SHARE_OF_THREADS = 0.1  # of a call's time that further threads must work, to count as used
CHECKED_AT_ONCE, LONG_CHECK_SECONDS = 64, 5
OWN_LIMIT = 3600.0
OVER_BUDGET = "would pass the budget"


class Workload(NamedTuple):
    """`cases` are timed, and `given` are all checked. On large ones, the budget is a limit."""

    cases: Sequence[Case]
    given: Sequence[Case]
    budget: float
    timeout: float
    large: bool = False


class Watcher(NamedTuple):
    advance: Callable[[float, str], None] = lambda share, label: None
    tell: Callable[[str], None] = lambda news: None
    share: float = 1.0  # of the whole run, for the race at hand


class Stopwatch:
    """Times one contender in one race."""

    def __init__(self, contender: Contender, workload: Workload) -> None:
        self.contender, self.workload, self.cases = contender, workload, workload.cases
        # Our own contenders are treated by their names. A rival that has such a name must not be.
        self.role = contender.name if contender.ours else ""
        self.row = Row(contender.name, contender.threads)
        self.calls = 1  # in one sample
        # The index of the next input. The first is skipped, as a rival may have cached its answer.
        self.next_input = 1
        self.call_seconds = self.first_seconds = 0.0  # seconds for one call
        self.spent = self.thread_seconds = 0.0  # on the samples: in all, and by further threads
        self.checked: set[bytes] = set()
        self.timed: set[bytes] = set()
        self.limit = OWN_LIMIT if contender.ours else workload.timeout
        if workload.large and not self.role.startswith("tuned"):
            self.limit = min(self.limit, LARGEST_SHARE * workload.budget)
        if contender.first_trial:
            self._judge([contender.first_trial])

    def warm_up(self, share: float) -> None:
        """Find how many calls make a sample. A slow first call is kept as a sample."""
        if self.contender.ours and self.role not in (BASELINE, FIRST_COMPILE):
            self._run(self.cases[:1])
        self.call_seconds = self._sample()
        count, turn = len(self.cases), share / ROUNDS
        if self.call_seconds <= turn:
            self.row.samples, self.spent, self.thread_seconds = [], 0.0, 0.0
        if 0 < self.call_seconds * count <= share / 10 and not self.contender.rival.one_at_a_time:
            self.first_seconds = self.call_seconds
            self._check(self.cases)
            self.call_seconds = (self._run(self.cases) or self.call_seconds) / count
            wanted = max(SAMPLE_SECONDS / self.call_seconds, BATCH if self.role == BATCHED else 1)
            self.calls = count * math.ceil(min(wanted, turn / self.call_seconds) / count)

    def take_turn(self, allowance: float, share: float) -> None:
        """A slow contender sits rounds out, so that its samples are spread over the whole race."""
        cost = self.calls * (self.row.samples[-1] if self.row.samples else 0)
        short_of_samples = len(self.row.samples) < LEAST_SAMPLES and self.spent + cost < 2 * share
        due = self.spent + cost <= allowance or (short_of_samples and allowance >= share / 2)
        if due and self._sample() and (self.contender.threads or 1) > 1:
            time.sleep(SPINNING_SECONDS)

    def check_the_rest(self, watcher: Watcher) -> None:
        if self.row.status != OK or not self.contender.rated:
            return
        rest = [case for case in self.workload.given if case.text not in self.checked]
        doing = f"checking {self.row.name} on {len(rest):,} more inputs"
        if self.call_seconds * len(rest) > LONG_CHECK_SECONDS:
            watcher.tell(f"{doing}, which takes about {duration(self.call_seconds * len(rest))}")
        self._check(rest, lambda done: watcher.advance(0, f"{doing}: {done:,} done"))

    def _check(self, cases: Sequence[Case], tick: Callable[[int], None] = lambda _: None) -> None:
        """A rival gets one input at a time, so that a crash or a hang can name its file."""
        step = CHECKED_AT_ONCE if self.contender.ours and self.call_seconds < SAMPLE_SECONDS else 1
        for start in range(0, len(cases), step):
            tick(start)
            self._run(cases[start : start + step])

    def _sample(self) -> float:
        """Seconds for one call, or 0 if the contender is out of the race."""
        cases = [
            self.cases[(self.next_input + call) % len(self.cases)] for call in range(self.calls)
        ]
        self.next_input += self.calls
        if seconds := self._run(cases):
            self.row.samples.append(float(f"{seconds / self.calls:.5g}"))
            self.spent += seconds
            self.thread_seconds += self.contender.rival.timing.thread_seconds
            self.timed.update(case.text for case in cases[: len(self.cases)])
        return seconds / self.calls

    def _run(self, cases: Sequence[Case]) -> float:
        """Seconds for them all, or 0 if the contender is out of the race."""
        if self.row.status == OK:
            limit = self.limit + 4 * self.call_seconds * (len(cases) - 1)
            self._judge(self.contender.rival.attempt(cases, limit))
        return max(self.contender.rival.timing.seconds, 1e-9) if self.row.status == OK else 0.0

    def _judge(self, trials: list[Trial]) -> None:
        self.checked.update(trial.case.text for trial in trials)
        failure = next((trial for trial in trials if trial.verdict != RIGHT), None)
        if not failure or self.role in YARDSTICKS:
            return
        row = self.row
        row.status, row.samples = LEFT_OUT, []
        limited_by_us = self.contender.ours or self.limit < self.workload.timeout
        if any(each.kind == Kind.DECLINED for each in failure.failures):
            row.note = "does not solve this puzzle"
        elif failure.verdict == TIMED_OUT and limited_by_us:
            row.note = f"{OVER_BUDGET}: over {duration(self.limit)} a call"
        else:
            row.status, row.verdict, row.file = WRONG, failure.verdict, failure.case.file
            row.note = describe(failure) + self.contender.advice

    def sum_up(self) -> Row:
        row, rival = self.row, self.contender.rival
        if not self.contender.ours:
            row.how = rival.how and " ".join([rival.how + "." * bool(rival.doubts), *rival.doubts])
        if row.samples:
            row.parts = list(rival.parts) if self.role not in YARDSTICKS else []
            row.verdict, row.timed = RIGHT, len(self.timed)
            unless_remembered = max(REMEMBERING * median(row.samples), LEAST_TO_REMEMBER)
            if self.first_seconds > unless_remembered and not self.contender.ours:
                row.note = "no ratio: far quicker on inputs it has seen, as if it remembers them"
            row.rated = self.contender.rated and not row.note
        return row

    @property
    def leaves_threads_idle(self) -> bool:
        """Such a row is dropped, since it would claim threads that did next to nothing."""
        is_threaded = (self.row.threads or 1) > 1 and self.row.status == OK
        return is_threaded and self.thread_seconds < LEAST_SHARE_OF_THREADS * self.spent

    @property
    def was_noisy(self) -> bool:
        """Only samples of all the inputs count. Others also vary with the input that they had."""
        return self.calls >= len(self.cases) and (spread(self.row.samples) or 0) > NOISY_SPREAD


def describe(failure: Trial) -> str:
    last_lines = " ".join(
        line for each in failure.failures[:1] for line in each.detail.splitlines()[-2:]
    )
    if failure.verdict == CANNOT_RUN:
        return f"{CANNOT_RUN}: {last_lines}"
    expected = " and ".join(str(failure.case.expected(part)) for part in failure.parts)
    got = (
        f"no answers: {last_lines}"
        if failure.failures
        else " and ".join(map(str, failure.got.values()))
    )
    return f"{failure.verdict} on {failure.case.file}: expected {expected}, got {got}"


def race(
    table: Table, contenders: Sequence[Contender], workload: Workload, watcher: Watcher
) -> None:
    """Fill in the table's rows."""
    stopwatches = [Stopwatch(contender, workload) for contender in contenders]
    share = workload.budget * LARGEST_SHARE
    for stopwatch in stopwatches:
        stopwatch.warm_up(share / 2)
    for round_number in range(ROUNDS):
        # The order alternates, so that nobody always finds the caches as one contender left them.
        for stopwatch in stopwatches if round_number % 2 else stopwatches[::-1]:
            own_share = share if stopwatch.calls == 1 else share / 2
            stopwatch.take_turn(own_share * (round_number + 1) / ROUNDS, own_share)
        if round_number >= LEAST_SAMPLES:
            stopwatches = [
                stopwatch for stopwatch in stopwatches if not stopwatch.leaves_threads_idle
            ]
        watcher.advance(watcher.share / ROUNDS, "")
    for stopwatch in stopwatches:
        stopwatch.check_the_rest(watcher)
    table.rows += [stopwatch.sum_up() for stopwatch in stopwatches]
    table.noisy = any(stopwatch.was_noisy for stopwatch in stopwatches)
    fill_in(table)
