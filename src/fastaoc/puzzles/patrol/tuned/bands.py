"""Sweep down the map in bands of rows, and count the candidates that trap the guard."""

from typing import Any, NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take, wants_evidence
from fastaoc.jit.bits import WORD, count_ones, lowest_one
from fastaoc.jit.decorators import kernel
from fastaoc.jit.parallel import parallel_for
from fastaoc.jit.spans import Span, atomic_add, fill, subspan
from fastaoc.jit.vectors import Vector, as_bits, lane_numbers, lanes_of, load, load_widened, where
from fastaoc.puzzles.patrol.puzzle import HEADING_BITS, TRAP
from fastaoc.puzzles.patrol.tuned.bumps import MARGIN, Obstacles, in_row
from fastaoc.puzzles.patrol.tuned.forest import Forest, end_of_doom
from fastaoc.puzzles.patrol.tuned.laps import ONE
from fastaoc.puzzles.patrol.tuned.outlooks import (
    Outlook,
    Outlooks,
    look_from_top,
    move_down,
    pass_obstacle,
    take_changes,
)
from fastaoc.puzzles.patrol.tuned.route import Route
from fastaoc.puzzles.patrol.tuned.traps import Around, Doom, Feeders, trapped

BANDS_PER_THREAD = 12
TICKET, TRAPS = range(2)  # the next band that no thread has drawn, and the count so far


class Sweep(NamedTuple):
    arena: Arena
    marks: Span
    obstacles: Obstacles
    forest: Forest
    bands: int
    counters: Span  # by TICKET and TRAPS, shared by the threads


@kernel
def feeders_at(outlook: Outlook, at: int) -> Feeders:
    return Feeders(load(outlook.ahead, at) + 1, load(outlook.feeders, at))


@kernel
def judge(looks: Outlooks, doom: Doom, column: int, headings: Vector) -> int:
    up, right, down, left, right_below, left_above = looks
    at = MARGIN + column
    around = Around(
        feeders_at(up, at), feeders_at(right, at), feeders_at(down, at), feeders_at(left, at)
    )
    reached = (
        load(right_below.ahead, at),  # stopped heading up, she stands below and goes right
        load(down.ahead, at - 1),
        load(left_above.ahead, at),
        load(up.ahead, at + 1),
    )
    return trapped(around, doom, reached, headings)


@kernel
def mark_traps(marks: Span, column: int, traps: int) -> None:
    while traps:
        marks[column + lowest_one(traps)] |= TRAP
        traps &= traps - 1


@kernel
def seek_candidate(marks: Span, column: int) -> int:
    """Return the first candidate's column from `column` on, or `column` + 64 if none is near."""
    return column + lowest_one(as_bits(load(marks, column) & HEADING_BITS != 0))


@kernel
def count_in_row(looks: Outlooks, doom: Doom, marks: Span, width: int, marking: bool) -> int:
    total, column, lanes = 0, seek_candidate(marks, 0), lanes_of(looks.up.ahead)
    while column < width:
        headings = load_widened(marks, column, looks.up.ahead) & HEADING_BITS
        in_this_row = lane_numbers(headings) < min(width - column, lanes)
        traps = judge(looks, doom, column, where(in_this_row, headings, 0))
        if marking:
            mark_traps(marks, column, traps)
        total += count_ones(traps)
        column = seek_candidate(marks, column + lanes)
    return total


@kernel
def sweep_band(sweep: Sweep, looks: Outlooks, changes: Span, swept: int, band: range) -> Outlooks:
    """Count the traps in a band of rows, and return the outlooks of its last row.

    `looks` are those of the row above `swept`.
    """
    arena, route, obstacles, forest, _, counters = sweep
    width, _, stride = obstacles.shape
    marking, total = wants_evidence(arena), 0
    doom = Doom(end_of_doom(forest), forest.stand_in)
    # Rows that other threads have swept change only the columns' outlooks, so passing their
    # obstacles is enough. The row just above the band is the exception: `move_down` needs all of
    # its outlooks.
    for obstacle in range(in_row(obstacles, swept)[0], in_row(obstacles, band.start - 1)[0]):
        pass_obstacle(obstacles, forest, obstacle, looks)
    for row in range(max(swept, band.start - 1), band.stop):
        looks = move_down(obstacles, forest, row, looks, changes)
        if row >= band.start:
            marks = subspan(route, row * stride, width + 2 * WORD)
            total += count_in_row(looks, doom, marks, width, marking)
    atomic_add(counters, TRAPS, total)
    return looks


@kernel
def sweep_bands(sweep: Sweep, lane: Any) -> None:
    """Take bands from a shared counter and sweep them, so that a slower thread takes fewer."""
    arena, _, obstacles, forest, bands, counters = sweep
    width, height, _ = obstacles.shape
    looks = look_from_top(arena, obstacles, forest, lane)
    changes = take_changes(arena, width, lane)
    swept, ticket = -MARGIN, atomic_add(counters, TICKET, 1)
    while ticket < bands:
        band = range(height * ticket // bands, height * (ticket + 1) // bands)
        looks = sweep_band(sweep, looks, changes, swept, band)
        swept, ticket = band.stop, atomic_add(counters, TICKET, 1)


@kernel
def sweep_in_narrowest_lanes(sweep: Sweep, _: int) -> None:
    """Use 16-bit lanes if the bump numbers fit, which halves the vectors' work.

    At a real map's density of obstacles, they fit up to some 350 cells a side.
    """
    if ONE * len(sweep.forest.stand_in) < 2**16:
        sweep_bands(sweep, np.uint16)
    else:
        sweep_bands(sweep, np.uint32)


@kernel
def count_traps(
    arena: Arena, route: Route, obstacles: Obstacles, forest: Forest, threads: int
) -> int:
    bands = 1 if threads == 1 else BANDS_PER_THREAD * threads
    counters = take(arena, np.int64, 2)
    fill(counters, 0)
    marks, start = route.marks, route.start.place
    at_start, marks[start] = marks[start], 0  # her start is no candidate
    sweep = Sweep(arena, marks, obstacles, forest, bands, counters)
    parallel_for(arena, sweep_in_narrowest_lanes, sweep, threads)
    marks[start] = at_start
    return counters[TRAPS]
