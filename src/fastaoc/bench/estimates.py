"""From samples to the figures that are shown."""

from collections.abc import Sequence
from random import Random
from statistics import median, quantiles

from fastaoc.bench.results import Row, Table

RESAMPLES = 1000
LEAST_SAMPLES_FOR_AN_INTERVAL = 3


def spread(samples: Sequence[float]) -> float | None:
    """The interquartile range, as a share of the median."""
    if len(samples) < 2:
        return None
    lower, middle, upper = quantiles(samples, method="inclusive")
    return (upper - lower) / middle


def ratio_interval(above: Sequence[float], below: Sequence[float]) -> list[float] | None:
    """A 95% bootstrap interval for the ratio of two medians."""
    if min(len(above), len(below)) < LEAST_SAMPLES_FOR_AN_INTERVAL:
        return None
    choices = Random(0).choices
    ratios = [
        median(choices(above, k=len(above))) / median(choices(below, k=len(below)))
        for _ in range(RESAMPLES)
    ]
    cuts = quantiles(ratios, n=40)
    return [cuts[0], cuts[-1]]


def fill_in(table: Table) -> None:
    """All that follows from the samples. Without a baseline, the slowest row serves as one."""
    for row in table.rows:
        if row.samples:
            row.median, row.spread = median(row.samples), spread(row.samples)
    rank(table.rows)
    table.rows.sort(key=in_ranking)
    rated = [row for row in table.rows if row.rated]
    if not table.baseline and len(rated) > 1:
        table.baseline = rated[-1].name
    baseline = next((row for row in reversed(rated) if row.name == table.baseline), None)
    if not baseline:
        table.baseline = None
        return
    base = median(baseline.samples)
    for row in rated:
        row.speedup = base / median(row.samples)
        if row.median_interval and row is not baseline:
            row.interval = [base / end for end in reversed(row.median_interval)]


def rank(rows: Sequence[Row]) -> None:
    """A row whose interval overlaps that of a faster one shares its rank."""
    for row in rows:
        row.median_interval = ratio_interval(row.samples, [1.0] * LEAST_SAMPLES_FOR_AN_INTERVAL)
    ranked = sorted((row for row in rows if row.rated), key=lambda row: median(row.samples))
    intervals = [row.median_interval or [min(row.samples), max(row.samples)] for row in ranked]
    for place, row in enumerate(ranked):
        reach = max((high for _, high in intervals[:place]), default=0)
        tied = any(low <= reach for low, _ in intervals[place:])
        row.rank = ranked[place - 1].rank if tied else place + 1


def in_ranking(row: Row) -> tuple[bool, bool, float]:
    return not row.rated, not row.samples, row.median or 0
