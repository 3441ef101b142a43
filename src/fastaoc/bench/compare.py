"""Find the change since a git revision or a saved run, and judge it against a threshold.

A revision is raced in the same rounds, so its pairs decide. A saved run met another machine, or
another mood of this one, and only the control can show by how much.
"""

import math
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from fastaoc.bench.plan import Plan
from fastaoc.bench.results import (
    INCONCLUSIVE,
    OK,
    PASSED,
    PROCESS,
    REGRESSED,
    WRONG,
    Row,
    Run,
    Table,
)
from fastaoc.bench.statistics import Estimate, Pair, estimate, versions
from fastaoc.render.text import duration

BEYOND_DOUBT = 2  # times the threshold, for a row with too few samples to have an interval
BUSIER = 0.1  # cores that other programs use, beyond what they did in the saved run
# Other programs also take caches and memory bandwidth, which the control hardly needs.
CROWDING_PER_CORE = 0.1
MOST_HIDDEN_SLOWDOWN = 0.25
ALIKE = "with the same name, parts, inputs and --threads"
OPENINGS = {REGRESSED: "regression", INCONCLUSIVE: "inconclusive"}


class Review(NamedTuple):
    findings: list[str]
    regressed: bool  # the threshold is missed, or nothing could be held against it


def review(run: Run, plan: Plan) -> Review:
    """Fill in the changes since the saved run, or else since the newest revision."""
    saved, limit = plan.compare, None if plan.threshold is None else 1 + plan.threshold / 100
    if not (saved or plan.since):
        return Review([], False)
    findings = list(_since_saved(run, saved, limit) if saved else _since_revision(run, limit))
    findings += [_verdict(table, row) for table, row in run.rows() if row.gate in OPENINGS]
    if not any(row.change or row.gate for _, row in run.rows()):
        earlier = "the saved run" if saved else "the revision"
        nothing = f"{earlier} has no row in common with this one"
        return Review([*findings, nothing], limit is not None)
    return Review(findings, any(row.gate == REGRESSED for _, row in run.rows()))


def _verdict(table: Table, row: Row) -> str:
    where = f"{row.name} on {table.puzzle}"
    if table.parts in ([1], [2]):
        where += f" part {table.parts[0]}"
    if table.size:
        where += f", size {table.size:,},"
    if row.exceeded:
        said = f"had a time, and now needs over {duration(row.exceeded)} a call"
    else:
        said = f"takes {row.change:.2f} times as long"
    if row.controlled_change:
        said += f", and {row.controlled_change:.2f} against the control"
    doubt = "; the machine may be to blame" if row.gate == INCONCLUSIVE else ""
    return f"{OPENINGS[str(row.gate)]}: {where} {said}{doubt}"


def _judge_untimed(row: Row, old: Row, limit: float | None) -> None:
    """Judge a row that had a time, and was now stopped before it had one."""
    if limit and row.exceeded and old.median:
        row.gate = REGRESSED if row.exceeded > limit * old.median else INCONCLUSIVE


def _since_revision(run: Run, limit: float | None) -> Iterator[str]:
    for table in run.tables:
        for row, old in versions(table.rows):
            if row.samples and old.samples:
                pair = Pair(row, old, limit or 1)
                row.change, row.change_interval = pair.ratio
                row.gate = _paired_gate(pair) if limit else None
            elif old.samples:
                _judge_untimed(row, old, limit)
            elif row.status == OK:
                yield f"warning: not compared, as {old.name} has no time on {table.puzzle}"


def _paired_gate(pair: Pair) -> str:
    ratio = pair.ratio
    is_plain = not ratio.interval and ratio.median > BEYOND_DOUBT * pair.limit
    if pair.exceeds_limit or is_plain:
        return REGRESSED
    return INCONCLUSIVE if ratio.median > pair.limit else PASSED


def _since_saved(run: Run, saved: Run, limit: float | None) -> Iterator[str]:
    yield from _warnings(run, saved)
    uncompared = []
    for table, row in run.rows():
        row.change = row.change_interval = row.controlled_change = row.gate = None
        old_table, old = _counterpart(table, row, saved) or (None, None)
        row.previous = old.median if old else None
        if row.samples and old_table and old:
            Comparison(table, row, old_table, old).fill_in(limit)
        elif old and row.exceeded:
            _judge_untimed(row, old, limit)
        elif row.status != WRONG and (row.samples or old):
            uncompared.append(f"{row.name} on {table.puzzle}")
    if uncompared and any(row.previous for _, row in run.rows()):
        names = "; ".join(dict.fromkeys(uncompared))
        yield f"warning: not compared, for want of a time in both runs {ALIKE}: {names}"


