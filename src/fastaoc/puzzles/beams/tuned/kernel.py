"""The phases of the beam solver, in order."""

import numpy as np

from fastaoc.jit.arena import (
    Arena,
    add_evidence,
    checkpoint,
    finish,
    open_arena,
    roll_back,
    spend,
    take,
    wants_evidence,
    wants_part2,
)
from fastaoc.jit.decorators import kernel
from fastaoc.jit.parallel import thread_count
from fastaoc.jit.spans import Span, fill, subspan
from fastaoc.jit.vectors import Vector
from fastaoc.puzzles.beams.tuned.bounds import measure_reach
from fastaoc.puzzles.beams.tuned.footprints import Effort, count_on_foot, shine, take_footprints
from fastaoc.puzzles.beams.tuned.graph import condense
from fastaoc.puzzles.beams.tuned.pieces import BACKSLASH, BAR, DASH, SLASH, cut_pieces, take_layout
from fastaoc.puzzles.beams.tuned.search import find_best, highest
from fastaoc.puzzles.beams.tuned.strands import join_pieces
from fastaoc.puzzles.headings import HEADINGS, RIGHT
from fastaoc.puzzles.scan import Scan, scan
from fastaoc.runtime.protocol import NO_PART2, QUERY

CROWDED = 8  # a device on at least one tile in this many, which is more than on a real grid
# Building the graph and counting its first round take about as long as this many tile-by-tile steps
# for each device.
STEPS_PER_DEVICE = 16
# A square grid of LARGE tiles may need WORST_SWEEPS sweeps to count all its entries. `spend` may
# stop the kernel and have it started again, so a grid that large declares this work at the start.
LARGE, WORST_SWEEPS = 1 << 20, 65


@kernel
def is_device(tiles: Vector) -> Vector:
    return (tiles == SLASH) | (tiles == BACKSLASH) | (tiles == BAR) | (tiles == DASH)


@kernel
def count_all_on_foot(arena: Arena, grid: Scan, counts: Span) -> bool:
    """Try to count every entry tile by tile, and return whether that kept within its budget.

    On a crowded grid whose beams do not spread, the graph would cost more than it saves.
    """
    before, budget = checkpoint(arena), STEPS_PER_DEVICE * grid.marked
    entries = take(arena, np.uint32, len(counts))
    # Alternate between the two halves of the entries, so that the first few are typical.
    for turn in range(len(entries)):
        entries[turn] = (turn + (turn & 1) * (len(entries) - 1)) // 2
    counted = count_on_foot(grid, take_footprints(arena, grid, budget), entries, counts, budget)
    roll_back(arena, before)
    return counted


@kernel
def count_by_lanes(arena: Arena, grid: Scan, counts: Span, threads: int) -> int:
    layout = take_layout(arena, grid)
    graph = condense(arena, join_pieces(arena, cut_pieces(arena, grid, layout)), layout.entries)
    return find_best(arena, grid, layout, graph, measure_reach(arena, graph), counts, threads)


@kernel
def trace(arena: Arena, grid: Scan, beam: int) -> int:
    """Count the tiles that one beam lights.

    The evidence is a bitmask for each place: the headings with which the beam enters it.
    """
    most_steps = HEADINGS * len(grid.text)
    prints = take_footprints(arena, grid, most_steps)
    add_evidence(arena, prints.seen)
    return shine(grid, prints, beam, Effort(0, 0), most_steps, wants_evidence(arena)).lit


@kernel
def solve(address: int, size: int, scratch: int) -> int:
    """Solve the grid at that address, and return a status.

    The evidence is the count of lit tiles for each entry. A query is 1 + the beam to trace.
    """
    arena = open_arena(scratch)
    threads = thread_count(arena) if wants_part2(arena) else 1
    if size >= LARGE:
        spend(arena, WORST_SWEEPS * size)
    grid = scan(arena, address, size, is_device, others=0)
    if arena[QUERY]:
        return finish(arena, trace(arena, grid, arena[QUERY] - 1), 0)
    if not wants_part2(arena):
        return finish(arena, trace(arena, grid, RIGHT), NO_PART2)
    entries = 2 * (grid.shape.width + grid.shape.height)
    counts = take(arena, np.uint32, entries + 1)
    fill(counts, 0)
    of_entries = subspan(counts, 0, entries)
    add_evidence(arena, of_entries)
    if CROWDED * grid.marked >= len(grid.text) and count_all_on_foot(arena, grid, of_entries):
        return finish(arena, counts[0], highest(of_entries))
    best = count_by_lanes(arena, grid, counts, threads)
    return finish(arena, counts[0], best)
