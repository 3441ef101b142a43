"""The change since a saved run."""

from collections.abc import Iterator
from statistics import median

from fastaoc.bench.estimates import ratio_interval
from fastaoc.bench.results import Row, Run, Table


def review(run: Run, saved: Run, threshold: float | None) -> tuple[list[str], bool]:
    """Fill in the changes. Returns what needs saying, and whether the threshold is missed."""
    earlier = {_key(table, row): row.samples for table, row in saved.rows()}
    for table, row in run.rows():
        before = earlier.get(_key(table, row), [])
        row.change = median(row.samples) / median(before) if row.samples and before else None
        row.change_interval = ratio_interval(row.samples, before)
    if not any(row.change for _, row in run.rows()):
        failures = ["the saved run has no row in common with this one"]
    else:
        failures = [] if threshold is None else list(_regressions(run, threshold))
    return [*_warnings(run, saved), *failures], bool(failures) and threshold is not None


def _key(table: Table, row: Row) -> tuple[object, ...]:
    return table.kind, table.puzzle, table.source, table.bytes, row.name, row.threads


def _regressions(run: Run, percent: float) -> Iterator[str]:
    """Rows that are slower by more than that, unless their interval allows for no change at all."""
    for table, row in run.rows():
        beyond_doubt = row.change_interval is None or row.change_interval[0] > 1
        if row.change and row.change > 1 + percent / 100 and beyond_doubt:
            yield f"regression: {row.name} on {table.puzzle} takes {row.change:.2f} times as long"


def _warnings(run: Run, saved: Run) -> Iterator[str]:
    for fact, value in run.machine.items():
        if (before := saved.machine.get(fact)) != value:
            yield f"warning: saved on a different machine: {fact} was {before}, and is {value}"
    earlier = {(table.puzzle, table.digest) for table in saved.tables}
    changed = {table.puzzle for table in run.tables if (table.puzzle, table.digest) not in earlier}
    if puzzles := sorted(changed & {table.puzzle for table in saved.tables}):
        yield f"warning: the saved run had other inputs for {', '.join(puzzles)}"
