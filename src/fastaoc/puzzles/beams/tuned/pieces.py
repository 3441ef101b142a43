r"""Cut the strands into pieces, in one sweep over the devices (the mirrors and splitters).

A *piece* is part of a strand. It grows at its two *ends*, numbered 2 * piece and 2 * piece + 1.
Ends move only right and down, so the sweep always knows which one arrives from the left, and which
from above. Every device but \ starts one fresh piece. At a /, one end of that piece goes right and
the other goes down:

    device   to the right   downward    what halts there
    \        from above     from left   nothing
    -        from left      fresh       the end from above, and the fresh piece's other end
    |        fresh          from above  the end from the left, and the fresh piece's other end
    /        fresh          fresh       both arriving ends, which `strands` joins: a *corner*

A piece also starts beside each row and above each column. A place's *depth* is row + column, which
every step along a piece increases. So a length is a sum of *shares*, one for each end: the depth at
which it halts, which is negated for an end that halts where its piece starts.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.bits import choose
from fastaoc.jit.decorators import kernel, phase
from fastaoc.jit.spans import Span, Text, subspan
from fastaoc.puzzles.scan import Scan, Shape, list_places

SLASH, BACKSLASH, BAR, DASH = b"/\\|-"
OUTSIDE = 0  # stands for outside the grid, as a piece, an end or a component
HALF = 32


class Layout(NamedTuple):
    """Which piece lies where."""

    shape: Shape
    places: Span  # of the devices
    row_ends: Span  # by row: the index after its last device
    onward: Span  # two for each device: the pieces that go on right and down
    entries: Span  # by entry: along the left edge, the right, the top, and then the bottom


class Pieces(NamedTuple):
    halts: Span  # by end: its share of the length, and the end that it meets
    corners: Span  # two for each: the end that arrives from the left, and the fresh piece


@kernel
def halt(share: int, met: int) -> int:
    return (share << HALF) + met


@kernel
def share_of(halted: int) -> int:
    return halted >> HALF


@kernel
def met_by(halted: int) -> int:
    return halted & (1 << HALF) - 1


@kernel
def come_in(layout: Layout, halts: Span, entry: int, piece: int, depth: int) -> int:
    """Start a piece just outside the grid. Returns the end that goes in."""
    layout.entries[entry], halts[2 * piece + 1] = piece, halt(-depth, OUTSIDE)
    return 2 * piece


@kernel
def go_out(layout: Layout, halts: Span, entry: int, end: int, depth: int) -> None:
    layout.entries[entry], halts[end] = end >> 1, halt(depth, OUTSIDE)


@kernel
def pass_device(
    halts: Span, tile: int, depth: int, fresh: int, left: int, above: int
) -> tuple[int, int]:
    """Take the two ends that arrive at a device, and return those that go on right and down.

    `fresh` is the first end of the fresh piece.

    Halts are recorded as for a splitter, without branching. An end that goes on halts again later,
    which overwrites this. At a corner, the end from the left thus meets the end from above.
    """
    flat, lengthwise = choose(tile == DASH, above, left), choose(tile == DASH, left, above)
    halts[flat], halts[fresh + 1] = halt(depth, lengthwise), halt(-depth, lengthwise)
    right = choose(tile == DASH, left, fresh)
    down = choose(tile == BAR, above, fresh + (tile == SLASH))
    return choose(tile == BACKSLASH, above, right), choose(tile == BACKSLASH, left, down)


@phase
def sweep(text: Text, layout: Layout, room: Pieces, falling: Span) -> Pieces:
    """Pass every device in reading order, and return the pieces' tables, cut to size.

    `falling` holds the end that comes down each column.
    """
    (width, height, stride), places, (halts, corners) = layout.shape, layout.places, room
    device, side, fresh = 0, 0, 1 + width
    for row in range(height):
        left, fresh = come_in(layout, halts, row, fresh, row - 1), fresh + 1
        while places[device] < (row + 1) * stride:
            tile, column = text[np.uint64(places[device])], places[device] - row * stride
            corners[side], corners[side + 1], side = left, fresh, side + 2 * (tile == SLASH)
            left, down = pass_device(halts, tile, row + column, 2 * fresh, left, falling[column])
            layout.onward[2 * device], layout.onward[2 * device + 1] = left >> 1, down >> 1
            falling[column], device, fresh = down, device + 1, fresh + (tile != BACKSLASH)
        layout.row_ends[row] = device
        go_out(layout, halts, height + row, left, row + width)
    return Pieces(subspan(halts, 0, 2 * fresh), subspan(corners, 0, side))


@kernel
def take_layout(arena: Arena, grid: Scan) -> Layout:
    width, height, _ = grid.shape
    return Layout(
        grid.shape,
        list_places(arena, grid, burst=10),
        row_ends=take(arena, np.uint32, height),
        onward=take(arena, np.uint32, 2 * grid.marked),
        entries=take(arena, np.uint32, 2 * (height + width)),
    )


@kernel
def cut_pieces(arena: Arena, grid: Scan, layout: Layout) -> Pieces:
    width, height, _ = grid.shape
    halts = take(arena, np.int64, 2 * (2 + width + height + grid.marked))
    halts[OUTSIDE] = halts[OUTSIDE + 1] = 0
    room = Pieces(halts, corners=take(arena, np.uint32, 2 * grid.marked))
    falling, top = take(arena, np.uint32, width), 2 * height
    for column in range(width):
        falling[column] = come_in(layout, halts, top + column, 1 + column, column - 1)
    pieces = sweep(grid.text, layout, room, falling)
    for column in range(width):
        go_out(layout, halts, top + width + column, falling[column], height + column)
    return pieces
