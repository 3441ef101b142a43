"""Sweep down the map in bands of rows, and count the candidates that trap the guard."""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.bits import count_ones, lowest_one
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, skip_copies, subspan, take_ticket
from fastaoc.jit.vectors import Vector, as_bits, load, load_widened, where
from fastaoc.puzzles.headings import DOWN, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.marks import FIRST_VISIT_BITS, FIRST_VISIT_SHIFT, NEVER, TRAP
from fastaoc.puzzles.patrol.tuned.bumps import MARGIN, in_row
from fastaoc.puzzles.patrol.tuned.forest import ON_CYCLE
from fastaoc.puzzles.patrol.tuned.outlooks import (
    LANES,
    Outlook,
    look_from_top,
    look_left,
    look_right,
    outlook_after,
    pass_obstacle,
)
from fastaoc.puzzles.patrol.tuned.survey import Survey
from fastaoc.puzzles.patrol.tuned.traps import Around, Doom, feeders_of, trapped
from fastaoc.runtime.protocol import TICKET, WANTS_EVIDENCE

LANE_NUMBERS = np.arange(LANES, dtype=np.uint32)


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


@kernel
def outlooks_after(previous: Span, width: int) -> Outlooks:
    up = outlook_after(previous, width)
    right = outlook_after(up.feeders, width)
    down = outlook_after(right.feeders, width)
    left = outlook_after(down.feeders, width)
    right_below = outlook_after(left.feeders, width)
    return Outlooks(up, right, down, left, right_below, outlook_after(right_below.feeders, width))


@kernel
def behind_threads(survey: Survey, threads: int) -> Span:
    """Each thread has outlooks of its own."""
    first = outlooks_after(survey.forest.stand_in, survey.shape.width)
    return skip_copies(survey.forest.stand_in, first.left_above.feeders, threads)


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
def sweep_band(survey: Survey, doom: Doom, looks: Outlooks, band: Band, marking: bool) -> int:
    shape, route, obstacles, forest = survey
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
def count_traps(slots: Span, survey: Survey, first_doomed: int, thread: int, bands: int) -> int:
    """Sweep whichever bands this thread draws the tickets for."""
    height, marking = survey.shape.height, slots[WANTS_EVIDENCE] != 0
    looks = outlooks_after(behind_threads(survey, thread), survey.shape.width)
    look_from_top(survey.obstacles, survey.forest, looks.up, looks.down)
    doom, total, swept = Doom(first_doomed, survey.forest.stand_in), 0, 0
    ticket = take_ticket(slots, TICKET)
    while ticket < bands:
        band = Band(height * ticket // bands, height * (ticket + 1) // bands, swept)
        total += sweep_band(survey, doom, looks, band, marking)
        swept, ticket = band.bottom, take_ticket(slots, TICKET)
    return total
