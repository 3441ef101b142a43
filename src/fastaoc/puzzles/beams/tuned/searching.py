"""Find the best entry by walking the tree of components, from the outside up to the posts.

Going up from a base, a breadth-first flood adds to the *trail* the splitters that the base did
not reach. Coming down takes them off again. So the large cycle is flooded once for all entries.

The trail is painted only for an entry whose arms are long enough in sum to beat the best so far.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span, fill, span_after
from fastaoc.puzzles.beams.tuned.arms import ARMS, Arms
from fastaoc.puzzles.beams.tuned.components import Components
from fastaoc.puzzles.beams.tuned.devices import Devices
from fastaoc.puzzles.beams.tuned.painting import ADD, REMOVE, paint

NONE = 2**32 - 1


class Contraption(NamedTuple):
    """All that is known about the grid before any entry is counted."""

    stride: int
    devices: Devices
    arms: Arms
    components: Components


class Search(NamedTuple):
    """One thread's working memory."""

    children: Span  # by leader: the next of the components above it that waits for its turn
    siblings: Span
    marks: Span  # by leader: the trail's length before it was flooded
    reached: Span  # by device
    trail: Span
    lengths: Span  # by position on the trail: the summed lengths of all before it
    lit: Span  # by position on the trail, as far as it is painted: the tiles lit by all before it
    canvas: Span


@kernel
def search_after(previous: Span, devices: int, places: int) -> Search:
    children = span_after(previous, np.uint32, devices)
    siblings = span_after(children, np.uint32, devices)
    marks = span_after(siblings, np.uint32, devices)
    reached = span_after(marks, np.uint8, devices)
    trail = span_after(reached, np.uint32, devices + 1)
    lengths = span_after(trail, np.uint32, devices + 1)
    lit = span_after(lengths, np.uint32, devices + 1)
    canvas = span_after(lit, np.uint8, places)
    return Search(children, siblings, marks, reached, trail, lengths, lit, canvas)


@kernel
def plant(grid: Contraption, search: Search, posts: range) -> None:
    """Build the part of the tree that lies between these posts and the outside."""
    outside = grid.devices.outside
    fill(search.children, NONE)
    for post in posts:
        child, joined = post, False
        while not joined:
            base = grid.components.bases[child]
            joined = base == outside or search.children[base] != NONE
            search.siblings[child], search.children[base] = search.children[base], child
            child = base


@kernel
def flood(arms: Arms, search: Search, start: int, end: int) -> int:
    """Add all that `start` reaches to the trail, which is also the queue. Returns its new end."""
    search.trail[end], search.reached[start] = start, True
    position, end = end, end + 1
    while position < end:
        device = search.trail[position]
        search.lengths[position + 1] = search.lengths[position] + arms.lengths[device] + 1
        for arm in range(ARMS):
            target = arms.targets[ARMS * device + arm]
            search.trail[end] = target
            end += not search.reached[target]
            search.reached[target] = True
        position += 1
    return end


@kernel
def repaint(grid: Contraption, search: Search, painted: int, wanted: int) -> None:
    """Paint more of the trail, or less."""
    coat = ADD if wanted > painted else REMOVE
    for position in range(min(painted, wanted), max(painted, wanted)):
        dark = paint(grid.devices, grid.arms, search.canvas, grid.stride, search.trail[position], coat)
        search.lit[position + 1] = search.lit[position] + dark


@kernel
def count_lit(grid: Contraption, search: Search, posts: range, counts: Span, exact: int) -> int:
    """The most tiles lit from any of the posts.

    `counts` gets the count of each entry below `exact`, and of others that were painted.
    """
    outside = grid.devices.outside
    plant(grid, search, posts)
    fill(search.reached, False)
    fill(search.canvas, 0)
    search.reached[outside], search.lengths[0], search.lit[0] = True, 0, 0
    leader, end, painted, best = outside, 0, 0, 0
    while leader != outside or search.children[outside] != NONE:
        child = search.children[leader]
        if child != NONE:
            search.children[leader], search.marks[child] = search.siblings[child], end
            leader, end = child, flood(grid.arms, search, child, end)
            continue
        entry = leader - outside - 1
        bound = search.lit[painted] + search.lengths[end] - search.lengths[painted]
        if entry >= 0 and (bound > best or entry < exact):
            repaint(grid, search, painted, end)
            painted, counts[entry], best = end, search.lit[end], max(best, search.lit[end])
        mark = search.marks[leader]
        if painted > mark:
            repaint(grid, search, painted, mark)
            painted = mark
        for position in range(mark, end):
            search.reached[search.trail[position]] = False
        leader, end = grid.components.bases[leader], mark
    return best
