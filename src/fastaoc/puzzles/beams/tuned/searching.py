"""Find the best entry by walking the tree of components, from the outside up to the posts.

Going up from a base, a flood adds to the trail what the base did not reach, and coming down takes
it off again. So the large cycle is flooded and painted once for all entries. A branch is entered
only if its weight leaves room to beat the best entry so far.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.native.bits import choose
from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span, fill, span_after
from fastaoc.puzzles.beams.tuned.arms import Arms
from fastaoc.puzzles.beams.tuned.components import Components
from fastaoc.puzzles.beams.tuned.devices import Devices
from fastaoc.puzzles.beams.tuned.trail import Trail, flood, most_lit, paint, retreat, start_trail

NONE = 2**32 - 1
UNWANTED = -(2**62)  # as a peak: lower than any, and
WANTED = 2**62  # higher than any


class Contraption(NamedTuple):
    """All that is known about the grid before any entry is counted."""

    devices: Devices
    arms: Arms
    components: Components


class Tree(NamedTuple):
    """Tables by leader or post."""

    peaks: Span  # the greatest weight of any post above it
    eldest: Span  # the child with the highest peak, which gets the first turn
    children: Span  # the next child that waits for its turn
    siblings: Span
    marks: Span  # where the trail ended before it was flooded


@kernel
def tree_after(previous: Span, devices: int) -> Tree:
    peaks = span_after(previous, np.int64, devices)
    eldest = span_after(peaks, np.uint32, devices)
    children = span_after(eldest, np.uint32, devices)
    siblings = span_after(children, np.uint32, devices)
    return Tree(peaks, eldest, children, siblings, span_after(siblings, np.uint32, devices))


@kernel
def graft(tree: Tree, child: int, base: int) -> None:
    """Put the child first if it has the highest peak so far, and second if not."""
    first = tree.children[base]
    highest = (first == NONE) | (tree.peaks[child] > tree.peaks[base])
    second = tree.siblings[choose(highest, child, first)]
    tree.siblings[choose(highest, child, first)] = child
    tree.siblings[child] = choose(highest, first, second)
    tree.children[base] = choose(highest, child, first)
    tree.peaks[base] = max(tree.peaks[base], tree.peaks[child])


@kernel
def plant(found: Components, tree: Tree, leaders: int, posts: range, last_exact: int) -> None:
    fill(tree.peaks, UNWANTED)
    fill(tree.children, NONE)
    for post in posts:
        tree.peaks[post] = WANTED if post <= last_exact else found.weights[post]
        graft(tree, post, found.bases[post])
    for index in range(leaders - 1, -1, -1):
        graft(tree, found.completed[index], found.bases[found.completed[index]])


@kernel
def count_lit(grid: Contraption, tree: Tree, trail: Trail, counts: Span) -> int:
    """The most tiles lit from any post of the tree. `counts` gets those that were painted."""
    outside, found = grid.devices.outside, grid.components
    leader, extent, best = outside, start_trail(trail, outside), 0
    while True:
        child = tree.children[leader]
        to_beat = best - most_lit(trail, extent) + found.weights[leader]
        while child != NONE and tree.peaks[child] <= to_beat:
            child = tree.siblings[child]
        if child != NONE:
            tree.children[leader], tree.marks[child] = tree.siblings[child], extent.end
            leader, extent = child, flood(grid.arms, trail, extent, child)
            continue
        if leader == outside:
            return best
        if leader > outside:
            extent = paint(grid.devices, trail, extent)
            counts[leader - outside - 1], best = extent.coat.lit, max(best, extent.coat.lit)
        leader, extent = found.bases[leader], retreat(trail, extent, tree.marks[leader])
