"""Count the entries with the highest bounds, until no other can beat the best of them.

The first round is one 16-bit word of lanes, and on a real grid it mostly settles the matter.
Later rounds grow, and their batches are shared among the threads.
"""

from typing import Any, NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, spend, take, wants_evidence
from fastaoc.jit.bits import WORD, choose, lowest_one
from fastaoc.jit.decorators import bulk_kernel, kernel, phase
from fastaoc.jit.parallel import parallel_for
from fastaoc.jit.spans import Span, atomic_add, fill, subspan
from fastaoc.jit.vectors import as_bits, load
from fastaoc.puzzles.beams.tuned.backtrack import count_by_backtracking
from fastaoc.puzzles.beams.tuned.bounds import MOST_TILES, Reach, rule_out_lit
from fastaoc.puzzles.beams.tuned.footprints import count_on_foot, take_footprints
from fastaoc.puzzles.beams.tuned.graph import Graph
from fastaoc.puzzles.beams.tuned.lanes import light, shade, take_lanes
from fastaoc.puzzles.beams.tuned.pieces import Layout
from fastaoc.puzzles.beams.tuned.tally import count_of
from fastaoc.puzzles.scan import Scan

COUNTED = 0  # in place of a bound
SHORT_WORD, ROUND_GROWTH = 16, 4
ENTRIES_PER_VECTOR = 16
# Backtracking beats more sweeps if, after the second round, at least LONG_CONTEST entries could
# still win, and at least THIN for each tile of the grid's shorter side. A square grid never
# qualifies, since it has only four entries for each tile of its side.
LONG_CONTEST, THIN = 24 * WORD, 8
# One step of a tile-by-tile search takes about as long as a sweep of lanes takes for this many
# tiles, or for this many devices.
TILES_PER_STEP, DEVICES_PER_STEP = 16, 3


class Contest(NamedTuple):
    """Tables by entry, with one more item at the end for the core.

    The core's count cannot exceed the answer, because some entry lights all that the core does.
    """

    sources: Span  # its component
    whole: Span  # this and `beyond` are its component's, and have no item for the core
    beyond: Span
    bounds: Span
    counts: Span  # its lit tiles, if they were counted, and else 0


class Round(NamedTuple):
    arena: Arena
    grid: Scan
    layout: Layout
    graph: Graph
    contest: Contest
    picked: Span
    ticket: Span  # the next batch that no thread has drawn
    foot_budget: int  # for a full batch


@bulk_kernel
def count_above(bounds: Span, threshold: int) -> int:
    count = np.int32(0)
    for entry in range(len(bounds)):
        count = np.int32(count + (np.int32(bounds[entry]) > np.int32(threshold)))
    return int(count)


@bulk_kernel
def highest(numbers: Span) -> int:
    best = np.int32(0)
    for index in range(len(numbers)):
        best = max(best, np.int32(numbers[index]))
    return int(best)


@kernel
def list_between(bounds: Span, low: int, high: int, picked: Span, count: int) -> int:
    """Add the entries whose bound is above `low` and at most `high`, as far as there is room."""
    for first in range(0, len(bounds), ENTRIES_PER_VECTOR):
        chosen = as_bits(load(bounds, first) - (low + 1) < high - low)
        while chosen and count < len(picked):
            picked[count], count = first + lowest_one(chosen), count + 1
            chosen &= chosen - 1
    return count


@phase
def pick(bounds: Span, to_beat: int, room: Span) -> Span:
    """List the entries with the highest bounds above `to_beat`."""
    low, high = to_beat, highest(bounds)
    if high <= to_beat:
        return subspan(room, 0, 0)
    while low + 1 < high:
        middle = (low + high) // 2
        fit = count_above(bounds, middle) <= len(room)
        low, high = choose(fit, low, middle), choose(fit, middle, high)
    count = list_between(bounds, high, 2 * MOST_TILES, room, 0)
    count = list_between(bounds, low, high, room, count)
    return subspan(room, 0, count)


@kernel
def count_batches(work: Round, word: Any) -> None:
    arena, grid, layout, graph, contest, picked, ticket, foot_budget = work
    lanes = take_lanes(arena, layout, graph, word)
    prints = take_footprints(arena, grid, foot_budget)
    while True:
        first = atomic_add(ticket, 0, WORD)
        if first >= len(picked):
            return
        spend(arena, 0)  # the caller may have given up
        batch = subspan(picked, first, min(WORD, len(picked) - first))
        budget = foot_budget * len(batch) // WORD
        if not (budget and count_on_foot(grid, prints, batch, contest.counts, budget)):
            light(graph, lanes, contest.sources, batch)
            shade(layout, graph, lanes)
            for lane in range(len(batch)):
                contest.counts[batch[lane]] = count_of(lanes.planes, lane)


