r"""Devices (mirrors and splitters), linked so that a beam jumps from one to the next.

A *beam* is a device and a heading. Outside every edge entry stands a *post*, numbered like a
device, where that entry's beam starts and where a beam that leaves there ends.

An *arm* is the way of one beam out of a splitter or a post, through mirrors, to the next splitter
or off the grid:

    ..\..|..      Whatever reaches the - lights both of its arms, and so reaches the |.
    ..\--/..

That holds for a beam that passes lengthwise too, because one arm is the way it came. So splitters
form a graph with two edges out of each.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.native.bits import choose, divide
from fastaoc.native.calling import Text
from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span, span_after
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.scanning import BURST, Shape

# A mirror turns a heading by exclusive or: / swaps up with right, and \ swaps up with left.
NO_MIRROR = 0
TWISTS = np.zeros(256, np.uint8)
TWISTS[ord("/")], TWISTS[ord("\\")] = UP ^ RIGHT, UP ^ LEFT
REVERSE = UP ^ DOWN
HORIZONTAL_SPLITTER = ord("-")


class Devices(NamedTuple):
    """Devices in reading order, then one that stands for the outside, then the posts."""

    outside: int
    places: Span  # a post's place is that of its edge tile
    diagonals: Span  # row + column, whose difference is the distance along either axis
    twists: Span
    onward: Span  # by beam that leaves a device: the beam that arrives at the next
    nearest: Span  # by column, while linking


@kernel
def count_entries(shape: Shape) -> int:
    return 2 * (shape.height + shape.width)


@kernel
def devices_after(previous: Span, total: int, shape: Shape) -> Devices:
    every = total + 1 + count_entries(shape)
    places = span_after(previous, np.uint32, every + BURST)
    diagonals = span_after(places, np.uint32, every)
    twists = span_after(diagonals, np.uint8, every)
    onward = span_after(twists, np.uint32, HEADINGS * every)
    nearest = span_after(onward, np.uint32, shape.width)
    return Devices(total, places, diagonals, twists, onward, nearest)


@kernel
def beam(device: int, heading: int) -> int:
    return HEADINGS * device + heading


@kernel
def device_of(beam: int) -> int:
    return beam // HEADINGS


@kernel
def post(devices: Devices, entry: int) -> int:
    """Entries are numbered along the left edge, the right, the top, and then the bottom."""
    return devices.outside + 1 + entry


@kernel
def entry_heading(shape: Shape, entry: int) -> int:
    if entry < 2 * shape.height:
        return RIGHT if entry < shape.height else LEFT
    return DOWN if entry < 2 * shape.height + shape.width else UP


@kernel
def connect(devices: Devices, first: int, second: int, heading: int) -> None:
    devices.onward[beam(first, heading)] = beam(second, heading)
    devices.onward[beam(second, heading ^ REVERSE)] = beam(first, heading ^ REVERSE)


@kernel
def place_post(devices: Devices, shape: Shape, device: int, row: int, column: int) -> None:
    devices.places[device] = row * shape.stride + column
    devices.diagonals[device] = row + column
    devices.twists[device] = NO_MIRROR


@kernel
def link_posts(devices: Devices, shape: Shape) -> None:
    """Link the grid as if it were empty."""
    for row in range(shape.height):
        left, right = post(devices, row), post(devices, shape.height + row)
        place_post(devices, shape, left, row, 0)
        place_post(devices, shape, right, row, shape.width - 1)
        connect(devices, left, right, RIGHT)
    for column in range(shape.width):
        top = post(devices, 2 * shape.height + column)
        place_post(devices, shape, top, 0, column)
        place_post(devices, shape, top + shape.width, shape.height - 1, column)
        devices.nearest[column] = top


@kernel
def link(devices: Devices, text: Text, shape: Shape) -> None:
    """Each device is taken for the last of its row until another follows, which saves a branch."""
    link_posts(devices, shape)
    row_before = -1
    for device in range(devices.outside):
        place = devices.places[device]
        row = divide(place, shape.stride)
        column = place - row * shape.stride
        devices.diagonals[device], devices.twists[device] = row + column, TWISTS[text[place]]
        connect(devices, choose(row == row_before, device - 1, post(devices, row)), device, RIGHT)
        connect(devices, device, post(devices, shape.height + row), RIGHT)
        connect(devices, devices.nearest[column], device, DOWN)
        devices.nearest[column], row_before = device, row
    for column in range(shape.width):
        bottom = post(devices, 2 * shape.height + shape.width + column)
        connect(devices, devices.nearest[column], bottom, DOWN)
