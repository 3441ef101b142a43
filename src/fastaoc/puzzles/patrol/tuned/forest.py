"""Number the bumps so that "she will pass this cell" becomes a comparison.

Each bump leads to one other, its parent. `laps` has cut the cycles, so the bumps form trees. They
are numbered in preorder. A bump's children all reach it along the same straight, and the one that
starts farthest away comes first:

    a------b---p---c----#      numbers:  #  a...  b...  c...

So the bumps from which she will pass p on this straight are a, b and their descendants. These are
p's *feeders*. They fill a range just after the number of #, as long as the weights of a and b
together. A bump's weight (see `laps`) is 2 for itself and 2 for each descendant.

The root of each tree is the bump at which `laps` has cut a cycle. The way out is a cycle too, and
its tree is numbered last. The other trees are *doomed*: from their bumps she never leaves.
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
    return Forest(onward, feeders, number, laps.weight, stand_in)


@kernel
def with_heading(forest: Forest, heading: int) -> range:
    count = len(forest.onward) // HEADINGS
    return range(heading * count, (heading + 1) * count)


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
def add_up_laps(forest: Forest) -> None:
    """Make each up bump's number relative to that of the next up bump."""
    onward, number = forest.onward, forest.number
    for up in with_heading(forest, UP):
        right = onward[up]
        down = onward[right]
        number[up] += number[right] + number[down] + number[onward[down]]


@kernel
def number_roots(forest: Forest, cuts: Span) -> None:
    free = ONE
    for index in range(len(cuts) - 1, -1, -1):
        # The cut bump's relative number belongs to its stand-in. Keep it until the stand-in's
        # parent has a number.
        forest.stand_in[free // ONE] = forest.number[cuts[index]]
        forest.number[cuts[index]] = free
        free += ONE + (forest.feeders[cuts[index]] & ~ON_CYCLE)


@kernel
def number_stand_ins(forest: Forest, laps: Laps, cuts: Span) -> None:
    """Fill each doomed tree's items of `stand_in` with the number of its stand-in.

    `number_roots` left the relative number in the first item. `cuts` lists the trees from last to
    first, so `cuts[0]` is the way out, which is not doomed.
    """
    for index in range(1, len(cuts)):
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
    add_up_laps(forest)
    number_roots(forest, cuts)
    for index in range(first_cut - 1, -1, -1):
        up = laps.order[index]
        number[up] += number[laps.next_up[up]]
    number_stand_ins(forest, laps, cuts)
    add_parents(forest, LEFT)
    add_parents(forest, DOWN)
    add_parents(forest, RIGHT)


@kernel
def end_of_doom(forest: Forest) -> int:
    """Return the number of the way out's root, which is the last up bump."""
    return forest.number[len(forest.up_weight) - 1]
