"""The change since a saved run."""

from collections.abc import Iterator
from statistics import median

from fastaoc.bench.estimates import ratio_interval
from fastaoc.bench.record import Row, Run, Table


def review(run: Run, saved: Run, threshold: float | None) -> tuple[list[str], bool]:
    """Fill in the changes. Returns what needs saying, and whether the threshold is missed."""
    news = []
    if differences := machine_differences(run, saved):
        news.append(f"warning: the saved run is from a different machine: {'; '.join(differences)}")
    if puzzles := other_inputs(run, saved):
        news.append(f"warning: the saved run had other inputs for {', '.join(puzzles)}")
    if not compare(run, saved):
        return [*news, "the saved run has no row in common with this one"], threshold is not None
    slower = [] if threshold is None else list(regressions(run, threshold))
    for table, row in slower:
        news.append(
            f"regression: {row.name} on {table.puzzle} takes {row.change:.2f} times as long"
        )
    return news, bool(slower)


def compare(run: Run, saved: Run) -> int:
    """Fill in the change of every row that both runs have. Returns how many those are."""
    earlier = {_key(table, row): row.samples for table in saved.tables for row in table.rows}
    compared = 0
    for table in run.tables:
        for row in table.rows:
            row.change = row.change_interval = None
            if row.samples and (before := earlier.get(_key(table, row))):
                row.change = median(row.samples) / median(before)
                row.change_interval = ratio_interval(row.samples, before)
                compared += 1
    return compared


def _key(table: Table, row: Row) -> str:
    return repr((table.kind, table.puzzle, table.source, table.bytes, row.name, row.threads))


def machine_differences(run: Run, saved: Run) -> list[str]:
    return [
        f"{fact} was {saved.machine.get(fact)}, and is {value}"
        for fact, value in run.machine.items()
        if saved.machine.get(fact) != value
    ]


def other_inputs(run: Run, saved: Run) -> list[str]:
    """The puzzles that both runs timed, but on different inputs."""
    earlier = [(table.puzzle, table.digest) for table in saved.tables]
    puzzles = {table.puzzle for table in run.tables if (table.puzzle, table.digest) not in earlier}
    return sorted(puzzle for puzzle in puzzles if any(puzzle == other for other, _ in earlier))


def regressions(run: Run, percent: float) -> Iterator[tuple[Table, Row]]:
    """Rows that are slower by more than that, unless their interval allows for no change at all."""
    for table in run.tables:
        for row in table.rows:
            beyond_doubt = row.change_interval is None or row.change_interval[0] > 1
            if row.change and row.change > 1 + percent / 100 and beyond_doubt:
                yield table, row
