"""Devices (mirrors and splitters), linked so that a beam jumps from one to the next.

A device has a *port* on each of its four sides, and each port faces one other across a straight.
At every edge entry stands a *post*, numbered like a device, whose port faces into the grid.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Text
from fastaoc.jit.bits import choose, divide
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, span_after
from fastaoc.puzzles.beams.tuned.canvas import spot
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.scan import BURST, Shape

# A mirror joins its sides in pairs, and exclusive or with its twist gives a side's partner.
NO_MIRROR = 0
TWISTS = np.full(256, NO_MIRROR, np.uint8)
TWISTS[ord("/")], TWISTS[ord("\\")] = UP ^ LEFT, UP ^ RIGHT
OPPOSITE = UP ^ DOWN

SPLITTER_ENDS = np.full(256, UP, np.uint8)
SPLITTER_ENDS[ord("-")] = RIGHT


class Devices(NamedTuple):
    """Devices in reading order, then one that stands for the outside, then the posts."""

    outside: int  # which is also the number of mirrors and splitters
    spots: Span  # on the canvas; a post's is that of its edge tile
    twists: Span
    ends: Span  # one of a splitter's two pointed sides, or the side of a post that faces in
    nearest: Span  # by column, while linking
    facing: Span  # by port
    offsets: Span  # by port: added to that of the facing port, it gives the straight's length


@kernel
def count_entries(shape: Shape) -> int:
    return 2 * (shape.height + shape.width)


@kernel
def devices_after(previous: Span, total: int, shape: Shape) -> Devices:
    every = total + 1 + count_entries(shape)
    spots = span_after(previous, np.uint32, every + BURST)
    twists = span_after(spots, np.uint8, every)
    ends = span_after(twists, np.uint8, every)
    nearest = span_after(ends, np.uint32, shape.width)
    facing = span_after(nearest, np.uint32, HEADINGS * every)
    offsets = span_after(facing, np.int32, HEADINGS * every)
    return Devices(total, spots, twists, ends, nearest, facing, offsets)


@kernel
def count_all(devices: Devices) -> int:
    """Mirrors, splitters, the outside and the posts."""
    return len(devices.twists)


@kernel
def port(device: int, side: int) -> int:
    return HEADINGS * device + side


@kernel
def device_of(port: int) -> int:
    return port // HEADINGS


@kernel
def post(devices: Devices, entry: int) -> int:
    """Entries are numbered as in `shining.edge_entry`."""
    return devices.outside + 1 + entry


@kernel
def connect(devices: Devices, first: int, side: int, second: int) -> None:
    devices.facing[port(first, side)] = port(second, side ^ OPPOSITE)
    devices.facing[port(second, side ^ OPPOSITE)] = port(first, side)


@kernel
def locate(devices: Devices, shape: Shape, device: int, row: int, column: int) -> None:
    """A straight's length is row + column at its lower or right end, less the same at the other."""
    devices.spots[device] = spot(shape, row, column)
    devices.offsets[port(device, UP)] = devices.offsets[port(device, LEFT)] = row + column
    devices.offsets[port(device, DOWN)] = devices.offsets[port(device, RIGHT)] = -row - column


@kernel
def set_post(devices: Devices, shape: Shape, device: int, row: int, column: int, side: int) -> None:
    devices.twists[device], devices.ends[device] = NO_MIRROR, side
    locate(devices, shape, device, row, column)


@kernel
def link_posts(devices: Devices, shape: Shape) -> None:
    """Link the grid as if it were empty."""
    for row in range(shape.height):
        left, right = post(devices, row), post(devices, shape.height + row)
        set_post(devices, shape, left, row, 0, RIGHT)
        set_post(devices, shape, right, row, shape.width - 1, LEFT)
        connect(devices, left, RIGHT, right)
    for column in range(shape.width):
        top = post(devices, 2 * shape.height + column)
        set_post(devices, shape, top, 0, column, DOWN)
        set_post(devices, shape, top + shape.width, shape.height - 1, column, UP)
        devices.nearest[column] = top


@kernel
def link(devices: Devices, text: Text, shape: Shape) -> None:
    """Each device is taken for the last of its row until another follows, which saves a branch."""
    link_posts(devices, shape)
    row_before = -1
    for device in range(devices.outside):
        place = devices.spots[device]
        row = divide(place, shape.stride)
        column, tile = place - row * shape.stride, text[place]
        devices.twists[device], devices.ends[device] = TWISTS[tile], SPLITTER_ENDS[tile]
        locate(devices, shape, device, row, column)
        connect(devices, device, LEFT, choose(row == row_before, device - 1, post(devices, row)))
        connect(devices, device, RIGHT, post(devices, shape.height + row))
        connect(devices, device, UP, devices.nearest[column])
        devices.nearest[column], row_before = device, row
    for column in range(shape.width):
        bottom = post(devices, 2 * shape.height + shape.width + column)
        connect(devices, bottom, UP, devices.nearest[column])
