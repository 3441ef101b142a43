"""Sweep down the map in bands of rows, and count the candidates that trap the guard."""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, wants_evidence
from fastaoc.jit.bits import count_ones, lowest_one
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, atomic_add, subspan
from fastaoc.jit.vectors import Vector, as_bits, load, load_widened, where
from fastaoc.puzzles.headings import DOWN, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.puzzle import FIRST_VISIT_BITS, FIRST_VISIT_SHIFT, NEVER, TRAP
from fastaoc.puzzles.patrol.tuned.bumps import MARGIN, Obstacles, in_row
from fastaoc.puzzles.patrol.tuned.forest import ON_CYCLE, Forest
from fastaoc.puzzles.patrol.tuned.outlooks import (
    LANES,
    Outlook,
    look_from_top,
    look_left,
    look_right,
    pass_obstacle,
    take_outlook,
)
from fastaoc.puzzles.patrol.tuned.traps import Around, Doom, feeders_of, trapped
from fastaoc.puzzles.scan import Shape

LANE_NUMBERS = np.arange(LANES, dtype=np.uint32)
TICKET, TRAPS = range(2)  # the next band that no thread has drawn, and the count so far


class Outlooks(NamedTuple):
    """Those of one row, and of the two straights that the guard can be turned into beside it."""

    up: Outlook
    right: Outlook
    down: Outlook
    left: Outlook
    right_below: Outlook
    left_above: Outlook


class Band(NamedTuple):
    top: int
    bottom: int
    swept: int  # the rows whose obstacles this thread's outlooks have passed already


class Sweep(NamedTuple):
    arena: Arena
    shape: Shape
    marks: Span
    obstacles: Obstacles
    forest: Forest
    doom: Doom
    bands: int
    counters: Span  # by TICKET and TRAPS, shared by the threads


@kernel
def take_outlooks(arena: Arena, width: int) -> Outlooks:
    up, down = take_outlook(arena, width), take_outlook(arena, width)
    right, right_below = take_outlook(arena, width), take_outlook(arena, width)
    left, left_above = take_outlook(arena, width), take_outlook(arena, width)
    return Outlooks(up, right, down, left, right_below, left_above)


@kernel
def judge(looks: Outlooks, doom: Doom, column: int, first_visits: Vector) -> int:
    at = MARGIN + column
    up, right = load(looks.up.feeders, at), load(looks.right.feeders, at)
    down, left = load(looks.down.feeders, at), load(looks.left.feeders, at)
    on_cycle = as_bits(where(first_visits != NEVER, up | right | down | left, 0) >= ON_CYCLE)
    around = Around(
        feeders_of(load(looks.up.ahead, at), up, UP),
        feeders_of(load(looks.right.ahead, at), right, RIGHT),
        feeders_of(load(looks.down.ahead, at), down, DOWN),
        feeders_of(load(looks.left.ahead, at), left, LEFT),
    )
    reached = (
        load(looks.right_below.ahead, at),  # stopped heading up, she stands below and goes right
        load(looks.down.ahead, at - 1),
        load(looks.left_above.ahead, at),
        load(looks.up.ahead, at + 1),
    )
    return trapped(around, doom, on_cycle != 0, reached, first_visits)


@kernel
def mark_traps(marks: Span, column: int, traps: int) -> None:
    while traps:
        marks[column + lowest_one(traps)] |= TRAP
        traps &= traps - 1


@kernel
def count_in_row(looks: Outlooks, doom: Doom, marks: Span, width: int, marking: bool) -> int:
    total, lanes = 0, load(LANE_NUMBERS, 0)
    for column in range(0, width, LANES):
        first_visits = load_widened(marks, column, lanes) >> FIRST_VISIT_SHIFT & FIRST_VISIT_BITS
        first_visits = where(lanes < width - column, first_visits, NEVER)
        if as_bits(first_visits != NEVER):
            traps = judge(looks, doom, column, first_visits)
            total += count_ones(traps)
            if marking:
                mark_traps(marks, column, traps)
    return total


@kernel
def sweep_band(sweep: Sweep, looks: Outlooks, band: Band) -> int:
    arena, shape, route, obstacles, forest, doom, _, _ = sweep
    marking = wants_evidence(arena)
    up, right, down, left, right_below, left_above = looks
    total, passed = 0, in_row(obstacles, band.swept)[0]
    # One round more, ahead of the band, fills in the outlooks that its first row takes over.
    for row in range(band.top - 1, band.bottom):
        while passed < in_row(obstacles, row)[1]:
            pass_obstacle(obstacles, forest, passed, up, down)
            passed += 1
        right, right_below, left_above, left = right_below, right, left, left_above
        look_right(obstacles, forest, row + 1, right_below)
        look_left(obstacles, forest, row, left)
        if row >= band.top:
            looks = Outlooks(up, right, down, left, right_below, left_above)
            marks = subspan(route, row * shape.stride, shape.width + LANES)
            total += count_in_row(looks, doom, marks, shape.width, marking)
    return total


@kernel
def sweep_bands(sweep: Sweep, _: int) -> None:
    """Sweep whichever bands this thread draws the tickets for, so a slower thread takes fewer."""
    (width, height, _), bands, swept = sweep.shape, sweep.bands, 0
    looks = take_outlooks(sweep.arena, width)
    look_from_top(sweep.obstacles, sweep.forest, looks.up, looks.down)
    ticket = atomic_add(sweep.counters, TICKET, 1)
    while ticket < bands:
        band = Band(height * ticket // bands, height * (ticket + 1) // bands, swept)
        atomic_add(sweep.counters, TRAPS, sweep_band(sweep, looks, band))
        swept, ticket = band.bottom, atomic_add(sweep.counters, TICKET, 1)
