"""The components as a tree: the outside is its root, each stands on its base, posts are leaves."""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.bits import choose
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, fill, span_after
from fastaoc.puzzles.beams.tuned.components import Components

NONE = 2**32 - 1
UNWANTED = -(2**62)  # a peak too low ever to be climbed
WANTED = 2**62  # and one too high ever to be passed over


class Tree(NamedTuple):
    """Tables by leader or post."""

    peaks: Span  # the greatest weight of any post above it
    children: Span  # the next child that waits for its turn
    siblings: Span
    trail_ends: Span  # where the trail ended before it was flooded


class Posts(NamedTuple):
    """The leaves of one thread's tree. Threads take turns, since neighbours cost about the same."""

    first: int
    step: int
    last_wanted: int  # those up to here are counted exactly, even if they cannot be the best


@kernel
def tree_after(previous: Span, devices: int) -> Tree:
    peaks = span_after(previous, np.int64, devices)
    children = span_after(peaks, np.uint32, devices)
    siblings = span_after(children, np.uint32, devices)
    return Tree(peaks, children, siblings, span_after(siblings, np.uint32, devices))


@kernel
def graft(tree: Tree, child: int, base: int) -> None:
    """Put the child first if it has the highest peak so far, and second if not.

    The first turn thus goes to a post that is likely to set a mark which few others can beat.
    """
    first = tree.children[base]
    highest = (first == NONE) | (tree.peaks[child] > tree.peaks[base])
    new_first = choose(highest, child, first)
    second = choose(highest, first, tree.siblings[new_first])
    tree.siblings[new_first] = child
    tree.siblings[child] = second
    tree.children[base], tree.peaks[base] = new_first, max(tree.peaks[base], tree.peaks[child])


@kernel
def plant(found: Components, tree: Tree, leaders: int, posts: Posts) -> None:
    fill(tree.peaks, UNWANTED)
    fill(tree.children, NONE)
    post = posts.first
    while post < len(tree.peaks):
        tree.peaks[post] = WANTED if post <= posts.last_wanted else found.weights[post]
        graft(tree, post, found.bases[post])
        post += posts.step
    for index in range(leaders - 1, -1, -1):
        graft(tree, found.completed[index], found.bases[found.completed[index]])


@kernel
def next_child(tree: Tree, leader: int, weight_to_beat: int) -> int:
    """Take the next child whose peak is high enough off the leader's list, or return NONE."""
    child = tree.children[leader]
    while child != NONE and tree.peaks[child] <= weight_to_beat:
        child = tree.siblings[child]
    if child != NONE:
        tree.children[leader] = tree.siblings[child]
    return child
