"""Follow each entry's beam tile by tile, where that is quicker than linking all the devices.

It is on a crowded grid whose beams do not spread, such as one of mirrors only.
"""

import numpy as np

from fastaoc.jit.arena import Text, array_at
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, address_of, fill, span_after
from fastaoc.puzzles.beams.shining import darken, edge_entry, list_length, shine
from fastaoc.puzzles.beams.tuned.contraption import Contraption
from fastaoc.puzzles.beams.tuned.searching import TOO_LONG

CROWDED = 4  # a device on at least one tile in this many
LIT_PER_CELL = 4  # by all entries together, if no beam ever splits


@kernel
def is_crowded(grid: Contraption) -> bool:
    return CROWDED * grid.devices.outside >= grid.shape.width * grid.shape.height


@kernel
def lists_after(seen: Span, grid: Contraption) -> Span:
    lists: Span = span_after(seen, np.int32, list_length(len(seen), grid.devices.outside))
    return lists


@kernel
def seen_after(grid: Contraption) -> Span:
    seen: Span = span_after(grid.counts, np.uint8, grid.shape.width * grid.shape.height)
    return seen


@kernel
def count_on_foot(grid: Contraption, text: Text) -> int:
    """The most lit tiles, or TOO_LONG as soon as the entries so far have lit too many."""
    width, height, stride = grid.shape
    marks = seen_after(grid)
    room = lists_after(marks, grid)
    tiles = array_at(text.ctypes.data, np.uint8, (height, stride))[:, :width]
    seen = array_at(address_of(marks, 0), np.uint8, (height, width))
    lists = array_at(address_of(room, 0), np.int32, (len(room),))
    fill(marks, 0)
    best, allowance = 0, len(marks) // 4
    for entry in range(len(grid.counts)):
        allowance += LIT_PER_CELL * len(marks) // len(grid.counts) + 1
        count = shine(tiles, seen, lists, edge_entry(height, width, entry), allowance)
        if count > allowance:
            return TOO_LONG
        darken(seen, lists, count)
        grid.counts[entry], best, allowance = count, max(best, count), allowance - count
    return best
