"""Time contenders in turns, on the same rotating inputs."""

from collections.abc import Sequence

from fastaoc.bench.contenders import Contender
from fastaoc.bench.control import LoadMeter
from fastaoc.bench.estimates import fill_in
from fastaoc.bench.results import Row, Table
from fastaoc.bench.stopwatch import (
    LARGEST_SHARE,
    LEAST_SAMPLES,
    ROUNDS,
    Stopwatch,
    Watcher,
    Workload,
)
from fastaoc.rivals import Workspace


def race(
    table: Table,
    contenders: Sequence[Contender],
    workload: Workload,
    watcher: Watcher,
    workspace: Workspace | None = None,
) -> list[tuple[Contender, Row]]:
    """Fill in the table. Returns the contenders that have a row in it."""
    stopwatches = [Stopwatch(contender, workload) for contender in contenders]
    share, others = workload.budget * LARGEST_SHARE, LoadMeter(workspace)
    for stopwatch in stopwatches:
        stopwatch.warm_up(share / 2)
    for round_number in range(ROUNDS):
        # The order alternates, so that nobody always finds the caches as one contender left them.
        for stopwatch in stopwatches if round_number % 2 else stopwatches[::-1]:
            own_share = share if stopwatch.calls == 1 else share / 2
            stopwatch.take_turn(own_share * (round_number + 1) / ROUNDS, own_share)
        if round_number >= LEAST_SAMPLES:
            stopwatches = [each for each in stopwatches if not each.leaves_threads_idle]
        watcher.advance(watcher.share / ROUNDS, "")
    table.load = others.load()
    for stopwatch in stopwatches:
        stopwatch.check_the_rest(watcher)
    table.rows += [stopwatch.sum_up() for stopwatch in stopwatches]
    table.noisy = any(stopwatch.was_noisy for stopwatch in stopwatches)
    fill_in(table)
    return [(stopwatch.contender, stopwatch.row) for stopwatch in stopwatches]
