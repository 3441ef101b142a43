"""Group the splitters that all reach each other, and arrange the groups as a tree.

Such a group is a strongly connected component, found by Tarjan's algorithm. One splitter of each,
its *leader*, speaks for it. Its *base* is the heaviest component that it leads to directly. It
lights all that its base lights, so the search need only add the rest.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.native.bits import choose
from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span, fill, span_after
from fastaoc.puzzles.beams.tuned.arms import ARMS, Arms

UNSEEN = 0
FINISHED = 2**32 - 1  # higher than any splitter on the stack, so that `min` ignores it


class Components(NamedTuple):
    """Tables by device. A post is a component of its own."""

    leaders: Span
    bases: Span  # by leader
    weights: Span  # by leader: its own arms' lengths, and its base's weight
    lowest: Span  # the lowest position on the stack that it is known to reach, counted from 1
    stack: Span  # the splitters whose component is not complete
    path: Span  # the arms that the search has followed to where it is


@kernel
def components_after(previous: Span, devices: int) -> Components:
    leaders = span_after(previous, np.uint32, devices)
    bases = span_after(leaders, np.uint32, devices)
    weights = span_after(bases, np.uint32, devices)
    lowest = span_after(weights, np.uint32, devices)
    stack = span_after(lowest, np.uint32, devices)
    return Components(leaders, bases, weights, lowest, stack, span_after(stack, np.uint32, devices))


@kernel
def complete(arms: Arms, found: Components, first: int, top: int, outside: int) -> None:
    """Make a component of the stack's positions from `first` to `top`."""
    leader, base, length = found.stack[first], outside, 0
    found.weights[leader] = 0  # so that it is never its own base
    for position in range(first, top + 1):
        found.leaders[found.stack[position]] = leader
    for position in range(first, top + 1):
        member = found.stack[position]
        found.lowest[member] = FINISHED
        length += arms.lengths[member] + 1
        for arm in range(ARMS):
            other = found.leaders[arms.targets[ARMS * member + arm]]
            base = choose(found.weights[other] > found.weights[base], other, base)
    found.bases[leader], found.weights[leader] = base, length + found.weights[base]


@kernel
def explore(arms: Arms, found: Components, start: int, outside: int) -> None:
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
            complete(arms, found, lowest, top, outside)
            top = lowest - 1
        if depth == 0:
            return
        depth -= 1
        splitter = found.path[depth]


@kernel
def condense(arms: Arms, found: Components, outside: int) -> None:
    fill(found.lowest, UNSEEN)
    found.lowest[outside], found.leaders[outside], found.weights[outside] = FINISHED, outside, 0
    for post in range(outside + 1, len(found.leaders)):
        target = arms.targets[ARMS * post]
        if found.lowest[target] == UNSEEN:
            explore(arms, found, target, outside)
        found.bases[post] = found.leaders[target]
