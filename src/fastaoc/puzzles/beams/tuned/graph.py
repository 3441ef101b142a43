"""The graph that the later phases read, in which strands that all light each other are one node.

Such a group is a strongly connected component, which Tarjan's algorithm finds. Components are
numbered as they are completed, so each lights only lower numbers. A strand that no entry reaches
counts as the outside.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.bits import choose
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, fill, subspan
from fastaoc.puzzles.beams.tuned.pieces import OUTSIDE
from fastaoc.puzzles.beams.tuned.strands import Strands

UNSEEN = 0
FINISHED = 2**32 - 1  # higher than any position on the stack, so that `min` ignores it
LINK = 3  # numbers in each link


class Graph(NamedTuple):
    links: Span  # for each strand, in order: its component, and the two that it lights
    lengths: Span  # by component: the sum of its strands' lengths
    of_piece: Span  # the component


class Components(NamedTuple):
    total: int
    of_strand: Span
    order: Span  # the strands that some entry reaches, by component


class Descent(NamedTuple):
    lowest: Span  # by strand: the lowest position on the stack that it is known to reach
    stack: Span  # from position 1: the strands whose component is not complete
    path: Span  # the strands through which the search came to where it is


class Progress(NamedTuple):
    components: int
    strands: int


@kernel
def complete(descent: Descent, found: Components, done: Progress, members: Span) -> Progress:
    for index in range(len(members)):
        strand = found.order[done.strands + index] = members[index]
        found.of_strand[strand], descent.lowest[strand] = done.components, FINISHED
    return Progress(done.components + 1, done.strands + len(members))


@kernel
def explore(
    targets: Span, descent: Descent, found: Components, done: Progress, start: int
) -> Progress:
    """Complete every component that `start` reaches."""
    lowest, stack, path = descent
    strand, depth, top = start, 0, 1
    stack[top], lowest[start] = start, top
    while True:
        first, second = targets[2 * strand], targets[2 * strand + 1]
        target = choose(lowest[first] == UNSEEN, first, second)
        if lowest[target] == UNSEEN:
            path[depth] = strand
            strand, depth, top = target, depth + 1, top + 1
            stack[top], lowest[strand] = strand, top
            continue
        low = lowest[strand] = min(lowest[strand], lowest[first], lowest[second])
        if stack[low] == strand:
            done = complete(descent, found, done, subspan(stack, low, top + 1 - low))
            top = low - 1
        if depth == 0:
            return done
        strand, depth = path[depth - 1], depth - 1


@kernel
def condense(arena: Arena, strands: Strands, entries: Span) -> Components:
    """`entries` holds each entry's piece."""
    count = len(strands.lengths)
    found = Components(0, take(arena, np.uint32, count), take(arena, np.uint32, count))
    descent = Descent(
        lowest=take(arena, np.uint32, count),
        stack=take(arena, np.uint32, count),
        path=take(arena, np.uint32, count),
    )
    fill(found.of_strand, OUTSIDE)
    fill(descent.lowest, UNSEEN)
    descent.lowest[OUTSIDE] = FINISHED
    done = Progress(components=OUTSIDE + 1, strands=0)
    for entry in range(len(entries)):
        start = strands.of_piece[entries[entry]]
        if descent.lowest[start] == UNSEEN:
            done = explore(strands.targets, descent, found, done, start)
    return Components(done.components, found.of_strand, subspan(found.order, 0, done.strands))


@kernel
def link_at(graph: Graph, index: int) -> tuple[int, int, int]:
    return graph.links[LINK * index], graph.links[LINK * index + 1], graph.links[LINK * index + 2]


@kernel
def count_links(graph: Graph) -> int:
    return len(graph.links) // LINK


@kernel
def link_components(arena: Arena, strands: Strands, found: Components) -> Graph:
    graph = Graph(
        links=take(arena, np.uint32, LINK * len(found.order)),
        lengths=take(arena, np.uint32, found.total),
        of_piece=take(arena, np.uint32, len(strands.of_piece)),
    )
    fill(graph.lengths, 0)
    for index in range(len(found.order)):
        strand = found.order[index]
        source = graph.links[LINK * index] = found.of_strand[strand]
        graph.links[LINK * index + 1] = found.of_strand[strands.targets[2 * strand]]
        graph.links[LINK * index + 2] = found.of_strand[strands.targets[2 * strand + 1]]
        graph.lengths[source] += strands.lengths[strand]
    for piece in range(len(strands.of_piece)):
        graph.of_piece[piece] = found.of_strand[strands.of_piece[piece]]
    return graph


@kernel
def spread(graph: Graph, lanes: Span) -> None:
    """`lanes` has a word for each component. Give each bit to all that its component lights."""
    for index in range(count_links(graph) - 1, -1, -1):
        source, one, other = link_at(graph, index)
        bits = lanes[source]
        lanes[one] |= bits
        lanes[other] |= bits
    lanes[OUTSIDE] = 0
