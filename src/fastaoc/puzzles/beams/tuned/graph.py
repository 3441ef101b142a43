"""The graph that the later phases read, in which strands that all light each other are one node.

Such a group is a strongly connected component, which Tarjan's algorithm finds. Components are
numbered as they are completed, so each lights only lower numbers. A strand that no entry reaches
counts as the outside.

The search keeps one *state* for each strand. They are listed here from highest to lowest, so one
`max` finds a neighbour to visit, or else the lowest position on the stack that a strand reaches:

    not visited yet    UNSEEN
    on the stack       UNSEEN minus the lowest position on the stack that it is known to reach
    complete           the number of its component
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, checkpoint, roll_back, take
from fastaoc.jit.bits import choose
from fastaoc.jit.decorators import bulk_kernel, kernel, phase
from fastaoc.jit.spans import Span, fill, subspan
from fastaoc.puzzles.beams.tuned.pieces import HALF, OUTSIDE
from fastaoc.puzzles.beams.tuned.strands import Strands, hand_down, length_of, lit_by

UNSEEN = 2**32 - 1
ON_STACK = 2**31  # higher than any component, and lower than UNSEEN minus any position


class Graph(NamedTuple):
    links: Span  # packed (source, target) pairs. Links out of a component precede links into it
    lengths: Span  # by component: the sum of its strands' lengths
    of_piece: Span  # the component


class Descent(NamedTuple):
    states: Span  # by strand
    stack: Span  # from position 1: the strands whose component is not complete
    sums: Span  # by position: the length of the strands on the stack up to there
    path: Span  # the strands through which the search came to where it is


class Progress(NamedTuple):
    components: int
    links: int


@kernel
def link_at(graph: Graph, index: int) -> tuple[int, int]:
    return graph.links[index] >> HALF, graph.links[index] & ((1 << HALF) - 1)


@kernel
def add_link(links: Span, count: int, strand: int, lit_state: int) -> int:
    """List a link if it leads to a complete component, and return the new count.

    Any other link is written too, to avoid a branch, but is not counted.
    """
    links[count] = strand << HALF | lit_state
    return count + ((lit_state > OUTSIDE) & (lit_state < ON_STACK))


@kernel
def push(strands: Strands, descent: Descent, strand: int, top: int) -> None:
    descent.stack[top], descent.states[strand] = strand, UNSEEN - top
    descent.sums[top] = descent.sums[top - 1] + length_of(strands, strand)


@kernel
def complete(descent: Descent, lengths: Span, component: int, low: int, top: int) -> None:
    lengths[component] = descent.sums[top] - descent.sums[low - 1]
    for position in range(low, top + 1):
        descent.states[descent.stack[position]] = component


@kernel
def explore(
    strands: Strands, descent: Descent, graph: Graph, done: Progress, strand: int
) -> Progress:
    """Complete every component that the strand reaches."""
    states, stack, _, path = descent
    (components, links), depth, top = done, 0, 1
    push(strands, descent, strand, top)
    while True:
        first, second = lit_by(strands, strand)
        one, other = states[first], states[second]
        if max(one, other) == UNSEEN:
            path[depth] = strand
            strand, depth, top = choose(one == UNSEEN, first, second), depth + 1, top + 1
            push(strands, descent, strand, top)
            continue
        state = states[strand] = max(states[strand], one, other)
        links = add_link(graph.links, add_link(graph.links, links, strand, one), strand, other)
        low = UNSEEN - state
        if stack[low] == strand:
            complete(descent, graph.lengths, components, low, top)
            components, top = components + 1, low - 1
        if depth == 0:
            return Progress(components, links)
        strand, depth = path[depth - 1], depth - 1


@bulk_kernel
def leave_out_unseen(states: Span) -> None:
    """Turn UNSEEN into OUTSIDE, by a mask. A test would compile to slow masked stores."""
    for strand in range(len(states)):
        states[strand] &= (states[strand] - ON_STACK) >> HALF


@kernel
def start_links_at_components(graph: Graph) -> None:
    """Replace each link's source strand with its component, which `explore` did not know yet."""
    for index in range(len(graph.links)):
        strand, target = link_at(graph, index)
        graph.links[index] = graph.of_piece[strand] << HALF | target


@kernel
def enter(
    strands: Strands, descent: Descent, graph: Graph, done: Progress, strand: int
) -> Progress:
    """Complete every component that an entry's strand reaches.

    One of its ends meets the outside, which is 0, so the search starts at what the other lights.
    Unless that leads back, the strand is a component by itself, which takes no branch.
    """
    states, (first, second) = descent.states, lit_by(strands, strand)
    lit, length = first | second, length_of(strands, strand)
    if states[lit] == UNSEEN:
        done = explore(strands, descent, graph, done, lit)
    is_new = states[strand] == UNSEEN
    links = add_link(graph.links, done.links, strand, choose(is_new, states[lit], OUTSIDE))
    graph.lengths[done.components], states[strand] = length, min(states[strand], done.components)
    return Progress(done.components + is_new, links)


@phase
def condense(arena: Arena, strands: Strands, entries: Span) -> Graph:
    """Build the graph of the components that the entries reach.

    `entries` holds each entry's piece.
    """
    count = len(strands.of_piece)
    states = take(arena, np.uint32, count)
    room = Graph(take(arena, np.int64, 2 * count), take(arena, np.uint32, count + 1), states)
    before, stack = checkpoint(arena), take(arena, np.uint32, count)
    descent = Descent(states, stack, take(arena, np.uint32, count), take(arena, np.uint32, count))
    fill(states, UNSEEN)
    states[OUTSIDE], room.lengths[OUTSIDE], descent.sums[0] = OUTSIDE, 0, 0
    done = Progress(components=OUTSIDE + 1, links=0)
    for entry in range(len(entries)):
        done = enter(strands, descent, room, done, strands.of_piece[entries[entry]])
    roll_back(arena, before)
    leave_out_unseen(states)
    hand_down(strands, states)
    links, lengths = subspan(room.links, 0, done.links), subspan(room.lengths, 0, done.components)
    graph = Graph(links, lengths, states)
    start_links_at_components(graph)
    return graph


@kernel
def spread(graph: Graph, lanes: Span) -> None:
    """Give each bit to all that its component lights. `lanes` has a word for each component."""
    for index in range(len(graph.links) - 1, -1, -1):
        source, target = link_at(graph, index)
        lanes[target] |= lanes[source]
