"""Time one contender in one race, and check every answer."""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from fastaoc.bench.contenders import BASELINE, BATCHED, FIRST_COMPILE, TABLED, YARDSTICKS, Contender
from fastaoc.bench.control import time_control
from fastaoc.bench.estimates import spread
from fastaoc.bench.remembering import remembers
from fastaoc.bench.results import LEFT_OUT, OK, WRONG, Row
from fastaoc.files.given import Case
from fastaoc.render.text import duration
from fastaoc.rivals import (
    Kind,
    Limits,
    Trial,
    Usage,
    Verdict,
)
from fastaoc.runtime.machine import cores

ROUNDS = 40
SAMPLE_SECONDS = 0.01  # long enough for the clock; short enough to fall between disturbances
BATCH = 1000  # inputs for one call of solve_many; enough that starting the pool does not show
LARGEST_SHARE = 0.5  # of the budget, for one contender
LEAST_SAMPLES = 3  # a contender may go a little over the budget to get so many
NOISY_SPREAD = 0.1
CALIBRATIONS = 3
MOST_CALLS = 10_000  # in one sample; preparing a call can take far longer than the call
SPINNING_SECONDS = 0.02  # OpenMP's idle threads spin for a while, which would slow the next turn
LEAST_SHARE_OF_THREADS = 0.1  # of a call's time that further threads must work, to count as used
CHECKED_AT_ONCE, LONG_CHECK_SECONDS = 64, 5
OWN_LIMIT = Limits.ENGINE
OVER_BUDGET = "would pass the budget"
REMEMBERS = "no ratio: far quicker on inputs it has seen, as if it remembers them"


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
        self.row = _row_of(contender)
        self.calls = 1  # in one sample
        self.next_input = 1  # a rival has just had the first, which would be warm in the caches
        self.call_seconds = 0.0
        self.usage = Usage()  # of the samples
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
            self._forget_samples()
        if 0 < self.call_seconds * count <= share / 10 and not self.contender.rival.one_at_a_time:
            self._check(self.cases)
            self._calibrate(turn)

    def _calibrate(self, turn: float) -> None:
        """A short loop is mostly the cost of starting it, so the length is found in steps."""
        count, fewest = len(self.cases), BATCH if self.role in (BATCHED, TABLED) else 1
        for _ in range(CALIBRATIONS):
            loops = math.ceil(self.calls / count)
            if not (seconds := self._run(list(self.cases) * loops)):
                return
            self.call_seconds = seconds / (count * loops)
            wanted = min(max(SAMPLE_SECONDS / self.call_seconds, fewest), turn / self.call_seconds)
            self.calls = count * math.ceil(min(wanted, MOST_CALLS) / count)
            if seconds >= SAMPLE_SECONDS:
                return

    def take_turn(self, allowance: float, share: float) -> None:
        """A slow contender sits rounds out, so that its samples are spread over the whole race."""
        cost = self.calls * (self.row.samples[-1] if self.row.samples else 0)
        spent = self.usage.seconds + cost
        short_of_samples = len(self.row.samples) < LEAST_SAMPLES and spent < 2 * share
        due = spent <= allowance or (short_of_samples and allowance >= share / 2)
        if due and self._sample() and self._has_used_threads:
            time.sleep(SPINNING_SECONDS)

    def check_the_rest(self, watcher: Watcher) -> None:
        if self.row.status != OK or (self.contender.ours and not self.contender.rated):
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
        control = time_control() if self.row.status == OK else 0.0
        if seconds := self._run(cases):
            usage = self.contender.rival.usage
            self.row.samples.append(float(f"{seconds / self.calls:.5g}"))
            self.row.control.append(control)
            self.row.waiting.append(min(round((usage.waiting_seconds or 0) / seconds, 3), 0.999))
            self.usage = self.usage.then(usage)
            self.timed.update(case.text for case in cases[: len(self.cases)])
        return seconds / self.calls

    def _forget_samples(self) -> None:
        self.row.samples, self.row.control, self.row.waiting, self.usage = [], [], [], Usage()

    def _run(self, cases: Sequence[Case]) -> float:
        """Seconds for them all, or 0 if the contender is out of the race."""
        if self.row.status == OK:
            limit = self.limit + 4 * self.call_seconds * (len(cases) - 1)
            self._judge(self.contender.rival.run(cases, limit))
        return max(self.contender.rival.usage.seconds, 1e-9) if self.row.status == OK else 0.0

    def _judge(self, trials: list[Trial]) -> None:
        self.checked.update(trial.case.text for trial in trials)
        failure = next((trial for trial in trials if trial.verdict != Verdict.RIGHT), None)
        if not failure or self.role in YARDSTICKS:
            return
        row = self.row
        row.status = LEFT_OUT
        self._forget_samples()
        limited_by_us = self.contender.ours or self.limit < self.workload.timeout
        if any(each.kind == Kind.DECLINED for each in failure.failures):
            row.note = "does not solve this puzzle"
        elif failure.verdict == Verdict.TIMED_OUT and limited_by_us:
            row.note = f"{OVER_BUDGET}: over {duration(self.limit)} a call"
        else:
            row.status, row.verdict, row.file = WRONG, failure.verdict.value, failure.case.file
            row.note = describe(failure) + self.contender.advice

    def sum_up(self) -> Row:
        row, contender = self.row, self.contender
        if not row.samples:
            return row
        row.verdict, row.timed = Verdict.RIGHT.value, len(self.timed)
        row.threads, row.peak_bytes = self._threads_used(), self.usage.peak_bytes
        if self.usage.waiting_seconds is None or self._has_used_threads:
            row.waiting = []  # that of further threads is unknown
        row.rated = contender.rated
        if not contender.ours and remembers(contender.rival, self.cases[0], min(row.samples)):
            row.note, row.rated = REMEMBERS, False
        return row

    def _threads_used(self) -> int | None:
        """Of any but our own calls, we know only how many cores they kept busy at once."""
        usage, contender = self.usage, self.contender
        if not contender.rival.whole_process and not self._has_used_threads:
            return 1  # however coarse the system's clock for processor time is
        if contender.ours and not contender.rival.whole_process:
            return contender.thread_limit
        if usage.cpu_seconds is None:
            return None
        busy = usage.cpu_seconds / max(usage.seconds - (usage.waiting_seconds or 0), 1e-9)
        return cores(max(math.ceil(busy - LEAST_SHARE_OF_THREADS), 1))

    @property
    def _has_used_threads(self) -> bool:
        return self.usage.thread_seconds >= LEAST_SHARE_OF_THREADS * self.usage.seconds > 0

    @property
    def leaves_threads_idle(self) -> bool:
        """Such a row is dropped, since it would only repeat the one for a single thread."""
        is_threaded = self.contender.needs_threads and self.row.status == OK
        return is_threaded and bool(self.row.samples) and not self._has_used_threads

    @property
    def was_noisy(self) -> bool:
        """Only samples of all the inputs count. Others also vary with the input that they had."""
        return self.calls >= len(self.cases) and (spread(self.row.samples) or 0) > NOISY_SPREAD


def _row_of(contender: Contender) -> Row:
    return Row(
        contender.name,
        contender.thread_limit if contender.ours else None,
        LEFT_OUT if contender.stays_out else OK,
        contender.note,
        how=contender.how,
        parts=list(contender.rival.parts if contender.parts is None else contender.parts),
        rival=not contender.ours,
        thread_limit=contender.thread_limit,
        **contender.provenance._asdict(),
    )


def describe(failure: Trial) -> str:
    last_lines = " ".join(
        line for each in failure.failures[:1] for line in each.detail.splitlines()[-2:]
    )
    if failure.verdict == Verdict.CANNOT_RUN:
        return f"{Verdict.CANNOT_RUN}: {last_lines}"
    expected = " and ".join(str(failure.case.expected(part)) for part in failure.parts)
    got = (
        f"no answers: {last_lines}"
        if failure.failures
        else " and ".join(map(str, failure.got.values()))
    )
    return f"{failure.verdict} on {failure.case.file}: expected {expected}, got {got}"
