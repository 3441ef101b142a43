"""The guard's walk, a straight at a time, on a map whose rows are packed into *slabs* of eight.

A byte of a slab is one column of those rows, with the top row in the lowest bit. So she goes along
a row a vector at a time, and along a column a byte at a time:

    row 0    . # . .
    row 1    . . . #
    row 2    . # . .
    walls    0 5 0 2

Her *marks* are four more tables like that, one for each heading, with a bit wherever she has stood.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, require_clean, take, wants_evidence
from fastaoc.jit.bits import WORD, count_ones, divide, highest_one, lowest_one
from fastaoc.jit.decorators import bulk_kernel, kernel, phase
from fastaoc.jit.spans import Span, Text, address_of, fill, span_at, subspan
from fastaoc.jit.vectors import Vector, as_bits, lane_numbers, load, repeated, store, where
from fastaoc.puzzles.headings import ARROWS, DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.puzzle import FENCE, SLAB
from fastaoc.puzzles.scan import EMPTY, Scan, block_at, step_of, tile_at

# Line ends have lower codes than an obstacle, and open cells have higher ones.
OBSTACLE = ord("#")
GUARDS = tuple(ARROWS.encode())
SOLID = 0xFF  # a wall in each row of a slab

ROW, COLUMN, HEADING, CELLS, FATE = range(5)
WALKING, LEAVES, LOOPS = range(3)


class Guard(NamedTuple):
    place: int
    heading: int


class Route(NamedTuple):
    start: Guard
    stride: int
    walls: Span  # the obstacles, the line ends, and the row below the map
    marks: Span
    visited: Span  # the marks of all headings, once her fate is known
    traps: Span  # if evidence is wanted, by place: 1 where an obstruction traps her
    # Her ROW, COLUMN and HEADING so far, and her FATE. Once that is known, also the number of CELLS
    # that she has visited.
    log: Span


@kernel
def find_guard(text: Text) -> Guard:
    """Find the one tile that is neither empty nor an obstacle.

    Stop the kernel if it is no guard.
    """
    start = 0
    while start + WORD < len(text) and not as_bits(load(text, start) > EMPTY):
        start += WORD
    place = start + lowest_one(as_bits(block_at(text, start) > EMPTY))
    for heading in range(HEADINGS):
        if tile_at(text, place) == GUARDS[heading]:
            return Guard(place, heading)
    require_clean(False)
    return Guard(0, 0)


@kernel
def slab_of(stride: int, row: int) -> int:
    """Return the index of the row's first column, in the walls or in one heading's marks."""
    return FENCE + row // SLAB * stride


@kernel
def bit_of(row: int) -> int:
    return 1 << row % SLAB


@kernel
def marks_with(route: Route, heading: int) -> Span:
    return subspan(route.marks, heading * len(route.walls), len(route.walls))


@kernel
def pack_rows(lab: Scan, place: int, rows: int, solid: Vector) -> Vector:
    """Pack a vector of each of so many rows, from the place on. Further rows are walls."""
    packed = solid & SOLID << rows
    for row in range(rows):
        tiles = block_at(lab.text, place + row * lab.shape.stride)
        packed = packed | where(tiles == OBSTACLE, solid & 1 << row, 0)
    return packed


@phase
def build_walls(lab: Scan, walls: Span) -> None:
    """Pack the map. A slab's last vector runs past its end, which the next slab overwrites."""
    (width, height, stride), solid = lab.shape, repeated(SOLID, walls)
    store(walls, 0, solid)
    for row in range(0, height + 1, SLAB):
        slab, rows = slab_of(stride, row), min(SLAB, height - row)
        for column in range(0, width, WORD):
            store(walls, slab + column, pack_rows(lab, row * stride + column, rows, solid))
        walls[slab + width] = walls[slab + stride - 1] = SOLID


@kernel
def start_route(arena: Arena, lab: Scan) -> Route:
    start, (_, height, stride) = find_guard(lab.text), lab.shape
    size = (slab_of(stride, height + SLAB) + 2 * WORD) & -WORD
    walls, marks = take(arena, np.uint8, size), take(arena, np.uint8, HEADINGS * size)
    traps = take(arena, np.uint8, height * stride if wants_evidence(arena) else 0)
    build_walls(lab, walls)
    fill(marks, 0)
    fill(traps, 0)
    log, row = take(arena, np.int64, FATE + 1), divide(start.place, stride)
    log[ROW], log[COLUMN] = row, start.place - row * stride
    log[HEADING], log[FATE] = start.heading, WALKING
    return Route(start, stride, walls, marks, take(arena, np.uint8, size), traps, log)


