"""Beams with one flood for all the entries that share it.

    devices      mirrors and splitters, linked to their neighbours
    arms         the mirrors spliced out, which leaves a graph of splitters
    components   that graph's cycles, each taken as one
    contraption  those three together
    tree         each component on top of the heaviest that it leads to
    trail        the splitters reached, by breadth-first flood
    canvas       the tiles that they light
    searching    the best entry
    threaded     the same on several threads
    on_foot      plain searches, for a crowded grid whose beams do not spread

The evidence is the count of lit tiles for each entry.
"""

from fastaoc.jit.arena import (
    SOLVER_ARGUMENTS,
    Text,
    fits,
    leave_evidence,
    pack,
    slots_at,
    text_at,
    threads_offered,
)
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span
from fastaoc.jit.vectors import Vector
from fastaoc.puzzles.beams.shining import BACKSLASH, BAR, DASH, SLASH
from fastaoc.puzzles.beams.tuned.contraption import DEVICES, LEADERS, Contraption, assemble, lay_out
from fastaoc.puzzles.beams.tuned.devices import count_all
from fastaoc.puzzles.beams.tuned.on_foot import count_on_foot, is_crowded, lists_after, seen_after
from fastaoc.puzzles.beams.tuned.searching import (
    NO_LIMIT,
    TOO_LONG,
    Search,
    behind_shares,
    most_lit_tiles,
)
from fastaoc.puzzles.scan import bitmap_after, mark, measure, trimmed_size
from fastaoc.runtime import protocol

ARGUMENTS = SOLVER_ARGUMENTS

# Each thread would flood the large cycle for itself. So threads repay only a search that has to
# flood the same splitters again and again.
FLOODS_WORTH_THREADS = 3  # for each device


@kernel
def is_device(tiles: Vector) -> Vector:
    return (tiles == SLASH) | (tiles == BACKSLASH) | (tiles == BAR) | (tiles == DASH)


@kernel
def search(slots: Span, grid: Contraption, leaders: int) -> int:
    wanted = len(grid.counts) if slots[protocol.WANTS_EVIDENCE] else 1
    threads = threads_offered(slots)
    budget = NO_LIMIT if threads == 1 else FLOODS_WORTH_THREADS * count_all(grid.devices)
    best = most_lit_tiles(grid, leaders, Search(0, 1, wanted, budget))
    if best != TOO_LONG:
        return pack(grid.counts[0], best)
    slots[DEVICES], slots[LEADERS] = grid.devices.outside, leaders
    roomy = fits(slots, behind_shares(grid, threads))
    return protocol.NEEDS_THREADS if roomy else protocol.NEEDS_SCRATCH


@kernel
def light_up(slots: Span, grid: Contraption, text: Text, bitmap: Span) -> int:
    crowded = is_crowded(grid)
    if not fits(slots, behind_shares(grid, 1)):
        return protocol.NEEDS_SCRATCH
    if crowded and not fits(slots, lists_after(seen_after(grid), grid)):
        return protocol.NEEDS_SCRATCH
    leave_evidence(slots, grid.counts)
    best = count_on_foot(grid, text) if crowded else TOO_LONG
    if best != TOO_LONG:
        return pack(grid.counts[0], best)
    return search(slots, grid, assemble(grid, text, bitmap))


def solve(address: int, size: int, scratch: int) -> int:
    """`native.loading` compiles this as a C function. Python never calls it as it stands."""
    text, slots = text_at(address, trimmed_size(address, size)), slots_at(scratch)
    shape, bitmap = measure(text), bitmap_after(slots, text)
    if not shape.height:
        return protocol.NOT_CLEAN
    if not fits(slots, bitmap):
        return protocol.NEEDS_SCRATCH
    devices, empty = mark(text, bitmap, is_device)
    if devices + empty != shape.width * shape.height:
        return protocol.NOT_CLEAN
    return light_up(slots, lay_out(bitmap, shape, devices), text, bitmap)
