"""Sweep down the map in bands of rows, and count the candidates that trap the guard."""

from typing import Any, NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.bits import NEAR, WORD, bits_from, count_ones, lowest_one, ones_below
from fastaoc.jit.decorators import kernel
from fastaoc.jit.parallel import parallel_for
from fastaoc.jit.spans import Span, atomic_add, fill
from fastaoc.jit.vectors import Vector, as_bits, lanes_of, load, load_widened, lower_half
from fastaoc.puzzles.headings import DOWN, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.tuned.bumps import MARGIN, Obstacles, in_row
from fastaoc.puzzles.patrol.tuned.forest import Forest, start_of_doom
from fastaoc.puzzles.patrol.tuned.laps import ONE
from fastaoc.puzzles.patrol.tuned.outlooks import (
    Outlook,
    Outlooks,
    look_from_top,
    move_down,
    pass_obstacle,
)
from fastaoc.puzzles.patrol.tuned.route import Route, bit_of, marks_with, slab_of
from fastaoc.puzzles.patrol.tuned.traps import Around, Doom, Feeders, trapped

BANDS_PER_THREAD = 12
TICKET, TRAPS = range(2)  # the next band that no thread has drawn, and the count so far


class Sweep(NamedTuple):
    arena: Arena
    route: Route
    obstacles: Obstacles
    forest: Forest
    bands: int
    counters: Span  # by TICKET and TRAPS, shared by the threads


@kernel
def window(table: Span, at: int) -> Vector:
    """Load half a vector, since a whole one would be mostly cells that are no candidates."""
    return lower_half(load(table, at))


@kernel
def feeders_at(outlook: Outlook, at: int) -> Feeders:
    return Feeders(window(outlook.ahead, at), window(outlook.feeders, at))


@kernel
def has_passed(route: Route, row: int, column: int, heading: int, like: Span) -> Vector:
    """Tell where in a window the guard stood with that heading, in lanes like those of `like`."""
    marks = load_widened(marks_with(route, heading), slab_of(route.stride, row) + column, like)
    return lower_half(marks) & bit_of(row) != 0


@kernel
def judge(looks: Outlooks, doom: Doom, route: Route, row: int, column: int) -> int:
    up, right, down, left, right_below, left_above, _, _ = looks
    at = MARGIN + column
    around = Around(
        feeders_at(up, at), feeders_at(right, at), feeders_at(down, at), feeders_at(left, at)
    )
    reached = (
        window(right_below.ahead, at),  # stopped heading up, she stands below and goes right
        window(down.ahead, at - 1),
        window(left_above.ahead, at),
        window(up.ahead, at + 1),
    )
    passed = (
        has_passed(route, row, column, UP, up.ahead),
        has_passed(route, row, column, RIGHT, up.ahead),
        has_passed(route, row, column, DOWN, up.ahead),
        has_passed(route, row, column, LEFT, up.ahead),
    )
    return trapped(around, doom, reached, passed)


@kernel
def note_traps(route: Route, place: int, traps: int) -> None:
    while traps:
        route.traps[place + lowest_one(traps)] = 1
        traps &= traps - 1


@kernel
def find_candidates(route: Route, row: int, width: int, candidates: Span) -> None:
    """Set a bit for each column that the guard has visited in the row."""
    for word in range(width // WORD + 1):
        visited = load(route.visited, slab_of(route.stride, row) + word * WORD)
        candidates[word] = as_bits(visited & bit_of(row) != 0)
    candidates[width // WORD] &= ones_below(width % WORD)


@kernel
def seek(candidates: Span, column: int) -> int:
    """Return the first candidate's column from `column` on, but look no further than NEAR.

    It takes no vector instruction, which would have to queue behind those that judge.
    """
    return column + lowest_one(bits_from(candidates, column) | 1 << NEAR)


@kernel
def count_in_row(sweep: Sweep, looks: Outlooks, row: int, candidates: Span) -> int:
    route, doom = sweep.route, Doom(start_of_doom(sweep.forest), sweep.forest.stand_in)
    total, column, lanes = 0, seek(candidates, 0), lanes_of(looks.up.ahead) // 2
    while column < sweep.obstacles.shape.width:
        traps = judge(looks, doom, route, row, column) & bits_from(candidates, column)
        if len(route.traps):
            note_traps(route, row * route.stride + column, traps)
        total += count_ones(traps)
        column = seek(candidates, column + lanes)
    return total


@kernel
def sweep_band(
    sweep: Sweep, looks: Outlooks, candidates: Span, swept: int, band: range
) -> Outlooks:
    """Count the traps in a band of rows, and return the outlooks of its last row.

    `looks` are those of the row above `swept`.
    """
    _, route, obstacles, forest, _, counters = sweep
    # Rows that other threads have swept change only the columns' outlooks, so passing their
    # obstacles is enough. The two rows above the band are the exception: `move_down` needs them for
    # the outlooks along the rows.
    total, first = 0, max(swept, band.start - 2)
    for obstacle in range(in_row(obstacles, swept)[0], in_row(obstacles, first)[0]):
        pass_obstacle(obstacles, forest, obstacle, looks)
    for row in range(first, band.stop):
        find_candidates(route, max(row, 0), obstacles.shape.width, candidates)
        looks = move_down(obstacles, forest, row, looks)
        if row >= band.start:
            total += count_in_row(sweep, looks, row, candidates)
    atomic_add(counters, TRAPS, total)
    return looks


@kernel
def sweep_bands(sweep: Sweep, lane: Any) -> None:
    """Take bands from a shared counter and sweep them, so that a slower thread takes fewer."""
    arena, _, obstacles, forest, bands, counters = sweep
    width, height, _ = obstacles.shape
    looks = look_from_top(arena, obstacles, forest, lane)
    candidates = take(arena, np.int64, width // WORD + 3)  # a bit for each column of one row
    fill(candidates, 0)
    swept, ticket = -MARGIN, atomic_add(counters, TICKET, 1)
    while ticket < bands:
        band = range(height * ticket // bands, height * (ticket + 1) // bands)
        looks = sweep_band(sweep, looks, candidates, swept, band)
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
    row, column = divmod(route.start.place, route.stride)
    route.visited[slab_of(route.stride, row) + column] &= ~bit_of(row)  # her start is no candidate
    sweep = Sweep(arena, route, obstacles, forest, bands, counters)
    parallel_for(arena, sweep_in_narrowest_lanes, sweep, threads)
    return counters[TRAPS]
