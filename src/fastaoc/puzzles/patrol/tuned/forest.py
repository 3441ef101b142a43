"""Number the bumps so that "she will pass this cell" becomes a comparison.

Each bump leads to one other, its parent, so the bumps form trees whose roots are the ways out.
They are numbered in preorder. A bump's children all reach it along the same straight, and the one
that starts farthest away comes first:

    a------b---p---c----#      numbers:  #  a...  b...  c...

So the bumps from which she will pass p on this straight have the numbers just behind that of #:
as many as a and b have descendants, themselves included. These are p's *feeders*.

A cycle that the map has already is cut at one bump. That bump becomes a root, and a *stand-in*
leaf takes its place under its parent. Trees of this kind are *doomed*, and are numbered last.

    a -> b -> c -> a      becomes      stand-in -> b -> c -> a
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, fill, subspan
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.tuned.bumps import bump

# A stand-in's weight carries this bit into every sum that includes it. A tree has only one.
ON_CYCLE = 1 << 31
COUNT_BITS = ON_CYCLE - 1

BATCH = 1024


class Forest(NamedTuple):
    """Tables by bump. The bumps into posts come last, and have no `onward`."""

    onward: Span
    weight: Span  # its descendants and itself
    feeders: Span  # its descendants
    number: Span
    order: Span  # children before parents, and at the far end the bumps where cycles were cut
    stand_in: Span  # by number, in doomed trees only: the number of the tree's stand-in


@kernel
def take_forest(arena: Arena, obstacles: int, posts: int) -> Forest:
    real, every = HEADINGS * obstacles, HEADINGS * (obstacles + posts)
    return Forest(
        onward=take(arena, np.uint32, real),
        weight=take(arena, np.uint32, every),
        feeders=take(arena, np.uint32, every),
        number=take(arena, np.uint32, every),
        order=take(arena, np.uint32, real + 1),
        stand_in=take(arena, np.uint32, every + obstacles),  # a cycle has four bumps or more
    )


@kernel
def count_children(forest: Forest, waiting: Span) -> None:
    """Each bump also waits for its own turn, which never comes for the posts."""
    fill(waiting, 1)
    for child in range(len(forest.onward)):
        waiting[forest.onward[child]] += 1


@kernel
def release(queue: Span, queued: int, waiting: Span, bump: int) -> int:
    """The bump is always written, and the queue grows only if it waits no more: no branch."""
    remaining = waiting[bump] - 1
    waiting[bump], queue[queued] = remaining, bump
    return queued + (remaining == 0)


@kernel
def weigh(forest: Forest, waiting: Span) -> int:
    """Weigh each bump once its children are weighed. Returns how many: all but those on cycles.

    Each round gives a batch of bumps their turns and weighs one more generation. The work thus
    moves down a large map as a front, which is kinder to the cache than whole generations.
    """
    fill(forest.weight, 1)
    queue, queued, weighed, turns = forest.order, 0, 0, 0
    while turns < len(forest.onward) or weighed < queued:
        first, turns = turns, min(turns + BATCH, len(forest.onward))
        for due in range(first, turns):
            queued = release(queue, queued, waiting, due)
        first, weighed = weighed, queued
        for index in range(first, weighed):
            child = queue[index]
            parent = forest.onward[child]
            forest.weight[parent] += forest.weight[child]
            queued = release(queue, queued, waiting, parent)
    return weighed


@kernel
def cut_cycles(forest: Forest, waiting: Span, ordered: int) -> int:
    """Weigh the bumps that still wait. Returns where the list of cut bumps begins in `order`."""
    first_cut, cut = len(forest.onward), 0
    while ordered < first_cut:
        while not waiting[cut]:
            cut += 1
        carried, member = 1 | ON_CYCLE, forest.onward[cut]
        while member != cut:
            carried += forest.weight[member]
            forest.weight[member], waiting[member], forest.order[ordered] = carried, 0, member
            ordered, member = ordered + 1, forest.onward[member]
        first_cut -= 1
        # As a child, the cut bump is now its stand-in. As a root, it needs no weight.
        forest.weight[cut], waiting[cut], forest.order[first_cut] = 1 | ON_CYCLE, 0, cut
    return first_cut


@kernel
def join_parent(forest: Forest, child: int) -> None:
    parent = forest.onward[child]
    forest.number[child] = 1 + (forest.feeders[parent] & COUNT_BITS)
    forest.feeders[parent] += forest.weight[child]


@kernel
def line_up(forest: Forest, backward: bool) -> None:
    """Set each number relative to the parent's, for the bumps of two of the four headings.

    Farthest first is reading order for those that lead right or down, and its reverse otherwise.
    """
    obstacles = len(forest.onward) // HEADINGS
    for index in range(obstacles):
        obstacle = obstacles - 1 - index if backward else index
        join_parent(forest, bump(obstacle, DOWN if backward else UP))
        join_parent(forest, bump(obstacle, LEFT if backward else RIGHT))


@kernel
def number_roots(forest: Forest, cuts: Span) -> int:
    """Returns the first doomed number."""
    free = 0
    for way_out in range(len(forest.onward), len(forest.number)):
        forest.number[way_out] = free
        free += 1 + forest.feeders[way_out]
    first_doomed = free
    for index in range(len(cuts)):
        # Its relative number is the stand-in's, and has to wait until its parent has a number.
        forest.stand_in[free] = forest.number[cuts[index]]
        forest.number[cuts[index]] = free
        free += 1 + (forest.feeders[cuts[index]] & COUNT_BITS)
    return first_doomed


@kernel
def number_stand_ins(forest: Forest, cuts: Span) -> None:
    for index in range(len(cuts)):
        cut = cuts[index]
        tree = subspan(forest.stand_in, forest.number[cut], 1 + (forest.feeders[cut] & COUNT_BITS))
        fill(tree, forest.number[forest.onward[cut]] + tree[0])


@kernel
def weigh_bumps(forest: Forest) -> int:
    """The first step. Returns where the list of cut bumps begins in `order`."""
    waiting = forest.feeders  # by bump, its children not yet weighed; the table is free until then
    count_children(forest, waiting)
    first_cut = cut_cycles(forest, waiting, weigh(forest, waiting))
    # Only the posts still wait, so this leaves all counts of feeders at zero for `line_up`.
    fill(subspan(waiting, len(forest.onward), len(waiting) - len(forest.onward)), 0)
    return first_cut


@kernel
def number_bumps(forest: Forest, first_cut: int) -> int:
    """The last step, once both halves are lined up. Returns the first doomed number."""
    cuts = subspan(forest.order, first_cut, len(forest.onward) - first_cut)
    first_doomed = number_roots(forest, cuts)
    for index in range(first_cut - 1, -1, -1):
        child = forest.order[index]
        forest.number[child] += forest.number[forest.onward[child]]
    number_stand_ins(forest, cuts)
    return first_doomed
