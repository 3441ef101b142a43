"""Time contenders in turns, on the same rotating inputs, and check every answer that was timed."""

import gc
import math
import os
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from statistics import median
from typing import Any

from fastaoc.bench.contenders import Case, Contender, NotSolvedHere, describe
from fastaoc.bench.estimates import ratio_interval, spread
from fastaoc.bench.record import LEFT_OUT, OK, WRONG, Row, Table

ROUNDS = 40
SAMPLE_SECONDS = 0.01  # long enough for the clock; short enough to fall between disturbances
LARGEST_SHARE = 0.5  # of the budget, for one contender
LEAST_SAMPLES = 3  # worth going a little over the budget for
NOISY_SPREAD = 0.1
REMEMBERING = 20  # times quicker; warm caches and branch predictors give far less
SPINNING_SECONDS = 0.02  # OpenMP's idle threads spin for a while, which would slow the next turn


class Runner:
    """One contender in one race."""

    def __init__(self, contender: Contender, cases: Sequence[Case]) -> None:
        self.contender, self.cases = contender, cases
        self.arguments = [contender.prepare(case) for case in cases]
        self.row = Row(contender.name, contender.threads)
        self.calls = 1  # in one sample
        self.turned = 0  # how far it has rotated through the inputs
        self.spent = 0.0
        self.at_first_sight = 0.0  # seconds a call, on inputs that it had not seen

    def warm_up(self, share: float) -> None:
        """Find how many calls make a sample. A slow first call is too dear to throw away."""
        if self.contender.compiled:
            self._time(1)
        # A second input, if there is one, shows the cost even of a solver that remembers.
        seconds = self._time(1)
        if seconds is None:
            return
        if seconds > share / ROUNDS:
            self.row.samples.append(seconds)
            self.spent = seconds
            return
        count = len(self.cases)
        if seconds * count <= share / 10:
            seconds = self._time(count) or seconds
            self.at_first_sight = seconds
            affordable = min(self.contender.least_inputs, share / ROUNDS / seconds)
            wanted = max(min(SAMPLE_SECONDS, share / ROUNDS) / seconds, affordable)
            self.calls = count * math.ceil(wanted / count)

    def take_turn(self, allowance: float, share: float) -> None:
        """A slow contender sits rounds out, so that its samples are spread over the whole race."""
        cost = self.calls * (self.row.samples[-1] if self.row.samples else 0)
        short_of_samples = len(self.row.samples) < LEAST_SAMPLES and self.spent + cost < 2 * share
        if self.spent + cost > allowance and not (short_of_samples and allowance >= share / 2):
            return
        if (seconds := self._time(self.calls)) is not None:
            self.row.samples.append(seconds)
            self.spent += seconds * self.calls
            if (self.contender.threads or 1) > 1:
                time.sleep(SPINNING_SECONDS)

    def seems_to_remember(self) -> bool:
        """Only asked of rivals, whose threads are not known."""
        quicker = self.at_first_sight > REMEMBERING * median(self.row.samples)
        return quicker and self.contender.threads is None

    def _time(self, calls: int) -> float | None:
        """Seconds a call, or None if the contender is out of the race."""
        if self.row.status != OK:
            return None
        order = [(self.turned + call) % len(self.cases) for call in range(calls)]
        self.turned += calls
        try:
            seconds, results = timed(self.contender, [self.arguments[index] for index in order])
            pairs = zip(results, order, strict=True)
            faults = (self.contender.fault(result, self.cases[n].answer) for result, n in pairs)
            self._drop_out(WRONG, next(filter(None, faults), None))
        except NotSolvedHere:
            self._drop_out(LEFT_OUT, "does not solve this puzzle")
        except (Exception, SystemExit) as error:
            self._drop_out(WRONG, f"raised {describe(error)}")
        return seconds / calls if self.row.status == OK else None

    def _drop_out(self, status: str, reason: str | None) -> None:
        if reason:
            self.row.status, self.row.note, self.row.samples = status, reason, []


def timed(contender: Contender, arguments: list[Any]) -> tuple[float, Sequence[Any]]:
    """As with timeit, the garbage collector waits. What a contender prints goes nowhere."""
    collecting = gc.isenabled()
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        gc.disable()
        try:
            began = time.perf_counter()
            results = contender.run(arguments)
            return time.perf_counter() - began, results
        finally:
            if collecting:
                gc.enable()


def race(
    table: Table,
    contenders: Sequence[Contender],
    cases: Sequence[Case],
    budget: float,
    progress: Callable[[float], None] = lambda _: None,
) -> None:
    """Fill in the table's rows. `progress` is told of each further share of the race."""
    runners, share = [Runner(contender, cases) for contender in contenders], budget * LARGEST_SHARE
    for runner in runners:
        runner.warm_up(share / 2)
    for round_number in range(ROUNDS):
        # Nobody always follows the same contender, with the caches as that one left them.
        for runner in runners if round_number % 2 else runners[::-1]:
            own_share = share if runner.calls == 1 else share / 2
            runner.take_turn(own_share * (round_number + 1) / ROUNDS, own_share)
        progress(1 / ROUNDS)
    _sum_up(table, runners)


def _sum_up(table: Table, runners: list[Runner]) -> None:
    table.rows = [runner.row for runner in runners]
    baseline = next((row for row in table.rows if row.name == table.baseline and row.samples), None)
    for runner in runners:
        row = runner.row
        if not row.samples:
            continue
        row.samples = [float(f"{sample:.5g}") for sample in row.samples]
        row.median, row.spread = median(row.samples), spread(row.samples)
        if runner.seems_to_remember():
            row.note = "no ratio: far quicker on inputs it has seen, as if it remembers them"
        elif baseline and runner.contender.rated:
            row.speedup = median(baseline.samples) / row.median
            row.interval = (
                None if row is baseline else ratio_interval(baseline.samples, row.samples)
            )
        if runner.calls * len(row.samples) < len(runner.cases):
            row.note = f"timed on {len(row.samples)} of the {len(runner.cases)} inputs"
        # A sample of one input also varies with the input, which is no noise.
        comparable = runner.calls >= len(runner.cases) or runner.contender.threads is None
        table.noisy |= comparable and (row.spread or 0) > NOISY_SPREAD
    if baseline is None:
        table.baseline = None
