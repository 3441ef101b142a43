"""The guard's walk, a straight at a time. It leaves a bitmask of her headings in each cell.

In that table of marks, obstacles and line ends are marked WALL, so one load tells whether she can
go on. Along a row, that load is a whole vector:

    marks     0 0 1 0 W 0 0     she comes from the left, and crosses her own way up
    becomes   2 2 3 2 W 0 0
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, require_clean, take
from fastaoc.jit.bits import WORD, count_ones, highest_one, lowest_one
from fastaoc.jit.decorators import kernel, phase
from fastaoc.jit.spans import Span, Text, subspan
from fastaoc.jit.vectors import as_bits, lane_numbers, load, repeated, store, where
from fastaoc.puzzles.headings import ARROWS, HEADINGS, LEFT, RIGHT
from fastaoc.puzzles.patrol.puzzle import HEADING_BITS, WALL
from fastaoc.puzzles.scan import EMPTY, Scan, block_at, is_inside, step_of, tile_at

# Line ends have lower codes than an obstacle, and open cells have higher ones.
OBSTACLE = ord("#")
GUARDS = tuple(ARROWS.encode())

BURST = 4  # steps along a column for which one look at the edge is enough

PLACE, HEADING, FIRST, LAST, CELLS, FATE = range(6)
WALKING, LEAVES, LOOPS = range(3)


class Guard(NamedTuple):
    place: int
    heading: int


class Route(NamedTuple):
    start: Guard
    marks: Span  # a byte for each place (see `puzzle`), and then walls for vector loads
    fenced: Span  # the same, with a vector of walls before it
    # Her PLACE and HEADING so far, the FIRST and LAST of her places in reading order, and her FATE.
    # Once that is known, also the number of CELLS that she has visited.
    log: Span


@kernel
def find_guard(text: Text) -> Guard:
    """Find the one tile that is neither empty nor an obstacle.

    Stop the kernel if it is no guard.
    """
    for start in range(0, len(text), WORD):
        strangers = as_bits(block_at(text, start) > EMPTY)
        if strangers:
            place = start + lowest_one(strangers)
            for heading in range(HEADINGS):
                if text[place] == GUARDS[heading]:
                    return Guard(place, heading)
    require_clean(False)
    return Guard(0, 0)


@kernel
def start_route(arena: Arena, lab: Scan) -> Route:
    start, size = find_guard(lab.text), len(lab.text)
    fenced, log = take(arena, np.uint8, size + 3 * WORD), take(arena, np.int64, FATE + 1)
    marks, walls = subspan(fenced, WORD, size + 2 * WORD), repeated(WALL, fenced)
    store(fenced, 0, walls)
    for first in range(0, size, WORD):
        store(marks, first, where(block_at(lab.text, first) > OBSTACLE, 0, walls))
    store(marks, size, walls)
    store(marks, size + WORD, walls)
    log[PLACE], log[HEADING], log[FATE] = start.place, start.heading, WALKING
    log[FIRST] = log[LAST] = start.place
    return Route(start, marks, fenced, log)


@kernel
def go_right(route: Route, place: int) -> int:
    free = WORD
    while free == WORD:
        ahead = load(route.marks, place + 1)
        free = lowest_one(as_bits(ahead >= WALL))
        store(route.marks, place + 1, where(lane_numbers(ahead) < free, ahead | 1 << RIGHT, ahead))
        place += free
    return place


@kernel
def go_left(route: Route, place: int) -> int:
    blocked = 0
    while blocked == 0:
        ahead = load(route.fenced, place)  # the vector that ends just before her
        blocked = highest_one(as_bits(ahead >= WALL)) + 1
        store(route.fenced, place, where(lane_numbers(ahead) < blocked, ahead, ahead | 1 << LEFT))
        place -= WORD - blocked
    return place


@kernel
def go_along_column(marks: Span, place: int, step: int, heading: int) -> int:
    while is_inside(marks, place + BURST * step):
        for _ in range(BURST):
            if marks[place + step] >= WALL:
                return place
            place += step
            marks[place] |= 1 << heading
    while is_inside(marks, place + step) and marks[place + step] < WALL:
        place += step
        marks[place] |= 1 << heading
    return place


@kernel
def go_straight(route: Route, place: int, step: int, heading: int) -> int:
    """Mark her way from the place up to the next wall. Returns where she stops."""
    route.marks[place] |= 1 << heading
    if heading & 1 == 0:
        return go_along_column(route.marks, place, step, heading)
    return go_right(route, place) if heading == RIGHT else go_left(route, place)


@kernel
def count_visited(route: Route) -> int:
    cells = 0
    for first in range(route.log[FIRST] & -WORD, route.log[LAST] + 1, WORD):
        cells += count_ones(as_bits(load(route.marks, first) & HEADING_BITS != 0))
    return cells


@phase
def walk(lab: Scan, route: Route, straights: int) -> None:
    """Mark her route, or pause after so many straights. A heading repeated in a cell is a loop."""
    log = route.log
    place, heading, fate = log[PLACE], log[HEADING], log[FATE]
    while fate == WALKING and straights > 0:
        step = step_of(lab.shape.stride, heading)
        place = go_straight(route, place, step, heading)
        log[FIRST], log[LAST] = min(log[FIRST], place), max(log[LAST], place)
        straights -= 1
        if tile_at(lab.text, place + step) != OBSTACLE:
            fate = LEAVES
        else:
            heading = (heading + 1) % HEADINGS
            fate = LOOPS if route.marks[place] & (1 << heading) else WALKING
    if fate != log[FATE]:
        log[CELLS] = count_visited(route)
    log[PLACE], log[HEADING], log[FATE] = place, heading, fate
