r"""Cut the strands into pieces, in one sweep over the devices (the mirrors and splitters).

A *piece* is part of a strand. It grows at its two *ends*, numbered 2 * piece and 2 * piece + 1.
Ends move only right and down, so the sweep always knows which one arrives from the left, and which
from above. Every device but \ starts one fresh piece. At a /, one end of that piece goes right and
the other goes down:

    device   to the right   downward    what halts there
    \        from above     from left   nothing
    -        from left      fresh       the end from above, and the fresh piece's other end
    |        fresh          from above  the end from the left, and the fresh piece's other end
    /        fresh          fresh       both arriving ends, which light each other: a *corner*

A piece also starts beside each row and above each column. A place's *depth* is row + column + 1,
which every step along a piece increases.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.bits import choose
from fastaoc.jit.decorators import kernel, phase
from fastaoc.jit.spans import Span, subspan
from fastaoc.puzzles.scan import Scan, Shape, list_places

SLASH, BACKSLASH, BAR, DASH = b"/\\|-"
OUTSIDE = 0  # stands for outside the grid, as a piece, an end or a component
HALF = 32
PER_DEVICE = 3


class Layout(NamedTuple):
    """Which piece lies where."""

    shape: Shape
    row_ends: Span  # by row: the index after its last device
    devices: Span  # three numbers for each: its column, and the pieces that go on right and down
    entries: Span  # by entry: along the left edge, the right, the top, and then the bottom


class Pieces(NamedTuple):
    origins: Span  # by piece: the depth at which it starts
    halts: Span  # by end: the depth at which it halts, and the end that it meets there


@kernel
def halt(depth: int, met: int) -> int:
    return depth << HALF | met


@kernel
def lit_by(pieces: Pieces, piece: int) -> tuple[int, int]:
    """Return the pieces that the piece's two ends meet."""
    ends = (1 << HALF) - 1
    return (pieces.halts[2 * piece] & ends) >> 1, (pieces.halts[2 * piece + 1] & ends) >> 1


@kernel
def length_of(pieces: Pieces, piece: int) -> int:
    """Count the tiles between the piece's ends.

    A corner's tile goes with the end that arrives from the left.
    """
    depths = (pieces.halts[2 * piece] + pieces.halts[2 * piece + 1]) >> HALF
    return depths - 2 * pieces.origins[piece] - 1


@kernel
def come_in(layout: Layout, pieces: Pieces, entry: int, piece: int, depth: int) -> int:
    """Start a piece just outside the grid. Returns the end that goes in."""
    layout.entries[entry], pieces.origins[piece] = piece, depth
    pieces.halts[2 * piece] = halt(depth, OUTSIDE)
    return 2 * piece + 1


@kernel
def go_out(layout: Layout, pieces: Pieces, entry: int, end: int, depth: int) -> None:
    layout.entries[entry], pieces.halts[end] = end >> 1, halt(depth, OUTSIDE)


@kernel
def pass_device(
    pieces: Pieces, tile: int, depth: int, fresh: int, left: int, above: int
) -> tuple[int, int]:
    """Take the two ends that arrive at a device, and return those that go on right and down.

    A halt is recorded for every end, without branching. An end that goes on halts again later,
    which overwrites this.
    """
    pieces.origins[fresh] = depth
    pieces.halts[2 * fresh] = pieces.halts[above] = halt(depth, left)
    pieces.halts[2 * fresh + 1] = pieces.halts[left] = halt(depth + (tile == SLASH), above)
    down = choose(tile == BACKSLASH, left, choose(tile == BAR, above, 2 * fresh + 1))
    return choose(tile == BACKSLASH, above, choose(tile == DASH, left, 2 * fresh)), down


@phase
def sweep(grid: Scan, places: Span, layout: Layout, pieces: Pieces, falling: Span) -> Pieces:
    """Pass every device in reading order, and return the pieces' tables, cut to size.

    `falling` holds the end that comes down each column.
    """
    width, height, stride = grid.shape
    device, fresh = 0, 1 + width
    for row in range(height):
        left, fresh = come_in(layout, pieces, row, fresh, row), fresh + 1
        while places[device] < (row + 1) * stride:
            tile, column = grid.text[np.uint64(places[device])], places[device] - row * stride
            left, down = pass_device(pieces, tile, row + column + 1, fresh, left, falling[column])
            record = subspan(layout.devices, PER_DEVICE * device, PER_DEVICE)
            record[0], record[1], record[2] = column, left >> 1, down >> 1
            falling[column], device, fresh = down, device + 1, fresh + (tile != BACKSLASH)
        layout.row_ends[row] = device
        go_out(layout, pieces, height + row, left, row + width + 1)
    return Pieces(subspan(pieces.origins, 0, fresh), subspan(pieces.halts, 0, 2 * fresh))


@kernel
def take_layout(arena: Arena, shape: Shape, devices: int) -> Layout:
    return Layout(
        shape,
        row_ends=take(arena, np.uint32, shape.height),
        devices=take(arena, np.uint32, PER_DEVICE * devices),
        entries=take(arena, np.uint32, 2 * (shape.height + shape.width)),
    )


@kernel
def cut_pieces(arena: Arena, grid: Scan, layout: Layout) -> Pieces:
    width, height, _ = grid.shape
    most = 2 + width + height + grid.marked
    room = Pieces(origins=take(arena, np.uint32, most), halts=take(arena, np.int64, 2 * most))
    room.origins[OUTSIDE] = room.halts[OUTSIDE] = room.halts[OUTSIDE + 1] = 0
    falling, top = take(arena, np.uint32, width), 2 * height
    for column in range(width):
        falling[column] = come_in(layout, room, top + column, 1 + column, column)
    pieces = sweep(grid, list_places(arena, grid), layout, room, falling)
    for column in range(width):
        go_out(layout, pieces, top + width + column, falling[column], height + column + 1)
    return pieces
