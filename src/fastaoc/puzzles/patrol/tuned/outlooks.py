"""What lies ahead of each cell in a row, kept up to date as a sweep moves down the map.

A cell's *outlook* in one heading is the number of the bump ahead, and how many feeders the cell
has. Both change only at an obstacle, or beside one, where a child's straight begins.

Down a column, that is one update for each obstacle. Along a row, the changes are written first and
then added up. Lanes wrap around, so a change may be negative:

    row above    . # . . # . . .      the up bumps here weigh 3 and 5
    row          . . . . . . # .
    changes      0 3 0 0 5 0 -8 0
    feeders      0 3 3 3 8 8 0 0      heading right
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, fill
from fastaoc.jit.vectors import last_lane, load, repeated, running_total, store
from fastaoc.puzzles.headings import DOWN, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.tuned.bumps import MARGIN, Obstacles, bump, in_row, post
from fastaoc.puzzles.patrol.tuned.forest import Forest

LANES = 16


class Outlook(NamedTuple):
    """By column, with the margin."""

    ahead: Span
    feeders: Span


@kernel
def take_outlook(arena: Arena, width: int) -> Outlook:
    length = (width + 2 * MARGIN + LANES - 1) // LANES * LANES + LANES
    return Outlook(take(arena, np.uint32, length), take(arena, np.uint32, length))


@kernel
def clear(outlook: Outlook) -> None:
    fill(outlook.ahead, 0)
    fill(outlook.feeders, 0)


@kernel
def look_from_top(obstacles: Obstacles, forest: Forest, up: Outlook, down: Outlook) -> None:
    clear(up)  # so that lanes beyond the map hold real numbers too
    clear(down)
    for column in range(len(obstacles.tops)):
        way_out = bump(post(obstacles, column - MARGIN), UP)
        up.ahead[column], up.feeders[column] = forest.number[way_out], forest.feeders[way_out]
        down.ahead[column] = forest.number[bump(obstacles.tops[column], DOWN)]


@kernel
def pass_obstacle(
    obstacles: Obstacles, forest: Forest, obstacle: int, up: Outlook, down: Outlook
) -> None:
    """Bring the columns' outlooks down past one obstacle."""
    column = obstacles.columns[obstacle]
    up.ahead[column] = forest.number[bump(obstacle, UP)]
    up.feeders[column] = forest.feeders[bump(obstacle, UP)]
    up.feeders[column + 1] -= forest.weight[bump(obstacle, LEFT)]
    down.ahead[column] = forest.number[bump(obstacles.below[obstacle], DOWN)]
    down.feeders[column] = 0
    down.feeders[column - 1] += forest.weight[bump(obstacle, RIGHT)]


@kernel
def add_up(changes: Outlook) -> None:
    """Turn the changes from column to column into the values themselves."""
    ahead = feeders = repeated(0, np.uint32)
    for column in range(0, len(changes.ahead) - LANES, LANES):
        ahead = running_total(load(changes.ahead, column)) + last_lane(ahead)
        feeders = running_total(load(changes.feeders, column)) + last_lane(feeders)
        store(changes.ahead, column, ahead)
        store(changes.feeders, column, feeders)


@kernel
def look_right(obstacles: Obstacles, forest: Forest, row: int, right: Outlook) -> None:
    clear(right)
    first, end = in_row(obstacles, row)
    beyond = forest.number[bump(post(obstacles, row), RIGHT)]
    for obstacle in range(end - 1, first - 1, -1):
        column, here = obstacles.columns[obstacle], bump(obstacle, RIGHT)
        right.ahead[column] = beyond - forest.number[here]
        right.feeders[column] = -forest.feeders[here]
        beyond = forest.number[here]
    right.ahead[0] = beyond
    for above in range(in_row(obstacles, row - 1)[0], first):
        right.feeders[obstacles.columns[above]] += forest.weight[bump(above, UP)]
    add_up(right)


@kernel
def look_left(obstacles: Obstacles, forest: Forest, row: int, left: Outlook) -> None:
    clear(left)
    first, end = in_row(obstacles, row)
    way_out = bump(post(obstacles, row), LEFT)
    left.ahead[0], left.feeders[0] = forest.number[way_out], forest.feeders[way_out]
    beyond = forest.number[way_out]
    for obstacle in range(first, end):
        column, here = obstacles.columns[obstacle], bump(obstacle, LEFT)
        left.ahead[column] = forest.number[here] - beyond
        left.feeders[column] = forest.feeders[here]
        beyond = forest.number[here]
    for below in range(end, in_row(obstacles, row + 1)[1]):
        left.feeders[obstacles.columns[below]] -= forest.weight[bump(below, DOWN)]
    add_up(left)
