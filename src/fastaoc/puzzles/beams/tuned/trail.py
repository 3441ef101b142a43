"""The trail: the splitters that the beam reaches, in the order in which they were found.

It grows by a breadth-first flood and shrinks from its end. It is painted only on demand, so the
painted part is always a stretch at its start.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.native.bits import choose
from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span, fill, span_after
from fastaoc.puzzles.beams.tuned.arms import ARMS, Arms
from fastaoc.puzzles.beams.tuned.canvas import Canvas, Coat, canvas_after, paint_straight, wipe
from fastaoc.puzzles.beams.tuned.devices import NO_MIRROR, OPPOSITE, Devices, device_of, port
from fastaoc.puzzles.scanning import Shape


class Trail(NamedTuple):
    reached: Span  # by device
    devices: Span
    lengths: Span  # by position: the summed lengths of all before it
    strokes: Span  # by position, as far as it is painted: the strokes of all before it
    canvas: Canvas


class Extent(NamedTuple):
    end: int
    painted: int
    coat: Coat


@kernel
def trail_after(previous: Span, shape: Shape, devices: int) -> Trail:
    reached = span_after(previous, np.uint8, devices)
    found = span_after(reached, np.uint32, devices + 1)
    lengths = span_after(found, np.uint32, devices + 1)
    strokes = span_after(lengths, np.uint32, devices + 1)
    return Trail(reached, found, lengths, strokes, canvas_after(strokes, shape, devices))


@kernel
def start_trail(trail: Trail, outside: int) -> Extent:
    fill(trail.reached, False)
    fill(trail.canvas.dark, -1)
    trail.reached[outside], trail.lengths[0], trail.strokes[0] = True, 0, 0
    return Extent(0, 0, Coat(0, 0))


@kernel
def most_lit(trail: Trail, extent: Extent) -> int:
    """An upper bound, which is exact if all is painted."""
    return extent.coat.lit + trail.lengths[extent.end] - trail.lengths[extent.painted]


@kernel
def flood(arms: Arms, trail: Trail, extent: Extent, start: int) -> Extent:
    """Add all that `start` reaches. The trail itself is the queue."""
    position, end = extent.end, extent.end + 1
    trail.devices[position], trail.reached[start] = start, True
    while position < end:
        device = trail.devices[position]
        trail.lengths[position + 1] = trail.lengths[position] + arms.lengths[device]
        for arm in range(ARMS):
            target = arms.targets[ARMS * device + arm]
            trail.devices[end] = target
            end += not trail.reached[target]
            trail.reached[target] = True
        position += 1
    return Extent(end, extent.painted, extent.coat)


@kernel
def retreat(trail: Trail, extent: Extent, end: int) -> Extent:
    for position in range(end, extent.end):
        trail.reached[trail.devices[position]] = False
    if extent.painted <= end:
        return Extent(end, extent.painted, extent.coat)
    return Extent(end, end, wipe(trail.canvas, extent.coat, trail.strokes[end]))


@kernel
def start_of(devices: Devices, trail: Trail, arm: int) -> int:
    device = trail.devices[arm // ARMS]
    return port(device, devices.ends[device] ^ arm % ARMS * OPPOSITE)


@kernel
def paint(devices: Devices, trail: Trail, extent: Extent) -> Extent:
    """Paint the rest. One loop runs on from arm to arm, as their ends cannot be predicted."""
    arm, last_arm, coat = ARMS * extent.painted, ARMS * extent.end - 1, extent.coat
    tip = start_of(devices, trail, arm)
    while arm <= last_arm:
        arrival = devices.facing[tip]
        one, other = devices.spots[device_of(tip)], devices.spots[device_of(arrival)]
        coat = paint_straight(trail.canvas, coat, min(one, other), max(one, other), tip & 1 == 1)
        trail.strokes[arm // ARMS + 1] = coat.strokes
        twist = devices.twists[device_of(arrival)]
        next_start = start_of(devices, trail, min(arm + 1, last_arm))
        tip = choose(twist == NO_MIRROR, next_start, arrival ^ twist)
        arm += twist == NO_MIRROR
    return Extent(extent.end, extent.end, coat)
