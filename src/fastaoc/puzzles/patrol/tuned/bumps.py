"""Bumps, and where each one leads.

A *bump* is an obstacle and a heading: the guard stands before it, about to turn right. Each bump
leads to exactly one other:

    . # . . .      She bumps into the upper obstacle heading up,
    . +-----+ #    and so next into the right one, heading right.
    . | . . |

Beyond both ends of each row and column stands an imaginary obstacle, a *post*. A bump into a post
is the way out.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.bits import WORD, choose, count_ones, divide, ones_below
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.scan import Scan, Shape, list_places

# Tables by row or by column also cover the lines just outside the map, so line i is at MARGIN + i.
MARGIN = 1


class Obstacles(NamedTuple):
    """The obstacles in reading order. Posts are numbered behind them."""

    total: int
    bitmap: Span
    before: Span  # by word of the bitmap: how many obstacles come earlier
    places: Span
    columns: Span  # with the margin added
    below: Span  # the next obstacle or post down the same column
    row_starts: Span  # by row: its first obstacle
    tops: Span  # by column: its first obstacle, or its post


@kernel
def count_posts(shape: Shape) -> int:
    """Row i and column i share a post, since a bump's heading tells which is meant."""
    return max(shape.width, shape.height) + 2 * MARGIN


@kernel
def bump(obstacle: int, heading: int) -> int:
    return HEADINGS * obstacle + heading


@kernel
def post(obstacles: Obstacles, line: int) -> int:
    return obstacles.total + MARGIN + line


@kernel
def in_row(obstacles: Obstacles, row: int) -> tuple[int, int]:
    """The row's first obstacle, and the one behind its last."""
    return obstacles.row_starts[MARGIN + row], obstacles.row_starts[MARGIN + row + 1]


@kernel
def rank(obstacles: Obstacles, place: int) -> int:
    """How many obstacles come before the place, which may be off the map."""
    word, bit = divmod(min(max(place, 0), WORD * len(obstacles.bitmap) - 1), WORD)
    return int(obstacles.before[word] + count_ones(obstacles.bitmap[word] & ones_below(bit)))


@kernel
def locate(arena: Arena, lab: Scan) -> Obstacles:
    """`link_along_rows` and `link_along_columns` fill in the rest."""
    obstacles = Obstacles(
        lab.marked,
        lab.bitmap,
        before=take(arena, np.uint32, len(lab.bitmap)),
        places=list_places(arena, lab),
        columns=take(arena, np.uint32, lab.marked),
        below=take(arena, np.uint32, lab.marked),
        row_starts=take(arena, np.uint32, lab.shape.height + 2 * MARGIN + 1),
        tops=take(arena, np.uint32, lab.shape.width + 2 * MARGIN),
    )
    earlier = 0
    for word in range(len(obstacles.bitmap)):
        obstacles.before[word] = earlier
        earlier += count_ones(obstacles.bitmap[word])
    for index in range(len(obstacles.row_starts)):
        obstacles.row_starts[index] = rank(obstacles, (index - MARGIN) * lab.shape.stride)
    return obstacles


@kernel
def link_along_rows(obstacles: Obstacles, shape: Shape, onward: Span, stretch: range) -> None:
    """After an up bump she walks right, a row lower; after a down bump left, a row higher."""
    for obstacle in stretch:
        place = obstacles.places[obstacle]
        row = divide(place, shape.stride)
        obstacles.columns[obstacle] = MARGIN + place - row * shape.stride

        right = rank(obstacles, place + shape.stride + 1)
        right = choose(right < in_row(obstacles, row + 1)[1], right, post(obstacles, row + 1))
        onward[bump(obstacle, UP)] = bump(right, RIGHT)

        left = rank(obstacles, place - shape.stride) - 1
        left = choose(left >= in_row(obstacles, row - 1)[0], left, post(obstacles, row - 1))
        onward[bump(obstacle, DOWN)] = bump(left, LEFT)


@kernel
def start_at_posts(obstacles: Obstacles, nearest: Span) -> None:
    for index in range(len(nearest)):
        nearest[index] = post(obstacles, index - MARGIN)


@kernel
def link_along_columns(obstacles: Obstacles, onward: Span) -> None:
    """Sweep down the map and up again, remembering the nearest obstacle of each column."""
    nearest = obstacles.tops  # which is what the second sweep leaves there
    start_at_posts(obstacles, nearest)
    for obstacle in range(obstacles.total):
        column = obstacles.columns[obstacle]
        onward[bump(obstacle, LEFT)] = bump(nearest[column + 1], UP)
        nearest[column] = obstacle

    start_at_posts(obstacles, nearest)
    for obstacle in range(obstacles.total - 1, -1, -1):
        column = obstacles.columns[obstacle]
        onward[bump(obstacle, RIGHT)] = bump(nearest[column - 1], DOWN)
        obstacles.below[obstacle] = nearest[column]
        nearest[column] = obstacle