@kernel
def play_round(work: Round, _: int) -> None:
    """Do one thread's share of a round, in the narrowest words that hold a batch."""
    if len(work.picked) <= SHORT_WORD:
        count_batches(work, np.uint16)
    else:
        count_batches(work, np.int64)


@bulk_kernel
def set_bounds(contest: Contest, core_tiles: int) -> None:
    """Set the bound of each entry that has not been counted."""
    for entry in range(len(contest.whole)):
        bound = min(np.int32(contest.whole[entry]), np.int32(contest.beyond[entry] + core_tiles))
        contest.bounds[entry] = int(bound) if contest.counts[entry] == 0 else COUNTED


@phase
def enter_contest(
    arena: Arena, layout: Layout, graph: Graph, reach: Reach, counts: Span
) -> Contest:
    """Set each entry's bound.

    The first entry and the core get the highest, so that the first round counts them. The first
    entry gives part 1, and the core's count tightens all the bounds.
    """
    if not wants_evidence(arena):
        rule_out_lit(graph, reach)
    core = len(layout.entries)
    bounds = take(arena, np.uint32, (core | ENTRIES_PER_VECTOR - 1) + 1)
    fill(bounds, COUNTED)
    sources, whole = take(arena, np.uint32, core + 1), take(arena, np.uint32, core)
    contest = Contest(sources, whole, take(arena, np.uint32, core), bounds, counts)
    for entry in range(core):
        source = sources[entry] = graph.of_piece[layout.entries[entry]]
        whole[entry], contest.beyond[entry] = reach.whole[source], reach.beyond[source]
    sources[core] = reach.core
    set_bounds(contest, reach.core_length)
    contest.bounds[0] = contest.bounds[core] = highest(subspan(contest.bounds, 0, core)) + 1
    return contest


@phase
def tighten(contest: Contest) -> None:
    core = len(contest.whole)
    set_bounds(contest, contest.counts[core])
    contest.bounds[core] = COUNTED


@kernel
def count_to_beat(arena: Arena, contest: Contest) -> int:
    """Return the best count so far, or 0 if the caller wants evidence, which needs every count."""
    return 0 if wants_evidence(arena) else highest(contest.counts)


@kernel
def prepare_long_contest(work: Round) -> None:
    """Backtrack if the grid is thin. Then declare the sweeps that the other entries may need."""
    arena, grid, layout, graph, contest = work[:5]
    room = take(arena, np.uint32, len(layout.entries))
    count = list_between(contest.bounds, count_to_beat(arena, contest), 2 * MOST_TILES, room, 0)
    if count >= max(LONG_CONTEST, THIN * min(grid.shape.width, grid.shape.height)):
        entries = subspan(room, 0, count)
        count_by_backtracking(arena, grid, layout, graph, contest.sources, entries, contest.counts)
        tighten(contest)
        count = count_above(contest.bounds, count_to_beat(arena, contest))
    spend(arena, count // WORD * len(grid.text))


@kernel
def find_best(
    arena: Arena, grid: Scan, layout: Layout, graph: Graph, reach: Reach, counts: Span, threads: int
) -> int:
    contest = enter_contest(arena, layout, graph, reach, counts)
    room, ticket = take(arena, np.uint32, len(counts)), take(arena, np.int64, 1)
    quota, foot_budget = SHORT_WORD, 0
    while True:
        to_beat = count_to_beat(arena, contest)
        picked = pick(contest.bounds, to_beat, subspan(room, 0, min(quota, len(counts))))
        if len(picked) == 0:
            return highest(counts)
        ticket[0], batches = 0, (len(picked) + WORD - 1) // WORD
        work = Round(arena, grid, layout, graph, contest, picked, ticket, foot_budget)
        parallel_for(arena, play_round, work, min(threads, batches))
        tighten(contest)
        if quota == ROUND_GROWTH * SHORT_WORD:
            prepare_long_contest(work)
        quota *= ROUND_GROWTH
        foot_budget = len(grid.text) // TILES_PER_STEP + grid.marked // DEVICES_PER_STEP
