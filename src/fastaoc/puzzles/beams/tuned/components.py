"""Group the splitters that all reach each other, by Tarjan's algorithm.

Such a group is a strongly connected component, and one splitter of each, its *leader*, speaks for
it. Its *base* is the heaviest component that it leads to directly. Its *weight* is the base's,
plus at least as many as the tiles that it lights and the base does not.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.bits import choose
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, fill, prefetch, span_after, subspan
from fastaoc.puzzles.beams.tuned.arms import ARMS, Arms

# Without a cap, weights could double at every step. It is the input limit, written out because
# the cache's key does not cover `model`.
MOST_TILES = 2**27
UNSEEN = 0
FINISHED = 2**32 - 1  # higher than any position on the stack, so that `min` ignores it


class Components(NamedTuple):
    """Tables by device. The outside and each post are components of their own."""

    leaders: Span
    bases: Span  # by leader
    weights: Span  # by leader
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
    """The heaviest successor is the base. The others count in full, as any overlap is unknown."""
    leader, base, added = members[0], outside, 0
    found.weights[leader] = 0  # for now, so that arms within the component count for nothing
    for index in range(len(members)):
        found.leaders[members[index]], found.lowest[members[index]] = leader, FINISHED
    for index in range(len(members)):
        added += arms.lengths[members[index]]
        for arm in range(ARMS):
            other = found.leaders[arms.targets[ARMS * members[index] + arm]]
            lighter = min(found.weights[other], found.weights[base], MOST_TILES)
            added += choose(other == base, 0, lighter)
            base = choose(found.weights[other] > found.weights[base], other, base)
    found.bases[leader], found.weights[leader] = base, found.weights[base] + min(added, MOST_TILES)


@kernel
def explore(arms: Arms, found: Components, start: int, outside: int, completed: int) -> int:
    """Complete every component that `start` reaches, and return how many there are in all."""
    splitter, depth, top = start, 0, 1
    found.stack[top], found.lowest[start] = start, top
    while True:
        first, second = arms.targets[ARMS * splitter], arms.targets[ARMS * splitter + 1]
        prefetch(arms.targets, ARMS * first)  # on a large grid, each step is to cold memory
        prefetch(arms.targets, ARMS * second)
        target = choose(found.lowest[first] == UNSEEN, first, second)
        if found.lowest[target] == UNSEEN:
            found.path[depth], depth, top = splitter, depth + 1, top + 1
            splitter, found.stack[top], found.lowest[target] = target, target, top
            continue
        lowest = min(found.lowest[splitter], found.lowest[first], found.lowest[second])
        found.lowest[splitter] = lowest
        if found.stack[lowest] == splitter:
            complete(arms, found, subspan(found.stack, lowest, top + 1 - lowest), outside)
            found.completed[completed], completed, top = splitter, completed + 1, lowest - 1
        if depth == 0:
            return completed
        splitter, depth = found.path[depth - 1], depth - 1


@kernel
def condense(arms: Arms, found: Components, outside: int) -> int:
    """Find the components that some entry reaches. Returns how many."""
    fill(found.lowest, UNSEEN)
    found.lowest[outside], found.leaders[outside], found.weights[outside] = FINISHED, outside, 0
    completed = 0
    for post in range(outside + 1, len(found.leaders)):
        target = arms.targets[ARMS * post]
        if found.lowest[target] == UNSEEN:
            completed = explore(arms, found, target, outside, completed)
        found.bases[post] = found.leaders[target]
        found.weights[post] = arms.lengths[post] + found.weights[found.bases[post]]
    return completed