@kernel
def go_right(route: Route, row: int, column: int) -> int:
    """Mark her way up to the next wall, and return the column where she stops."""
    marks, slab, bit, free = marks_with(route, RIGHT), slab_of(route.stride, row), bit_of(row), WORD
    while free == WORD:
        walls, before = load(route.walls, slab + column), load(marks, slab + column)
        free = lowest_one(as_bits(walls & bit != 0))
        store(marks, slab + column, where(lane_numbers(walls) < free, before | bit, before))
        column += free
    return column - 1


@kernel
def go_left(route: Route, row: int, column: int) -> int:
    marks, slab, bit, blocked = marks_with(route, LEFT), slab_of(route.stride, row), bit_of(row), 0
    while blocked == 0:
        first = slab + column + 1 - WORD  # of the vector that ends where she stands
        walls, before = load(route.walls, first), load(marks, first)
        blocked = highest_one(as_bits(walls & bit != 0)) + 1
        store(marks, first, where(lane_numbers(walls) < blocked, before, before | bit))
        column -= WORD - blocked
    return column + 1


@kernel
def go_down(route: Route, row: int, column: int) -> int:
    """Mark her way down to the next wall, and return the row where she stops."""
    marks, at = marks_with(route, DOWN), slab_of(route.stride, row) + column
    top, ahead = row & -SLAB, -bit_of(row)
    while not route.walls[at] & ahead:
        marks[at] |= ahead
        at, top, ahead = at + route.stride, top + SLAB, SOLID
    wall = lowest_one(route.walls[at] & ahead)
    marks[at] |= ahead & (1 << wall) - 1
    return top + wall - 1


@kernel
def go_up(route: Route, row: int, column: int) -> int:
    marks, at = marks_with(route, UP), slab_of(route.stride, row) + column
    top, ahead = row & -SLAB, 2 * bit_of(row) - 1
    while top and not route.walls[at] & ahead:
        marks[at] |= ahead
        at, top, ahead = at - route.stride, top - SLAB, SOLID
    blocked = highest_one(route.walls[at] & ahead) + 1
    marks[at] |= ahead & -1 << blocked
    return top + blocked


@kernel
def go_straight(route: Route, row: int, column: int, heading: int) -> tuple[int, int]:
    if heading == UP:
        return go_up(route, row, column), column
    if heading == RIGHT:
        return row, go_right(route, row, column)
    if heading == DOWN:
        return go_down(route, row, column), column
    return row, go_left(route, row, column)


@kernel
def as_words(table: Span) -> Span:
    return span_at(address_of(table, 0), np.int64, len(table) // 8)


@bulk_kernel
def count_visited(route: Route) -> int:
    """Fill in `visited`, and count its cells."""
    marks, visited, cells = as_words(route.marks), as_words(route.visited), 0
    for at in range(len(visited)):
        word = 0
        for heading in range(HEADINGS):
            word |= marks[heading * len(visited) + at]
        visited[at], cells = word, cells + count_ones(word)
    return cells


@phase
def walk(lab: Scan, route: Route, straights: int) -> None:
    """Mark her route, or pause after so many straights. A heading repeated in a cell is a loop."""
    log, stride = route.log, route.stride
    row, column, heading, fate = log[ROW], log[COLUMN], log[HEADING], log[FATE]
    while fate == WALKING and straights > 0:
        row, column = go_straight(route, row, column, heading)
        straights -= 1
        if tile_at(lab.text, row * stride + column + step_of(stride, heading)) != OBSTACLE:
            fate = LEAVES
        else:
            heading = (heading + 1) % HEADINGS
            marks = marks_with(route, heading)[slab_of(stride, row) + column]
            fate = LOOPS if marks & bit_of(row) else WALKING
    if fate != log[FATE]:
        log[CELLS] = count_visited(route)
    log[ROW], log[COLUMN], log[HEADING], log[FATE] = row, column, heading, fate
