"""Work out the most that each entry can light.

Adding up the lengths of all that a component leads to gives a bound, but a loose one: crossings
count twice, and so does whatever is reached in two ways. On a real grid, most entries lead into one
large component, the *core*. The tiles that the core lights are counted exactly. An entry lights at
most that many, plus the lengths *beyond* the core: those of the components that the entry reaches
and the core does not.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import bulk_kernel, kernel, phase
from fastaoc.jit.spans import Span, fill
from fastaoc.puzzles.beams.tuned.graph import Graph, link_at, spread

MOST_TILES = 2**28  # more than any grid has. Without a cap, sums could double at every step


class Reach(NamedTuple):
    """Tables by component."""

    core: int
    core_length: int  # of all that the core lights
    whole: Span
    beyond: Span


@bulk_kernel
def find_core(graph: Graph) -> int:
    """Find the longest component.

    Its index is packed below its length, so that one `max` finds both.
    """
    longest = 0
    for component in range(len(graph.lengths)):
        longest = max(longest, graph.lengths[component] << 32 | component)
    return longest & (2**32 - 1)


@bulk_kernel
def own_lengths(graph: Graph, lit_by_core: Span, whole: Span, beyond: Span) -> int:
    core_length = 0
    for component in range(len(graph.lengths)):
        length = whole[component] = graph.lengths[component]
        beyond[component] = length * (1 - lit_by_core[component])
        core_length += length * lit_by_core[component]
    return core_length


@phase
def measure_reach(arena: Arena, graph: Graph) -> Reach:
    count, core = len(graph.lengths), find_core(graph)
    lit_by_core = take(arena, np.uint32, count)
    fill(lit_by_core, 0)
    lit_by_core[core] = 1
    spread(graph, lit_by_core)
    whole, beyond = take(arena, np.uint32, count), take(arena, np.uint32, count)
    core_length = own_lengths(graph, lit_by_core, whole, beyond)
    for index in range(len(graph.links)):
        source, target = link_at(graph, index)
        whole[source] = min(whole[source] + whole[target], MOST_TILES)
        beyond[source] = min(beyond[source] + beyond[target], MOST_TILES)
    return Reach(core, core_length, whole, beyond)


@kernel
def rule_out_lit(graph: Graph, reach: Reach) -> None:
    """Give a bound of 0 to each component that another lights, whose entry lights no less."""
    for index in range(len(graph.links)):
        reach.whole[link_at(graph, index)[1]] = 0
