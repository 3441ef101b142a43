"""Compare rows by pairs of turns, and derive the ranks and the gains.

A machine changes speed by tens of percent, but slowly. Two turns of one round meet the same
machine, so their ratio is steady though neither time is. The estimate is the median of those
ratios, and their order statistics give its interval.

A process can also have a speed of its own, some percent off for as long as it lives. So a small
difference counts only once it has been seen in a second *heat*, which has fresh processes.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from statistics import linear_regression, mean, median, median_high, median_low, quantiles
from typing import NamedTuple

from boltons.iterutils import bucketize

from fastaoc.bench.results import ENGINE_ROLES, GROWTH, Row, Run, Series, Table, over_sizes

LEAST_SAMPLES = 6  # fewer have no 95% interval
LEAST_SIZES = 3  # for an exponent; any two points lie on a line
TIE, SMALL = 1.02, 1.1  # a smaller ratio is always a tie, or may be due to one process
MOST_HEATS = 3
# An interval is narrow if its ends differ by this share, and this power of the ratio.
NARROW_SHARE, NARROW_POWER = 0.035, 0.15
ROUGH, DOUBTFUL = 2.5, 4  # times as wide as that


class Estimate(NamedTuple):
    median: float
    interval: list[float] | None = None

    def is_above(self, limit: float) -> bool:
        return bool(self.interval and self.interval[0] > limit and self.median > TIE)

    @property
    def width(self) -> float:
        """The interval's width, as a multiple of what counts as narrow."""
        if not self.interval:
            return math.inf
        narrow = NARROW_SHARE + NARROW_POWER * abs(math.log(self.median))
        return math.log(self.interval[1] / self.interval[0]) / narrow


def estimate(values: Sequence[float]) -> Estimate:
    """Return the median, with its 95% interval if there are enough values."""
    ordered = sorted(values)
    if len(ordered) < LEAST_SAMPLES:
        return Estimate(median(ordered))
    outside = _outside(len(ordered))
    return Estimate(median(ordered), [ordered[outside], ordered[-1 - outside]])


@cache
def _outside(count: int) -> int:
    """Return how many of so many values lie beyond each end of the interval of their median."""
    tails = accumulate(math.comb(count, below) for below in range(count))
    return next(below for below, tail in enumerate(tails) if 40 * tail > 2**count) - 1


class Pair:
    """The time of one row over that of another, and the limit that it is tested against."""

    def __init__(self, above: Row, below: Row, limit: float = 1.0) -> None:
        self.above, self.below, self.limit = above, below, limit
        both = zip(_by_heat(above), _by_heat(below), strict=False)
        ratios = ([a / b for a, b in zip(*heat, strict=False)] for heat in both)
        heats = [estimate(each) for each in ratios if each]
        self.heats = [each for each in heats if each.interval] or heats

    @property
    def ratio(self) -> Estimate:
        """The middle of the heats. Two add up their evidence, and a third outvotes one."""
        middle = median(each.median for each in self.heats)
        if not (intervals := [each.interval for each in self.heats if each.interval]):
            return Estimate(middle)
        lows, highs = zip(*intervals, strict=True)
        low, high = median_low(lows), median_high(highs)
        if len(intervals) == 2:
            error = _error_of_mean([each.median for each in self.heats], intervals)
            low, high = max(low, middle / error), min(high, middle * error)
        return Estimate(middle, [low, high])

    @property
    def exceeds_limit(self) -> bool:
        ratio, is_fresh = self.ratio, self.above.whole_process and self.below.whole_process
        is_sure = is_fresh or len(self.heats) > 1 or ratio.median > SMALL * self.limit
        return is_sure and ratio.is_above(self.limit)

    @property
    def needs_heat(self) -> bool:
        """Whether a small difference was seen, and has been neither confirmed nor outvoted.

        Where a rival takes part, a hint of one is enough, since the heats add up their evidence.
        """
        first, has_rival = self.heats[0], self.above.rival or self.below.rival
        is_hinted = has_rival and bool(first.interval) and first.median > max(self.limit, TIE)
        is_open = len(self.heats) < MOST_HEATS and not self.exceeds_limit
        return is_open and (is_hinted or first.is_above(self.limit))

    @property
    def is_known(self) -> bool:
        """Whether the last heat's interval is narrow, and leaves no doubt about the limit."""
        last = self.heats[-1]
        low, high = last.interval or (0, math.inf)
        is_open = low <= self.limit <= high and (self.limit > 1 or last.median > TIE)
        return last.width <= 1 and not is_open


