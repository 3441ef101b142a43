"""The kernels of the generator, which lay a long route and then draw the map around it.

Each straight ends at a new obstacle, put on a cell that the guard has not crossed, so she never
repeats a turn. She is kept within a window, which moves over a larger map like a lawn mower.

A cell of the plan has a bit for each heading with which she has stepped onto it. She never does so
twice, so those bits are all that it takes to undo a straight.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.builtins import call_back
from fastaoc.jit.decorators import bulk_kernel, kernel
from fastaoc.jit.spans import Span, fill, span_at, subspan
from fastaoc.puzzles.headings import HEADINGS, UP
from fastaoc.puzzles.scan import EMPTY, LF, step_of

COVERED = 0.3
TRIES = 12  # to find a good end for one straight
FEWEST_TRIES_LEFT = 2000

UNUSED, OBSTACLE, START = 0, 1 << HEADINGS, 2 << HEADINGS
OBSTACLE_TILE, GUARD_TILE = b"#^"


class Plan(NamedTuple):
    """The map while the route is laid. A frame of obstacles ends every view at its edge."""

    cells: Span
    size: int
    side: int  # of the window
    dice: int  # a callback to `Dice.fraction`


class Guard(NamedTuple):
    place: int
    heading: int
    crossed: int  # how many cells
    straights: int  # how many she has walked


@kernel
def start_of(size: int, row: int) -> int:
    return (row + 1) * (size + 1) + 1


@kernel
def roll(plan: Plan, low: int, high: int) -> int:
    """Draw the number that `Dice.roll` would."""
    return low + int(max(call_back(plan.dice), 0.0) * (high - low + 1))


@kernel
def room(plan: Plan, guard: Guard, top: int, left: int, side: int) -> int:
    """Count the cells between the guard and the side of a square that she faces."""
    row, column = divmod(guard.place - start_of(plan.size, 0), plan.size + 1)
    return (row - top, left + side - 1 - column, top + side - 1 - row, column - left)[guard.heading]


@kernel
def window(plan: Plan, guard: Guard) -> tuple[int, int]:
    """Return the top and left of where the guard should be, by how much she has covered."""
    size, side = plan.size, plan.side
    lanes = -(-size // side)
    progress = min(guard.crossed / (COVERED * size * size), 0.999999) * lanes
    lane, along = int(progress), progress - int(progress)
    middle = int((1 - along if lane % 2 else along) * size)
    return lane * (size - side) // max(1, lanes - 1), min(max(middle - side // 2, 0), size - side)


@kernel
def view(plan: Plan, place: int, step: int, reach: int) -> int:
    """Count the cells ahead, up to the first obstacle."""
    count = 0
    while count < reach and plan.cells[place + (count + 1) * step] != OBSTACLE:
        count += 1
    return count


@kernel
def can_go_on(plan: Plan, place: int, step: int) -> bool:
    """Return whether a later straight could end within six cells."""
    ahead = view(plan, place, step, 6)
    while ahead > 1 and plan.cells[place + ahead * step] != UNUSED:
        ahead -= 1
    return ahead > 1


@kernel
def walk(plan: Plan, guard: Guard, steps: int) -> Guard:
    """Cross so many cells, and turn."""
    place, heading, crossed, straights = guard
    for _ in range(steps):
        place += step_of(plan.size + 1, heading)
        crossed += plan.cells[place] == UNUSED
        plan.cells[place] |= 1 << heading
    return Guard(place, (heading + 1) % HEADINGS, crossed, straights + 1)


@kernel
def take_back(plan: Plan, guard: Guard) -> Guard:
    place, heading, crossed = guard.place, (guard.heading - 1) % HEADINGS, guard.crossed
    step = step_of(plan.size + 1, heading)
    plan.cells[place + step] = UNUSED
    while plan.cells[place] & 1 << heading:
        plan.cells[place] ^= 1 << heading
        crossed -= plan.cells[place] == UNUSED
        place -= step
    return Guard(place, heading, crossed, guard.straights - 1)


@kernel
def put_obstacle(plan: Plan, guard: Guard) -> int:
    """Try to put an obstacle ahead that is no dead end. Returns the steps to it, or 0."""
    reach = plan.size
    if plan.size > plan.side:
        top, left = window(plan, guard)
        reach = max(room(plan, guard, top, left, plan.side), 4)
    step = step_of(plan.size + 1, guard.heading)
    turned = step_of(plan.size + 1, (guard.heading + 1) % HEADINGS)
    free = view(plan, guard.place, step, reach)
    for _ in range(TRIES if free > 1 else 0):
        steps = roll(plan, 1, free - 1)
        end = guard.place + steps * step
        if plan.cells[end + step] == UNUSED and can_go_on(plan, end, turned):
            plan.cells[end + step] = OBSTACLE
            return steps
    return 0


@kernel
def can_leave(plan: Plan, guard: Guard) -> bool:
    to_the_edge = room(plan, guard, 0, 0, plan.size)
    step = step_of(plan.size + 1, guard.heading)
    return view(plan, guard.place, step, to_the_edge) == to_the_edge


@kernel
def begin(plan: Plan) -> Guard:
    """Frame the plan, and put the guard near the middle of the first window."""
    fill(plan.cells, OBSTACLE)
    for row in range(plan.size):
        fill(subspan(plan.cells, start_of(plan.size, row), plan.size), UNUSED)
    low, high = plan.side // 3, plan.side * 2 // 3
    place = start_of(plan.size, roll(plan, low, high)) + roll(plan, low, high)
    plan.cells[place] = START
    return Guard(place, UP, 1, 0)


@kernel
def lay_route(cells: int, size: int, side: int, dice: int) -> int:
    """Lay straights until the route is long enough and can leave the map. Returns 0.

    When the guard is stuck, undo some: the longer she has made no progress, the more.
    """
    plan = Plan(span_at(cells, np.uint8, start_of(size, size + 1)), size, side, dice)
    guard, longest, setbacks = begin(plan), 0, 0
    wanted, tries_left = COVERED * (size * size), FEWEST_TRIES_LEFT + size * size // 10
    while (guard.crossed < wanted and tries_left > 0) or not can_leave(plan, guard):
        tries_left -= 1
        steps = put_obstacle(plan, guard) if tries_left > 0 else 0
        if steps:
            guard = walk(plan, guard, steps)
            continue
        setbacks = 1 if guard.straights > longest else setbacks + 1
        longest = max(longest, guard.straights)
        for _ in range(min(roll(plan, 1, setbacks), guard.straights)):
            guard = take_back(plan, guard)
    walk(plan, guard, room(plan, guard, 0, 0, size))
    return 0


@bulk_kernel
def draw_row(cells: Span, scattered: Span) -> None:
    for column in range(len(cells)):
        cell = cells[column]
        tile = scattered[column] if cell == UNUSED else OBSTACLE_TILE if cell == OBSTACLE else EMPTY
        cells[column] = GUARD_TILE if cell & START else tile


@kernel
def draw_map(cells: int, size: int, scattered: int) -> int:
    """Turn the plan into text, with the `scattered` tiles off the route. Returns its offset."""
    plan = span_at(cells, np.uint8, start_of(size, size))
    tiles = span_at(scattered, np.uint8, size * size)
    for row in range(size):
        draw_row(subspan(plan, start_of(size, row), size), subspan(tiles, row * size, size))
        plan[start_of(size, row) + size] = LF
    return start_of(size, 0)
