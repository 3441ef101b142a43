"""Bumps, and where each one leads.

A *bump* is an obstacle and a heading: the guard stands before it, about to turn right. Each bump
leads to exactly one other:

    . # . . .      She bumps into the upper obstacle heading up,
    . +-----+ #    and so next into the right one, heading right.
    . | . . |

Beyond both ends of each row and column stands an imaginary obstacle, a *post*. A bump into a post
leads to one more, the *way out*, where she turns for ever. So a way can be followed with no test.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, checkpoint, roll_back, take
from fastaoc.jit.bits import WORD, WORD_SHIFT, count_ones, ones_below
from fastaoc.jit.decorators import kernel, phase
from fastaoc.jit.parallel import parallel_for
from fastaoc.jit.spans import Span, fill, subspan
from fastaoc.jit.vectors import load, store, where
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.scan import Scan, Shape, list_places

# Tables by row or by column also cover the lines just outside the map, so line i is at MARGIN + i.
MARGIN = 1
LANES = 16  # of a vector of these tables


class Obstacles(NamedTuple):
    """The obstacles in reading order. Posts are numbered after them, and the way out last."""

    shape: Shape
    total: int
    with_posts: int
    bitmap: Span
    before: Span  # by word of the bitmap: how many obstacles come earlier
    places: Span
    columns: Span  # with the margin added
    below: Span  # the next obstacle or post down the same column
    row_starts: Span  # by row: its first obstacle
    tops: Span  # by column: its first obstacle, or its post


class Neighbours(NamedTuple):
    """By obstacle: how many others come before two cells, in reading order."""

    right: Span  # before the cell that is one down and one to the right
    left: Span  # before the cell above


@kernel
def count_posts(shape: Shape) -> int:
    """Count the posts and the way out.

    Row i and column i share a post, since a bump's heading tells which is meant. There are at least
    LANES, so that a vector of obstacles' bumps never runs into the next heading's.
    """
    return max(shape.width, shape.height, LANES) + 2 * MARGIN + 1


@kernel
def bump(obstacles: Obstacles, obstacle: int, heading: int) -> int:
    """Return a bump's index. All up bumps come first, then all right bumps, and so on."""
    return heading * obstacles.with_posts + obstacle


@kernel
def post(obstacles: Obstacles, line: int) -> int:
    return obstacles.total + MARGIN + line


@kernel
def in_row(obstacles: Obstacles, row: int) -> tuple[int, int]:
    """Return the row's first obstacle, and the one after its last."""
    return obstacles.row_starts[MARGIN + row], obstacles.row_starts[MARGIN + row + 1]


@kernel
def last_place(obstacles: Obstacles) -> int:
    """Return the bitmap's last place, which lies past the text."""
    return WORD * len(obstacles.bitmap) - 1


@kernel
def rank(obstacles: Obstacles, place: int) -> int:
    """Count the obstacles before the place, which is at most `last_place`."""
    word, earlier = place >> WORD_SHIFT, ones_below(place & (WORD - 1))
    return obstacles.before[word] + count_ones(obstacles.bitmap[word] & earlier)


@phase
def locate(arena: Arena, lab: Scan) -> Obstacles:
    """Index the obstacles. `columns`, `below` and `tops` are filled in later, by `link_bumps`."""
    obstacles = Obstacles(
        lab.shape,
        lab.marked,
        lab.marked + count_posts(lab.shape),
        lab.bitmap,
        before=take(arena, np.uint32, len(lab.bitmap)),
        places=list_places(arena, lab, burst=6),
        columns=take(arena, np.uint32, lab.marked + LANES),
        below=take(arena, np.uint32, lab.marked),
        row_starts=take(arena, np.uint32, lab.shape.height + 2 * MARGIN + 1),
        tops=take(arena, np.uint32, lab.shape.width + 2 * MARGIN),
    )
    earlier = 0
    for word in range(len(obstacles.bitmap)):
        obstacles.before[word] = earlier
        earlier += count_ones(obstacles.bitmap[word])
    for index in range(len(obstacles.row_starts)):
        place = max(index - MARGIN, 0) * lab.shape.stride
        obstacles.row_starts[index] = rank(obstacles, min(place, last_place(obstacles)))
    return obstacles


