"""Count many entries on foot, without walking again what they have in common.

On a long, thin grid, thousands of entries may join one chain of components, and each lights nearly
the same as its neighbour. So every component takes as its *parent* the one that it lights with the
longest way behind it. A search goes down that tree, and children start from a parent's footprints:

    outside <- a <- b <- c      b walks only the tiles that a leaves dark.
               ^    ^           Once c and e are done, b's steps are taken back,
               d    e           and d starts from a's footprints.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, checkpoint, roll_back, take
from fastaoc.jit.decorators import kernel, phase
from fastaoc.jit.spans import Span, fill
from fastaoc.puzzles.beams.tuned.footprints import (
    Effort,
    beam_of,
    shine,
    take_back,
    take_footprints,
)
from fastaoc.puzzles.beams.tuned.graph import Graph, link_at
from fastaoc.puzzles.beams.tuned.pieces import BAR, DASH, OUTSIDE, Layout
from fastaoc.puzzles.headings import DOWN, HEADINGS, RIGHT
from fastaoc.puzzles.scan import Scan, tile_at

# The search gives up once it has taken back more steps than these allow.
SPARE_STEPS_PER_TILE, STEPS_PER_COMPONENT = 2, 128
NONE = OUTSIDE


class Tree(NamedTuple):
    """Tables by component."""

    parent: Span
    first_child: Span
    sibling: Span


@kernel
def choose_parents(arena: Arena, graph: Graph) -> Span:
    count = len(graph.lengths)
    parent, behind = take(arena, np.uint32, count), take(arena, np.int32, count)
    fill(parent, OUTSIDE)
    fill(behind, -1)
    for index in range(len(graph.links)):
        source, target = link_at(graph, index)
        way = graph.lengths[target] + behind[target] + 1
        if way > behind[source]:
            parent[source], behind[source] = target, way
    return parent


@kernel
def grow_tree(arena: Arena, graph: Graph, sources: Span, entries: Span) -> Tree:
    """Build the tree of the entries' components and their ancestors, and of no others."""
    count = len(graph.lengths)
    first_child, sibling = take(arena, np.uint32, count), take(arena, np.uint32, count)
    tree, is_source = (
        Tree(choose_parents(arena, graph), first_child, sibling),
        take(arena, np.uint8, count),
    )
    fill(first_child, NONE)
    fill(is_source, 0)
    for index in range(len(entries)):
        is_source[sources[entries[index]]] = 1
    for component in range(count - 1, OUTSIDE, -1):
        if is_source[component] or first_child[component] != NONE:
            parent = tree.parent[component]
            sibling[component], first_child[parent] = first_child[parent], component
    return tree


@kernel
def find_beams(arena: Arena, grid: Scan, layout: Layout, graph: Graph) -> Span:
    """Find a beam that lights each component, from the edge or on a splitter's flat side."""
    beams = take(arena, np.uint32, len(graph.lengths))
    for entry in range(len(layout.entries)):
        beams[graph.of_piece[layout.entries[entry]]] = beam_of(grid.shape, entry)
    for device in range(grid.marked):
        place = layout.places[device]
        if tile_at(grid.text, place) == DASH:
            beams[graph.of_piece[layout.onward[2 * device]]] = HEADINGS * place + DOWN
        elif tile_at(grid.text, place) == BAR:
            beams[graph.of_piece[layout.onward[2 * device + 1]]] = HEADINGS * place + RIGHT
    return beams


@kernel
def next_in_preorder(tree: Tree, component: int) -> int:
    if tree.first_child[component] != NONE:
        return tree.first_child[component]
    while component != OUTSIDE and tree.sibling[component] == NONE:
        component = tree.parent[component]
    return NONE if component == OUTSIDE else tree.sibling[component]


@kernel
def count_down_tree(arena: Arena, grid: Scan, tree: Tree, beams: Span) -> Span:
    """Count the tiles that each component lights, or leave 0 if the search gives up before it."""
    most_steps, spare = HEADINGS * len(grid.text), SPARE_STEPS_PER_TILE * len(grid.text)
    prints = take_footprints(arena, grid, most_steps)
    lit, steps = take(arena, np.uint32, len(beams)), take(arena, np.uint32, len(beams))
    fill(lit, 0)
    component, taken, steps[OUTSIDE] = tree.first_child[OUTSIDE], 0, 0
    while component != NONE and spare > 0:
        inherited = Effort(lit[tree.parent[component]], steps[tree.parent[component]])
        take_back(prints, inherited.steps, taken)
        spare = min(spare + STEPS_PER_COMPONENT, most_steps) - (taken - inherited.steps)
        lit[component], taken = shine(grid, prints, beams[component], inherited, most_steps, False)
        steps[component], component = taken, next_in_preorder(tree, component)
    return lit


@phase
def count_by_backtracking(
    arena: Arena,
    grid: Scan,
    layout: Layout,
    graph: Graph,
    sources: Span,
    entries: Span,
    counts: Span,
) -> None:
    """Count the entries, as far as that takes time linear in the grid."""
    before, tree = checkpoint(arena), grow_tree(arena, graph, sources, entries)
    lit = count_down_tree(arena, grid, tree, find_beams(arena, grid, layout, graph))
    for index in range(len(entries)):
        counts[entries[index]] = lit[sources[entries[index]]]
    roll_back(arena, before)
