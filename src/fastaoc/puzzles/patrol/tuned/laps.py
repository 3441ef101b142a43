"""Weigh the up bumps: count, for each, the bumps that lead to it, and itself.

Children must be weighed before their parents, in an order that is slow to find and to follow. But
she turns up, right, down, left and up again, which is one *lap*. So only the up bumps are put in
order, a quarter of all, and the three bumps of each lap between them only add to the weights.

Every way ends in a cycle, which is cut at one bump. That bump becomes a root, and a *stand-in* leaf
takes its place under its parent:

    a -> b -> c -> a      becomes      stand-in -> b -> c -> a
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import kernel, phase
from fastaoc.jit.spans import Span, fill
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT

# A bump weighs two, which leaves the lowest bit free. A stand-in sets that bit, so a sum is odd
# exactly if it includes the stand-in. A tree has only one stand-in, so the bit never carries.
ONE, ON_CYCLE = 2, 1

BATCH = 1024


class Laps(NamedTuple):
    """Tables by up bump."""

    next_up: Span
    weight: Span
    waiting: Span  # its children not yet weighed, plus one until `weigh` first visits it
    order: Span  # children before parents, and at the far end the bumps where cycles were cut


@kernel
def take_laps(arena: Arena, bumps: int) -> Laps:
    count = bumps // HEADINGS
    return Laps(
        next_up=take(arena, np.uint32, count),
        weight=take(arena, np.uint32, count),
        waiting=take(arena, np.uint32, count),
        order=take(arena, np.uint32, count + 1),
    )


@phase
def link_laps(onward: Span, laps: Laps) -> None:
    """Link each up bump to the next one.

    Every other bump adds its own weight to the first up bump that it leads to.
    """
    count = len(laps.next_up)
    fill(laps.weight, ONE)
    fill(laps.waiting, 1)
    for up in range(count):
        after_left = onward[LEFT * count + up]
        after_down = onward[onward[DOWN * count + up]]
        after_right = onward[onward[onward[RIGHT * count + up]]]
        parent = laps.next_up[up] = onward[onward[onward[onward[up]]]]
        laps.weight[after_left] += ONE
        laps.weight[after_down] += ONE
        laps.weight[after_right] += ONE
        laps.waiting[parent] += 1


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