def _warnings(run: Run, saved: Run) -> Iterator[str]:
    for fact, value in run.machine.items():
        if (before := saved.machine.get(fact)) != value:
            yield f"warning: saved on a different machine: {fact} was {before}, and is {value}"
    earlier = {(table.puzzle, table.digest) for table in saved.tables}
    changed = {table.puzzle for table in run.tables if (table.puzzle, table.digest) not in earlier}
    if puzzles := sorted(changed & {table.puzzle for table in saved.tables}):
        yield f"warning: the saved run had other inputs for {', '.join(puzzles)}"
    if not any(row.control for _, row in saved.rows()):
        yield "warning: the saved run has no control, so a busier machine looks like slower code"


def _counterpart(table: Table, row: Row, saved: Run) -> tuple[Table, Row] | None:
    """Find the row's saved time. In a run that does not say its parts, the engines did both."""
    for old_table, old in saved.rows():
        if old_table.parts:
            is_alike = (old_table.parts, old.thread_limit) == (table.parts, row.thread_limit)
        else:
            had_same_work = row.rival or table.parts in (None, [1, 2])
            is_alike = had_same_work and old.thread_limit in (None, row.thread_limit)
        if is_alike and old.samples and _key(old_table, old) == _key(table, row):
            return old_table, old
    return None


def _key(table: Table, row: Row) -> tuple[object, ...]:
    return table.kind, table.puzzle, table.source, table.bytes, row.name


def _unpaired(now: list[float], before: list[float]) -> Estimate:
    """Divide two medians. The interval spans every ratio that their own intervals allow."""
    above, below = estimate(now), estimate(before)
    if not (above.interval and below.interval):
        return Estimate(above.median / below.median)
    ends = zip(above.interval, reversed(below.interval), strict=True)
    return Estimate(above.median / below.median, [a / b for a, b in ends])


class Comparison:
    """One row against its counterpart in the saved run."""

    def __init__(self, table: Table, row: Row, old_table: Table, old: Row) -> None:
        self.table, self.row, self.old = table, row, old
        self.has_control = all(len(each.control) == len(each.samples) for each in (row, old))
        self.knows_waits = all(len(each.waiting) == len(each.samples) for each in (row, old))
        self.drift = median(row.control) / median(old.control) if self.has_control else 1.0
        self.more_load = (table.load or 0) - (old_table.load or 0)

    def fill_in(self, limit: float | None) -> None:
        row, old = self.row, self.old
        assert row.median and old.median
        row.change = row.median / old.median
        row.change_interval = _unpaired(row.times, old.times if old.heats else old.samples).interval
        if self.has_control:
            now, before = self._in_controls(row), self._in_controls(old)
            row.controlled_change, interval = _unpaired(now, before)
            least = interval[0] if interval else min(now) / max(before)
            row.gate = self._gate(row.controlled_change, least, limit) if limit else None
        elif limit:
            is_sure = not row.change_interval or row.change_interval[0] > 1
            row.gate = REGRESSED if row.change > limit and is_sure else PASSED

    def _in_controls(self, row: Row) -> list[float]:
        """Return each sample over the control of its round."""
        times = row.times if self.knows_waits else row.samples
        return [time / control for time, control in zip(times, row.control, strict=True)]

    def _gate(self, change: float, least: float, limit: float) -> str:
        if least / self._doubt() > limit:
            return REGRESSED
        return INCONCLUSIVE if max(change, change * self.drift) > limit else PASSED

    def _doubt(self) -> float:
        """Return the largest slowdown against the control that the machine alone could explain.

        Code may suffer twice as much as the control from a slower machine, and gain only half as
        much from a quicker one.
        """
        if self.more_load > BUSIER and not self.knows_waits:
            return math.inf
        hidden = min(CROWDING_PER_CORE * max(self.more_load, 0), MOST_HIDDEN_SLOWDOWN)
        # The control neither starts a process nor uses a second core, and both vary in speed.
        if self.table.kind == PROCESS or (self.row.threads or 1) > 1:
            hidden = MOST_HIDDEN_SLOWDOWN
        return max(self.drift, 1 / math.sqrt(self.drift)) * (1 + hidden)
