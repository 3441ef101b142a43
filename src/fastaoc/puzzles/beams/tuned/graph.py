"""The graph of components, as the later phases read it."""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, fill
from fastaoc.puzzles.beams.tuned.components import Components
from fastaoc.puzzles.beams.tuned.pieces import OUTSIDE
from fastaoc.puzzles.beams.tuned.strands import Strands

LINK = 3  # numbers in one


class Graph(NamedTuple):
    links: Span  # for each strand, in order: its component, and the two that it lights
    lengths: Span  # by component: those of its strands, added up
    of_piece: Span  # the component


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
