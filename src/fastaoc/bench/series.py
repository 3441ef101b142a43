"""A contender's rows over the sizes of the input, or over the counts of threads."""

import math
from statistics import linear_regression

from boltons.iterutils import bucketize

from fastaoc.bench.results import GROWTH, Row, Run, Table

Series = list[tuple[Table, Row]]


def grouped(run: Run) -> list[list[Table]]:
    """What is shown as one table: all the sizes of one work's growth, or else a single race."""
    groups = bucketize(
        run.tables, lambda t: (t.puzzle, str(t.parts)) if t.kind == GROWTH else id(t)
    )
    return list(groups.values())


def over_sizes(tables: list[Table]) -> list[Series]:
    points = [(table, row) for table in tables for row in table.rows]
    return list(bucketize(points, lambda point: (point[1].name, point[1].thread_limit)).values())


def over_threads(table: Table) -> list[list[Row]]:
    """Only for those that were timed under several limits, the lowest first."""
    timed = [row for row in table.rows if row.median and row.thread_limit]
    by_name = bucketize(sorted(timed, key=lambda row: row.thread_limit or 0), "name")
    return [rows for rows in by_name.values() if len(rows) > 1]


def fit_exponents(run: Run) -> None:
    """By least squares, on logarithmic axes."""
    growths = (tables for tables in grouped(run) if tables[0].kind == GROWTH)
    for series in (each for tables in growths for each in over_sizes(tables)):
        points = {math.log(max(t.bytes, 1)): math.log(r.median) for t, r in series if r.median}
        if len(points) > 1:
            slope = linear_regression(list(points), list(points.values())).slope
            for _, row in series:
                row.exponent = round(slope, 3)