@kernel
def rank_neighbours(work: tuple[Obstacles, Neighbours, int], share: int) -> None:
    """Fill in one thread's share of the neighbours."""
    obstacles, neighbours, shares = work
    stride, total = obstacles.shape.stride, obstacles.total
    for obstacle in range(total * share // shares, total * (share + 1) // shares):
        place = obstacles.places[obstacle]
        neighbours.right[obstacle] = rank(obstacles, min(place + stride + 1, last_place(obstacles)))
        neighbours.left[obstacle] = rank(obstacles, max(place - stride, 0))


@phase
def link_along_rows(obstacles: Obstacles, neighbours: Neighbours, onward: Span) -> None:
    """Link the up and down bumps to the bumps that follow them, a vector at a time.

    After an up bump the guard walks right, a row lower; after a down bump left, a row higher. A
    neighbour that is not in that row gives way to the row's post. A row's last vector runs past its
    end, which the next row overwrites.
    """
    for row in range(obstacles.shape.height):
        first, end = in_row(obstacles, row)
        first_above, end_below = in_row(obstacles, row - 1)[0], in_row(obstacles, row + 1)[1]
        while first < end:
            right, left = load(neighbours.right, first), load(neighbours.left, first)
            right = where(right < end_below, right, post(obstacles, row + 1))
            left = where(left > first_above, left - 1, post(obstacles, row - 1))
            store(onward, bump(obstacles, first, UP), right + bump(obstacles, 0, RIGHT))
            store(onward, bump(obstacles, first, DOWN), left + bump(obstacles, 0, LEFT))
            places = load(obstacles.places, first)
            store(obstacles.columns, first, places + (MARGIN - row * obstacles.shape.stride))
            first += LANES


@kernel
def start_at_posts(obstacles: Obstacles, nearest: Span) -> None:
    for index in range(len(nearest)):
        nearest[index] = post(obstacles, index - MARGIN)


@phase
def link_along_columns(obstacles: Obstacles, onward: Span) -> None:
    """Sweep down the map and up again, remembering the nearest obstacle of each column."""
    nearest = obstacles.tops  # the second sweep leaves each column's top obstacle in it
    start_at_posts(obstacles, nearest)
    for obstacle in range(obstacles.total):
        column = obstacles.columns[obstacle]
        onward[bump(obstacles, obstacle, LEFT)] = bump(obstacles, nearest[column + 1], UP)
        nearest[column] = obstacle

    start_at_posts(obstacles, nearest)
    for obstacle in range(obstacles.total - 1, -1, -1):
        column = obstacles.columns[obstacle]
        onward[bump(obstacles, obstacle, RIGHT)] = bump(obstacles, nearest[column - 1], DOWN)
        obstacles.below[obstacle] = nearest[column]
        nearest[column] = obstacle


@kernel
def link_bumps(arena: Arena, obstacles: Obstacles, threads: int) -> Span:
    """Build the table that has, for each bump, the one that it leads to."""
    onward = take(arena, np.uint32, HEADINGS * obstacles.with_posts)
    before, room = checkpoint(arena), obstacles.total + LANES
    neighbours = Neighbours(take(arena, np.uint32, room), take(arena, np.uint32, room))
    parallel_for(arena, rank_neighbours, (obstacles, neighbours, threads), threads)
    link_along_rows(obstacles, neighbours, onward)
    roll_back(arena, before)
    link_along_columns(obstacles, onward)
    for heading in range(HEADINGS):
        first = bump(obstacles, obstacles.total, heading)
        way_out = bump(obstacles, obstacles.with_posts - 1, (heading + 1) % HEADINGS)
        fill(subspan(onward, first, count_posts(obstacles.shape)), way_out)
    return onward
