"""The change since a saved run, and whether the code or the machine is to blame for it."""

import math
from collections.abc import Iterator
from statistics import median

from fastaoc.bench.estimates import ratio_interval
from fastaoc.bench.results import INCONCLUSIVE, PASSED, PROCESS, REGRESSED, WRONG, Row, Run, Table

BUSIER = 0.1  # cores that other programs use, beyond what they did in the saved run
# Other programs also take caches and memory bandwidth, which the control hardly needs.
CROWDING_PER_CORE = 0.1
MOST_HIDDEN_SLOWDOWN = 0.25
ALIKE = "with the same name, parts, inputs and --threads"


def review(run: Run, saved: Run, threshold: float | None) -> tuple[list[str], bool]:
    """Fill in the changes. Returns what needs saying, and whether the threshold is missed."""
    findings, uncompared = [], []
    for table, row in run.rows():
        row.change = row.change_interval = row.controlled_change = row.gate = None
        earlier = _counterpart(table, row, saved)
        if row.samples and earlier:
            comparison = Comparison(table, row, *earlier)
            comparison.fill_in(threshold)
            findings += comparison.findings()
        elif row.status != WRONG and (row.samples or earlier):
            uncompared.append(f"{row.name} on {table.puzzle}")
    if not any(row.change for _, row in run.rows()):
        findings = ["the saved run has no row in common with this one"]
        return [*_warnings(run, saved), *findings], threshold is not None
    if uncompared:
        names = "; ".join(dict.fromkeys(uncompared))
        findings.append(f"warning: not compared, for want of a time in both runs {ALIKE}: {names}")
    return [*_warnings(run, saved), *findings], any(row.gate == REGRESSED for _, row in run.rows())


def _counterpart(table: Table, row: Row, saved: Run) -> tuple[Table, Row] | None:
    """In a run that does not say its parts, the engines did both, and no rival had a limit."""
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


def _has_control(row: Row) -> bool:
    return len(row.control) == len(row.samples) and all(row.control)


class Comparison:
    """One row against its counterpart in the saved run."""

    def __init__(self, table: Table, row: Row, old_table: Table, old: Row) -> None:
        self.table, self.row, self.old = table, row, old
        self.has_control = all(map(_has_control, (row, old)))
        self.drift = median(row.control) / median(old.control) if self.has_control else 1.0
        self.more_load = (table.load or 0) - (old_table.load or 0)
        self.knows_waits = all(len(each.waiting) == len(each.samples) for each in (row, old))

    def fill_in(self, percent: float | None) -> None:
        row = self.row
        row.change = median(row.samples) / median(self.old.samples)
        row.change_interval = ratio_interval(row.samples, self.old.samples)
        if self.has_control:
            row.controlled_change = self._controlled_change()[0]
        if percent is not None:
            row.gate = self._gate(row.change, 1 + percent / 100)

    def _controlled_change(self) -> tuple[float, float]:
        """The change against the control, and the least that it may be."""
        now, before = (self._in_controls(each) for each in (self.row, self.old))
        interval = ratio_interval(now, before)
        return median(now) / median(before), interval[0] if interval else min(now) / max(before)

    def _in_controls(self, row: Row) -> list[float]:
        """Each sample, less its wait for a free core, over the control that was timed before it."""
        waiting = row.waiting if self.knows_waits else [0.0] * len(row.samples)
        each = zip(row.samples, waiting, row.control, strict=True)
        return [sample * (1 - share) / control for sample, share, control in each]

    def _gate(self, change: float, most: float) -> str:
        interval = self.row.change_interval
        if not self.has_control:
            return REGRESSED if change > most and (not interval or interval[0] > 1) else PASSED
        controlled, least = self._controlled_change()
        if least / self._doubt() > most:
            return REGRESSED
        return INCONCLUSIVE if max(controlled, controlled * self.drift) > most else PASSED

    def _doubt(self) -> float:
        """The largest slowdown against the control that the machine alone could explain.

        Code may suffer twice as much as the control from a slower machine, and gain only half as
        much from a quicker one.
        """
        if self.more_load > BUSIER and not self.knows_waits:
            return math.inf
        return max(self.drift, 1 / math.sqrt(self.drift)) * (1 + self._hidden_slowdown())

    def _hidden_slowdown(self) -> float:
        """The share by which the machine may slow this row without slowing the control."""
        # The control neither starts a process nor uses a second core, and both vary in speed.
        if self.table.kind == PROCESS or (self.row.threads or 1) > 1:
            return MOST_HIDDEN_SLOWDOWN
        return min(CROWDING_PER_CORE * max(self.more_load, 0), MOST_HIDDEN_SLOWDOWN)

    def findings(self) -> list[str]:
        row, where = self.row, self.table.puzzle
        if self.table.parts in ([1], [2]):
            where += f" part {self.table.parts[0]}"
        said = f"{row.name} on {where} takes {row.change:.2f} times as long"
        if row.controlled_change:
            said += f", and {row.controlled_change:.2f} against the control"
        if row.gate == INCONCLUSIVE:
            return [f"inconclusive: {said}; the machine may be to blame"]
        return [f"regression: {said}"] if row.gate == REGRESSED else []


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
