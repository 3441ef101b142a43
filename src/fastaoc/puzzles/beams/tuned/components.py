"""Group the splitters that all reach each other, and arrange the groups as a tree.

Such a group is a strongly connected component, found by Tarjan's algorithm. One splitter of each,
its *leader*, speaks for it. Its *base* is the heaviest component that it leads to directly. It
lights all that its base lights, so the search need only add the rest.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.native.bits import choose
from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span, fill, span_after, subspan
from fastaoc.puzzles.beams.tuned.arms import ARMS, Arms

MOST_TILES = 2**27
UNSEEN = 0
FINISHED = 2**32 - 1  # higher than any splitter on the stack, so that `min` ignores it


class Components(NamedTuple):
    """Tables by device. A post is a component of its own."""

    leaders: Span
    bases: Span  # by leader
    weights: Span  # by leader: its own arms' lengths, and its base's weight
    lowest: Span  # the lowest position on the stack that it is known to reach, counted from 1
    stack: Span  # the splitters whose component is not complete
    path: Span  # the splitters through which the search came to where it is
    completed: Span  # the leaders, each behind its base


@kernel
def components_after(previous: Span, devices: int) -> Components:
    leaders = span_after(previous, np.uint32, devices)
    bases = span_after(leaders, np.uint32, devices)
    weights = span_after(bases, np.int64, devices)
    lowest = span_after(weights, np.uint32, devices)
    stack = span_after(lowest, np.uint32, devices)
    path = span_after(stack, np.uint32, devices)
    completed = span_after(path, np.uint32, devices)
    return Components(leaders, bases, weights, lowest, stack, path, completed)


@kernel
def complete(arms: Arms, found: Components, members: Span, outside: int) -> None:
    leader, base = members[0], outside
    found.weights[leader] = 0  # for now, so that arms within the component count for nothing
    for index in range(len(members)):
        found.leaders[members[index]], found.lowest[members[index]] = leader, FINISHED
    added = 0
    for index in range(len(members)):
        added += arms.lengths[members[index]]
        for arm in range(ARMS):
            other = found.leaders[arms.targets[ARMS * members[index] + arm]]
            lighter = min(found.weights[other], found.weights[base], MOST_TILES)
            added += choose(other == base, 0, lighter)
            base = choose(found.weights[other] > found.weights[base], other, base)
    found.bases[leader], found.weights[leader] = base, found.weights[base] + min(added, MOST_TILES)


@kernel
def explore(arms: Arms, found: Components, start: int, outside: int, leaders: int) -> int:
    """Complete every component that `start` reaches. The path replaces recursion."""
    splitter, depth, top = start, 0, 1
    found.stack[top], found.lowest[start] = start, top
    while True:
        first, second = arms.targets[ARMS * splitter], arms.targets[ARMS * splitter + 1]
        target = choose(found.lowest[first] == UNSEEN, first, second)
        if found.lowest[target] == UNSEEN:
            found.path[depth], depth, top = splitter, depth + 1, top + 1
            splitter, found.stack[top], found.lowest[target] = target, target, top
            continue
        lowest = min(found.lowest[splitter], found.lowest[first], found.lowest[second])
        found.lowest[splitter] = lowest
        if found.stack[lowest] == splitter:
            complete(arms, found, subspan(found.stack, lowest, top + 1 - lowest), outside)
            found.completed[leaders], leaders, top = splitter, leaders + 1, lowest - 1
        if depth == 0:
            return leaders
        depth -= 1
        splitter = found.path[depth]


@kernel
def condense(arms: Arms, found: Components, outside: int) -> int:
    leaders = 0
    fill(found.lowest, UNSEEN)
    found.lowest[outside], found.leaders[outside], found.weights[outside] = FINISHED, outside, 0
    for post in range(outside + 1, len(found.leaders)):
        target = arms.targets[ARMS * post]
        if found.lowest[target] == UNSEEN:
            leaders = explore(arms, found, target, outside, leaders)
        found.bases[post] = found.leaders[target]
        found.weights[post] = arms.lengths[post] + found.weights[found.bases[post]]
    return leaders