def _error_of_mean(medians: Sequence[float], intervals: Sequence[list[float]]) -> float:
    """Return the factor by which the mean of two heats may be off.

    Their errors are independent. If the heats differ by more, a process had a speed of its own.
    """
    errors = (math.log(high / low) / 2 for low, high in intervals)
    return max(math.exp(math.hypot(*errors) / 2), max(medians) / min(medians))


def _by_heat(row: Row) -> list[list[float]]:
    """Split a row's times. Within a heat, the n-th time of every row is from the n-th round."""
    times, ends = row.times, accumulate(row.heats or [len(row.samples)], initial=0)
    return [times[start:end] for start, end in pairwise(ends)]


def in_order(rows: Sequence[Row]) -> list[Row]:
    """Return the rated rows, the quickest first."""
    rated = [row for row in rows if row.rated and row.samples]
    speedups = _speedups(rated, rated[0]) if rated else {}
    return sorted(rated, key=lambda row: -speedups[row].median)


def _speedups(rows: Sequence[Row], baseline: Row) -> dict[Row, Estimate]:
    """Return each row's speed-up, as the product of the ratios that link it to the baseline.

    A slow baseline takes few rounds, so dividing each row by it would blur the quick ones. The
    links are the story's steps, and then the ratios with the narrowest intervals.
    """
    story = {frozenset(step) for step in steps(rows)}
    ratio = cache(lambda above, below: Pair(above, below).ratio)

    def cost(link: tuple[Row, Row]) -> float:
        low, high = ratio(*link).interval or (1, math.inf)
        return 0 if frozenset(link) in story else high / low

    paths: dict[Row, list[Estimate]] = {baseline: []}
    while links := [(linked, row) for linked in paths for row in rows if row not in paths]:
        linked, row = min(links, key=cost)
        paths[row] = [*paths[linked], ratio(linked, row)]
    return {row: _product(path) for row, path in paths.items()}


def _product(factors: Sequence[Estimate]) -> Estimate:
    """Multiply estimates, whose errors add up as independent ones do."""
    product = math.prod((each.median for each in factors), start=1.0)
    errors = [[math.log(end / each.median) for end in each.interval or ()] for each in factors]
    if not (errors and all(errors)):
        return Estimate(product)
    down, up = (math.exp(math.hypot(*side)) for side in zip(*errors, strict=True))
    return Estimate(product, [product / down, product * up])


def steps(rows: Sequence[Row]) -> Iterator[tuple[Row, Row]]:
    """Yield each row that is a step of a story, after the row that it builds on.

    Threads build on the lowest limit, an engine on the engine before it, and a version of a rival
    on the version before it.
    """
    story = sorted((row for row in rows if row.samples), key=lambda row: row.place_in_story)
    by_name = bucketize(story, "name").values()
    for fewest, *more in by_name:
        yield from ((fewest, row) for row in more)
    for before, row in pairwise(each[0] for each in by_name):
        is_version = before.version_of == (row.version_of or row.name)
        if row.rated and before.rated and (is_version or row.role in ENGINE_ROLES):
            yield before, row


def versions(rows: Sequence[Row]) -> Iterator[tuple[Row, Row]]:
    """Yield each rival that has earlier versions, and the newest of those."""
    newest = {(row.version_of, row.thread_limit): row for row in rows if row.age == 1}
    for row in rows:
        if old := newest.get((row.name, row.thread_limit)):
            yield row, old


