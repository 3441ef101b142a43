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

from typing import Any, NamedTuple

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, fill
from fastaoc.jit.vectors import Vector, last_lane, load, repeated, running_total, store
from fastaoc.puzzles.headings import DOWN, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.tuned.bumps import MARGIN, Obstacles, bump, in_row, post
from fastaoc.puzzles.patrol.tuned.forest import Forest, weight_of

LANES = 16


class Outlook(NamedTuple):
    """By column, with the margin."""

    ahead: Span
    feeders: Span


class Outlooks(NamedTuple):
    """Those of one row, and of the two straights that the guard can be turned into beside it."""

    up: Outlook
    right: Outlook
    down: Outlook
    left: Outlook
    right_below: Outlook
    left_above: Outlook


class Changes(NamedTuple):
    """From column to column. They are all zero between one row and the next."""

    right_below: Outlook
    left: Outlook


@kernel
def take_outlook(arena: Arena, width: int, lane: Any) -> Outlook:
    length = (width + 2 * MARGIN + LANES - 1) // LANES * LANES + LANES
    outlook = Outlook(take(arena, lane, length), take(arena, lane, length))
    fill(outlook.ahead, 0)
    fill(outlook.feeders, 0)
    return outlook


@kernel
def look_from_top(arena: Arena, obstacles: Obstacles, forest: Forest, lane: Any) -> Outlooks:
    width = obstacles.shape.width
    up, down = take_outlook(arena, width, lane), take_outlook(arena, width, lane)
    for column in range(len(obstacles.tops)):
        top_post = bump(obstacles, post(obstacles, column - MARGIN), UP)
        up.ahead[column], up.feeders[column] = forest.number[top_post], forest.feeders[top_post]
        down.ahead[column] = forest.number[bump(obstacles, obstacles.tops[column], DOWN)]
    right, right_below = take_outlook(arena, width, lane), take_outlook(arena, width, lane)
    left, left_above = take_outlook(arena, width, lane), take_outlook(arena, width, lane)
    return Outlooks(up, right, down, left, right_below, left_above)


@kernel
def pass_obstacle(obstacles: Obstacles, forest: Forest, obstacle: int, looks: Outlooks) -> None:
    """Bring the columns' outlooks down past one obstacle."""
    column, up, down = obstacles.columns[obstacle], looks.up, looks.down
    up.ahead[column] = forest.number[bump(obstacles, obstacle, UP)]
    up.feeders[column] = forest.feeders[bump(obstacles, obstacle, UP)]
    up.feeders[column + 1] -= weight_of(forest, bump(obstacles, obstacle, LEFT), LEFT)
    down.ahead[column] = forest.number[bump(obstacles, obstacles.below[obstacle], DOWN)]
    down.feeders[column] = 0
    down.feeders[column - 1] += weight_of(forest, bump(obstacles, obstacle, RIGHT), RIGHT)


@kernel
def note_row(
    obstacles: Obstacles, forest: Forest, row: int, looks: Outlooks, changes: Changes
) -> None:
    """All that the row's own obstacles change."""
    right_below, left = changes
    first, end = in_row(obstacles, row)
    left_post = bump(obstacles, post(obstacles, row), LEFT)
    beyond = left.ahead[0] = forest.number[left_post]
    left.feeders[0] = forest.feeders[left_post]
    for obstacle in range(first, end):
        column, here = obstacles.columns[obstacle], bump(obstacles, obstacle, LEFT)
        left.ahead[column], beyond = forest.number[here] - beyond, forest.number[here]
        left.feeders[column] = forest.feeders[here]
        right_below.feeders[column] = weight_of(forest, bump(obstacles, obstacle, UP), UP)
        pass_obstacle(obstacles, forest, obstacle, looks)


@kernel
def note_row_below(obstacles: Obstacles, forest: Forest, row: int, changes: Changes) -> None:
    right_below, left = changes
    first, end = in_row(obstacles, row + 1)
    beyond = forest.number[bump(obstacles, post(obstacles, row + 1), RIGHT)]
    for obstacle in range(end - 1, first - 1, -1):
        column, here = obstacles.columns[obstacle], bump(obstacles, obstacle, RIGHT)
        right_below.ahead[column], beyond = beyond - forest.number[here], forest.number[here]
        right_below.feeders[column] -= forest.feeders[here]
        left.feeders[column] -= weight_of(forest, bump(obstacles, obstacle, DOWN), DOWN)
    right_below.ahead[0] = beyond


@kernel
def add_up(changes: Span, values: Span, column: int, so_far: Vector) -> Vector:
    """Use up one vector of changes. `so_far` is the value before it, in every lane."""
    totals = running_total(load(changes, column))
    store(changes, column, 0)
    store(values, column, totals + so_far)
    return last_lane(totals) + so_far


@kernel
def move_down(
    obstacles: Obstacles, forest: Forest, row: int, above: Outlooks, changes: Changes
) -> Outlooks:
    """The row's outlooks, from those of the row above. The tables that are done with are reused."""
    up, down = above.up, above.down
    right, left_above = above.right_below, above.left  # the row above has worked these out
    below, left = above.right, above.left_above  # to be overwritten
    note_row(obstacles, forest, row, above, changes)
    note_row_below(obstacles, forest, row, changes)
    right_ahead = right_feeders = left_ahead = left_feeders = repeated(0, up.ahead)
    for column in range(0, len(up.ahead) - LANES, LANES):
        right_ahead = add_up(changes.right_below.ahead, below.ahead, column, right_ahead)
        right_feeders = add_up(changes.right_below.feeders, below.feeders, column, right_feeders)
        left_ahead = add_up(changes.left.ahead, left.ahead, column, left_ahead)
        left_feeders = add_up(changes.left.feeders, left.feeders, column, left_feeders)
    return Outlooks(up, right, down, left, below, left_above)
