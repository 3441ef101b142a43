"""What lies ahead of each cell in a row, kept up to date as a sweep moves down the map.

A cell's *outlook* in one heading is the number of the bump ahead, and the total weight of the
cell's feeders. Both change only at an obstacle, or beside one, where a child's straight begins.

Down a column, that is one update for each obstacle. Along a row, the changes are written first and
then added up. Lanes wrap around, so a change may be negative:

    row above    . # . . # . . .      the up bumps here weigh 2 and 6
    row          . . . . . . # .
    changes      0 2 0 0 6 0 -8 0
    feeders      0 2 2 2 8 8 0 0      heading right
"""

from typing import Any, NamedTuple

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, fill
from fastaoc.jit.vectors import (
    lanes_of,
    last_in_quarters,
    load,
    quarters,
    repeated,
    running_total_in_quarters,
    store,
)
from fastaoc.puzzles.headings import DOWN, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.tuned.bumps import MARGIN, Obstacles, bump, in_row, post
from fastaoc.puzzles.patrol.tuned.forest import Forest, weight_of

# The four tables of changes are interleaved, so that one vector has a quarter from each.
RIGHT_AHEAD, RIGHT_FEEDERS, LEFT_AHEAD, LEFT_FEEDERS = range(4)


class Outlook(NamedTuple):
    """The bump ahead and the feeders' weight in one heading, by column, with the margin."""

    ahead: Span
    feeders: Span


class Outlooks(NamedTuple):
    """The outlooks of one row, and of the two straights that the guard can turn into beside it."""

    up: Outlook
    right: Outlook
    down: Outlook
    left: Outlook
    right_below: Outlook
    left_above: Outlook
    changes: Span  # those for the next row that are known so far
    later_changes: Span  # all zero


@kernel
def take_outlook(arena: Arena, width: int, lane: Any) -> Outlook:
    length = width + 2 * MARGIN + lanes_of(take(arena, lane, 0))
    outlook = Outlook(take(arena, lane, length), take(arena, lane, length))
    fill(outlook.ahead, 0)
    fill(outlook.feeders, 0)
    return outlook


@kernel
def take_changes(arena: Arena, width: int, lane: Any) -> Span:
    """Take the tables of changes from column to column."""
    lanes = lanes_of(take(arena, lane, 0))
    changes = take(arena, lane, (4 * (width + 2 * MARGIN) + lanes - 1) & -lanes)
    fill(changes, 0)
    return changes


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
    changes = take_changes(arena, width, lane), take_changes(arena, width, lane)
    return Outlooks(up, right, down, left, right_below, left_above, *changes)


@kernel
def change_at(changes: Span, table: int, column: int) -> int:
    quarter = lanes_of(changes) // 4
    return column + 3 * (column & -quarter) + table * quarter


@kernel
def pass_obstacle(obstacles: Obstacles, forest: Forest, obstacle: int, looks: Outlooks) -> None:
    """Bring the columns' outlooks down past one obstacle."""
    column, up, down = obstacles.columns[obstacle], looks.up, looks.down
    down.ahead[column] = forest.number[bump(obstacles, obstacles.below[obstacle], DOWN)]
    down.feeders[column] = 0
    down.feeders[column - 1] += weight_of(forest, bump(obstacles, obstacle, RIGHT), RIGHT)
    up.ahead[column] = forest.number[bump(obstacles, obstacle, UP)]
    up.feeders[column] = forest.feeders[bump(obstacles, obstacle, UP)]
    up.feeders[column + 1] -= weight_of(forest, bump(obstacles, obstacle, LEFT), LEFT)


@kernel
def note_row(obstacles: Obstacles, forest: Forest, row: int, early: Span, late: Span) -> None:
    """Write the changes that a row's obstacles cause.

    The `early` ones are added up for the row above, and the `late` ones for this row.
    """
    last, right, left = 0, 0, forest.number[bump(obstacles, post(obstacles, row), LEFT)]
    for obstacle in range(*in_row(obstacles, row)):
        column = obstacles.columns[obstacle]
        from_left, from_right = bump(obstacles, obstacle, RIGHT), bump(obstacles, obstacle, LEFT)
        up, down = bump(obstacles, obstacle, UP), bump(obstacles, obstacle, DOWN)
        number = forest.number[from_left]
        early[change_at(early, RIGHT_AHEAD, last)], right, last = number - right, number, column
        early[change_at(early, RIGHT_FEEDERS, column)] -= forest.feeders[from_left]
        early[change_at(early, LEFT_FEEDERS, column)] -= weight_of(forest, down, DOWN)
        number = forest.number[from_right]
        late[change_at(late, LEFT_AHEAD, column)], left = number - left, number
        late[change_at(late, RIGHT_FEEDERS, column)] = weight_of(forest, up, UP)
        late[change_at(late, LEFT_FEEDERS, column)] = forest.feeders[from_right]
    right_post = bump(obstacles, post(obstacles, row), RIGHT)
    early[change_at(early, RIGHT_AHEAD, last)] = forest.number[right_post] - right


@kernel
def add_up(changes: Span, right: Outlook, left: Outlook) -> None:
    """Use up the changes, and write their running totals."""
    so_far = repeated(0, changes)
    for first in range(0, len(changes), lanes_of(changes)):
        totals = running_total_in_quarters(load(changes, first))
        store(changes, first, 0)
        values, column = quarters(totals + so_far), first >> 2
        store(right.ahead, column, values[RIGHT_AHEAD])
        store(right.feeders, column, values[RIGHT_FEEDERS])
        store(left.ahead, column, values[LEFT_AHEAD])
        store(left.feeders, column, values[LEFT_FEEDERS])
        so_far = so_far + last_in_quarters(totals)


@kernel
def move_down(obstacles: Obstacles, forest: Forest, row: int, above: Outlooks) -> Outlooks:
    """Work out a row's outlooks from those of the row above, reusing its tables."""
    right, left_above = above.right_below, above.left  # the row above has worked these out
    right_below, left = above.right, above.left_above  # to be overwritten
    changes, later = above.changes, above.later_changes
    left_post = bump(obstacles, post(obstacles, row), LEFT)
    changes[change_at(changes, LEFT_AHEAD, 0)] = forest.number[left_post]
    changes[change_at(changes, LEFT_FEEDERS, 0)] = forest.feeders[left_post]
    note_row(obstacles, forest, row + 1, changes, later)
    for obstacle in range(*in_row(obstacles, row)):
        pass_obstacle(obstacles, forest, obstacle, above)
    add_up(changes, right_below, left)
    return Outlooks(above.up, right, above.down, left, right_below, left_above, later, changes)