def _gains(rows: Sequence[Row], ordered: Sequence[Row]) -> list[Pair]:
    """Pair each row with the step before it, or else with the next slower contender.

    A contender with several rows stands for the one with the fewest threads.
    """
    fewest = {row.name: row for row in sorted(ordered, key=lambda row: -(row.thread_limit or 0))}
    before = dict(pairwise(row for row in ordered if fewest[row.name] is row))
    before |= {row: earlier for earlier, row in steps(rows)}
    return [Pair(earlier, row) for row, earlier in before.items()]


def pairs_shown(rows: Sequence[Row], threshold: float | None = None) -> list[Pair]:
    """Return the gains, the neighbours that are not told apart, and what the gate rests on."""
    ordered = in_order(rows)
    neighbours = (Pair(slower, quicker) for quicker, slower in pairwise(ordered))
    pairs = _gains(rows, ordered) + [pair for pair in neighbours if not pair.exceeds_limit]
    if threshold is not None:
        timed = (each for each in versions(rows) if all(row.samples for row in each))
        pairs += [Pair(row, old, 1 + threshold / 100) for row, old in timed]
    return pairs


def fill_in(table: Table) -> None:
    """Derive all that follows from the samples, and sort the rows."""
    for row in table.rows:
        if row.samples:
            row.median, row.median_interval = estimate(row.times)
            row.spread = _spread(row.times)
    rank(ordered := in_order(table.rows))
    if baseline := table.pure_python or (ordered[-1] if len(ordered) > 1 else None):
        table.baseline = baseline.name
        for row, speedup in _speedups(ordered, baseline).items():
            row.speedup, row.interval = speedup
    for pair in _gains(table.rows, ordered):
        pair.below.gain_over = pair.above.name
        pair.below.gain, pair.below.gain_interval = pair.ratio
    table.noisy = any(DOUBTFUL < pair.ratio.width < math.inf for pair in pairs_shown(table.rows))
    others = (row for row in table.rows if row not in ordered)
    table.rows = ordered + sorted(others, key=lambda row: row.median or math.inf)


def _spread(times: Sequence[float]) -> float | None:
    """Return the interquartile range, as a share of the median."""
    if len(times) < 2:
        return None
    lower, middle, upper = quantiles(times, method="inclusive")
    return (upper - lower) / middle


def rank(ordered: Sequence[Row]) -> None:
    """Rank the rows that have an interval. A rank is shared only by rows that are all tied."""
    tied: list[Row] = []
    for place, row in enumerate((row for row in ordered if row.median_interval), 1):
        if any(Pair(row, quicker).exceeds_limit for quicker in tied):
            tied = []
        row.rank = tied[0].rank if tied else place
        tied.append(row)


def find_overtaking(table: Table) -> None:
    """Find the first count of inputs for which a row's total time is less than pure Python's."""
    if not (python := table.pure_python) or not (python.median and python.rank):
        return
    for row in table.rows:
        if row.setup_seconds is not None and row.speedup and row.rank and row.rank < python.rank:
            saved = python.median * (1 - 1 / row.speedup)
            row.overtakes_after = math.floor(row.setup_seconds / saved) + 1


def fit_exponents(run: Run) -> None:
    for tables in run.grouped():
        for series in over_sizes(tables) if tables[0].kind == GROWTH else ():
            if fit := _exponent(series):
                for _, row in series:
                    row.exponent, row.exponent_interval = fit


def _exponent(series: Series) -> Estimate | None:
    """Fit a line on logarithmic axes. Its interval tilts it as far as the rows' intervals allow."""
    points = {
        math.log(max(table.bytes, 1)): [math.log(x) for x in (row.median, *row.median_interval)]
        for table, row in series
        if row.median and row.median_interval
    }
    if len(points) < LEAST_SIZES:
        return None
    centre = mean(points)

    def slope(left: int, right: int) -> float:
        times = [each[left if size < centre else right] for size, each in points.items()]
        return round(linear_regression(list(points), times).slope, 3)

    middle, low, high = range(3)
    return Estimate(slope(middle, middle), [slope(high, low), slope(low, high)])
