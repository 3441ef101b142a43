"""Number the bumps so that "she will pass this cell" becomes a comparison.

Each bump leads to one other, its parent. `laps` has cut the cycles, so the bumps form trees. They
are numbered in preorder. A bump's children all reach it along the same straight, and the one that
starts farthest away comes first:

    a------b---p---c----#      numbers:  #  a...  b...  c...

So the bumps from which she will pass p on this straight are a, b and their descendants. These are
p's *feeders*. They fill a range just after the number of #, as long as the weights of a and b
together. A bump's weight (see `laps`) is 2 for itself and 2 for each descendant.

The root of each tree is a bump into a post, or one at which `laps` has cut a cycle. The latter
trees are *doomed*, since from their bumps she never leaves, and are numbered last.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import kernel, phase
from fastaoc.jit.spans import Span, fill, subspan
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.tuned.laps import ON_CYCLE, ONE, Laps


class Forest(NamedTuple):
    """Tables by bump."""

    obstacles: int
    onward: Span
    feeders: Span  # the weight of its descendants
    number: Span
    up_weight: Span  # by up bump: its weight as a child, which for a cut bump is its stand-in's
    stand_in: Span  # by half the number, in doomed trees only: the number of the tree's stand-in


@kernel
def take_forest(arena: Arena, onward: Span, laps: Laps) -> Forest:
    bumps = len(onward)
    feeders, number = take(arena, np.uint32, bumps), take(arena, np.uint32, bumps)
    stand_in = take(arena, np.uint32, 1 + bumps + len(laps.next_up))
    return Forest(len(laps.next_up), onward, feeders, number, laps.weight, stand_in)


@kernel
def with_heading(forest: Forest, heading: int) -> range:
    """Return the bumps into real obstacles. Those into posts follow them."""
    first = heading * (len(forest.onward) // HEADINGS)
    return range(first, first + forest.obstacles)


@kernel
def weight_of(forest: Forest, bump: int, heading: int) -> int:
    return forest.up_weight[bump] if heading == UP else ONE + forest.feeders[bump]


@kernel
def join_parents(forest: Forest, heading: int) -> None:
    """Add each bump with this heading to its parent's feeders, the farthest child first.

    That is reading order for bumps that lead right or down, and its reverse for the others.
    """
    children = with_heading(forest, heading)
    for index in range(len(children)):
        child = children.start + index if heading in (UP, RIGHT) else children.stop - 1 - index
        parent = forest.onward[child]
        earlier = forest.feeders[parent]
        forest.feeders[parent] = earlier + weight_of(forest, child, heading)
        forest.number[child] = ONE + (earlier & ~ON_CYCLE)


@phase
def line_up(forest: Forest) -> None:
    """Set each number relative to the parent's. Each pass yields the next heading's weights."""
    fill(forest.feeders, 0)
    join_parents(forest, UP)
    join_parents(forest, RIGHT)
    join_parents(forest, DOWN)
    join_parents(forest, LEFT)


@kernel
def number_posts(forest: Forest) -> None:
    """Give the posts their real numbers. The way out gets 0, so a lap through it adds no more."""
    free = ONE
    for heading in range(HEADINGS):
        way_out = with_heading(forest, heading + 1).start - 1
        for post in range(with_heading(forest, heading).stop, way_out):
            forest.number[post], free = free, free + ONE + forest.feeders[post]
        forest.number[way_out] = 0


@kernel
def start_of_doom(forest: Forest) -> int:
    """Return the first number after the last post's tree."""
    last_post = len(forest.number) - 2
    return forest.number[last_post] + ONE + forest.feeders[last_post]


@kernel
def add_up_laps(forest: Forest) -> None:
    """Make each up bump's number relative to that of the next up bump."""
    onward, number = forest.onward, forest.number
    for up in with_heading(forest, UP):
        right = onward[up]
        down = onward[right]
        number[up] += number[right] + number[down] + number[onward[down]]


@kernel
def number_roots(forest: Forest, cuts: Span) -> None:
    free = start_of_doom(forest)
    for index in range(len(cuts)):
        # The cut bump's relative number belongs to its stand-in. Keep it until the stand-in's
        # parent has a number.
        forest.stand_in[free // ONE] = forest.number[cuts[index]]
        forest.number[cuts[index]] = free
        free += ONE + (forest.feeders[cuts[index]] & ~ON_CYCLE)


@kernel
def number_stand_ins(forest: Forest, laps: Laps, cuts: Span) -> None:
    """Fill each doomed tree's items of `stand_in` with the number of its stand-in.

    `number_roots` left the relative number in the first item.
    """
    for index in range(len(cuts)):
        cut = cuts[index]
        tree = subspan(forest.stand_in, forest.number[cut] // ONE, 1 + forest.feeders[cut] // ONE)
        fill(tree, forest.number[laps.next_up[cut]] + tree[0])


@kernel
def add_parents(forest: Forest, heading: int) -> None:
    for bump in with_heading(forest, heading):
        forest.number[bump] += forest.number[forest.onward[bump]]


@phase
def number_bumps(forest: Forest, laps: Laps, first_cut: int) -> None:
    """Turn the relative numbers into real ones, parents before children."""
    number, cuts = forest.number, subspan(laps.order, first_cut, len(laps.next_up) - first_cut)
    number_posts(forest)
    add_up_laps(forest)
    number_roots(forest, cuts)
    for index in range(first_cut - 1, -1, -1):
        up = laps.order[index]
        number[up] += number[laps.next_up[up]]
    number_stand_ins(forest, laps, cuts)
    add_parents(forest, LEFT)
    add_parents(forest, DOWN)
    add_parents(forest, RIGHT)
