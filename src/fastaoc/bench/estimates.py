"""From samples to the figures that are shown."""

from collections.abc import Sequence
from random import Random
from statistics import median, quantiles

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


def rounded(number: float) -> str:
    """Three significant digits, which is more than a benchmark can vouch for anyway."""
    value = float(f"{number:.3g}")
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= 0.9995 * size:
            return f"{rounded(seconds / size)} {unit}"
    return f"{rounded(seconds * 1e9)} ns"
