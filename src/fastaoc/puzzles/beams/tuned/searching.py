"""Find the best entry by climbing the tree of components, from the outside up to the posts.

Going up from a base, a flood adds to the trail what the base did not reach, and coming down takes
it off again. So the large cycle is flooded and painted once for all entries. A branch is climbed
only if its weight leaves room to beat the best entry so far.
"""

from typing import NamedTuple

from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, skip_copies
from fastaoc.puzzles.beams.tuned.contraption import Contraption
from fastaoc.puzzles.beams.tuned.devices import count_all, post
from fastaoc.puzzles.beams.tuned.trail import (
    Trail,
    flood,
    most_lit,
    paint,
    retreat,
    start_trail,
    trail_after,
)
from fastaoc.puzzles.beams.tuned.tree import NONE, Posts, Tree, next_child, plant, tree_after

TOO_LONG = -1
NO_LIMIT = 2**62


class Search(NamedTuple):
    """One thread's task."""

    share: int  # which of the equal shares of the entries it takes
    shares: int
    wanted: int  # how many entries, from the first on, need their exact counts
    budget: int  # how many splitters and posts it may flood before it gives up


@kernel
def memory_after(previous: Span, grid: Contraption) -> tuple[Tree, Trail]:
    tree = tree_after(previous, count_all(grid.devices))
    return tree, trail_after(tree.trail_ends, grid.shape, count_all(grid.devices))


@kernel
def behind_shares(grid: Contraption, shares: int) -> Span:
    _, trail = memory_after(grid.counts, grid)
    return skip_copies(grid.counts, trail.canvas.stroke_bits, shares)


@kernel
def climb(grid: Contraption, tree: Tree, trail: Trail, budget: int) -> int:
    outside, found = grid.devices.outside, grid.components
    leader, extent, best = outside, start_trail(trail, outside), 0
    while budget >= 0:
        # A post above lights at most what is lit here, and as much more as it is heavier.
        weight_to_beat = found.weights[leader] + best - most_lit(trail, extent)
        child = next_child(tree, leader, weight_to_beat)
        if child != NONE:
            tree.trail_ends[child] = extent.end
            leader, extent = child, flood(grid.arms, trail, extent, child)
            budget -= extent.end - tree.trail_ends[child]
            continue
        if leader == outside:
            return best
        if leader >= post(grid.devices, 0):
            extent = paint(grid.devices, trail, extent)
            grid.counts[leader - post(grid.devices, 0)] = extent.coat.lit
            best = max(best, extent.coat.lit)
        leader, extent = found.bases[leader], retreat(trail, extent, tree.trail_ends[leader])
    return TOO_LONG


@kernel
def most_lit_tiles(grid: Contraption, leaders: int, search: Search) -> int:
    tree, trail = memory_after(behind_shares(grid, search.share), grid)
    first = post(grid.devices, 0)
    posts = Posts(first + search.share, search.shares, first + search.wanted - 1)
    plant(grid.components, tree, leaders, posts)
    return climb(grid, tree, trail, search.budget)
