"""Weigh the up bumps: count, for each, the bumps that lead to it, and itself.

Children must be weighed before their parents, in an order that is slow to find and to follow. But
she turns up, right, down, left and up again, which is one *lap*. So only the up bumps are put in
order, a quarter of all, and the three bumps of each lap between them only add to the weights.

Every way ends at a post, or in a cycle, which is cut at one bump. That bump becomes a root, and a
*stand-in* leaf takes its place under its parent:

    a -> b -> c -> a      becomes      stand-in -> b -> c -> a
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import kernel, phase
from fastaoc.jit.spans import Span, fill, subspan
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.tuned.bumps import Obstacles

# A bump weighs two, which leaves the lowest bit free. A stand-in sets that bit, so a sum is odd
# exactly if it includes the stand-in. A tree has only one stand-in, so the bit never carries.
ONE, ON_CYCLE = 2, 1

BATCH = 1024


class Laps(NamedTuple):
    """Tables by up bump. Posts have items only in `weight` and `waiting`, which nothing uses."""

    next_up: Span
    weight: Span
    waiting: Span  # its children not yet weighed, plus one until `weigh` first visits it
    order: Span  # children before parents, and at the far end the bumps where cycles were cut


@kernel
def take_laps(arena: Arena, obstacles: Obstacles) -> Laps:
    return Laps(
        next_up=take(arena, np.uint32, obstacles.total),
        weight=take(arena, np.uint32, obstacles.with_posts),
        waiting=take(arena, np.uint32, obstacles.with_posts),
        order=take(arena, np.uint32, obstacles.total + 1),
    )


@kernel
def look_ahead(
    onward: Span, heading: int, known: Span, found: Span, sums: Span, amount: int
) -> None:
    """Find the up bump that follows each bump with that heading, and add the amount to its sum.

    `known` has the one that follows each bump with the next heading. Both tables are by obstacle.
    """
    count = len(onward) // HEADINGS
    for obstacle in range(len(found)):
        up = found[obstacle] = known[onward[heading * count + obstacle] - (heading + 1) * count]
        sums[up] += amount


@phase
def link_laps(onward: Span, laps: Laps, spare: Span) -> None:
    """Link each up bump to the next one, using `spare` as room for the steps between them.

    Every other bump adds its own weight to the first up bump that it leads to.
    """
    count, real = len(laps.weight), len(laps.next_up)
    after_left = subspan(onward, LEFT * count, count)
    after_down, after_right = subspan(spare, 0, count), subspan(spare, count, count)
    fill(laps.weight, ONE)
    fill(laps.waiting, 1)
    fill(subspan(spare, 0, 2 * count), count - 1)  # the way out, which follows the posts
    for obstacle in range(real):
        laps.weight[after_left[obstacle]] += ONE
    look_ahead(onward, DOWN, after_left, subspan(after_down, 0, real), laps.weight, ONE)
    look_ahead(onward, RIGHT, after_down, subspan(after_right, 0, real), laps.weight, ONE)
    look_ahead(onward, UP, after_right, laps.next_up, laps.waiting, 1)


@kernel
def release(laps: Laps, queued: int, bump: int) -> int:
    """Count down the bump's wait, and queue it at zero. It is always written, to avoid a branch."""
    remaining = laps.waiting[bump] - 1
    laps.waiting[bump], laps.order[queued] = remaining, bump
    return queued + (remaining == 0)


@phase
def weigh(laps: Laps) -> int:
    """Weigh each bump once its children are weighed. Returns how many: all but those on cycles.

    Each round visits the next BATCH bumps in reading order, and weighs one more generation. The
    work thus moves down a large map as a front, which is kinder to the cache than whole
    generations.
    """
    queued, weighed, turns = 0, 0, 0
    while turns < len(laps.next_up) or weighed < queued:
        first, turns = turns, min(turns + BATCH, len(laps.next_up))
        for due in range(first, turns):
            queued = release(laps, queued, due)
        first, weighed = weighed, queued
        for index in range(first, weighed):
            child = laps.order[index]
            parent = laps.next_up[child]
            laps.weight[parent] += laps.weight[child]
            queued = release(laps, queued, parent)
    return weighed


@kernel
def cut_cycles(laps: Laps, ordered: int) -> int:
    """Weigh the bumps that still wait. Returns where the list of cut bumps begins in `order`."""
    next_up, weight, waiting, order = laps
    first_cut, cut = len(next_up), 0
    while ordered < first_cut:
        while not waiting[cut]:
            cut += 1
        carried, member = ONE | ON_CYCLE, next_up[cut]
        while member != cut:
            carried += weight[member]
            weight[member], waiting[member], order[ordered] = carried, 0, member
            ordered, member = ordered + 1, next_up[member]
        first_cut -= 1
        # As a child, the cut bump is now its stand-in. As a root, it needs no weight.
        weight[cut], waiting[cut], order[first_cut] = ONE | ON_CYCLE, 0, cut
    return first_cut
