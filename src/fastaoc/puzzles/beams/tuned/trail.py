"""The trail: the splitters that a beam reaches, in the order found, and at last its post.

It grows by a breadth-first flood and shrinks from its end. Their arms are listed beside it, and are
painted only on demand, so the painted ones are always at the start of that list.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.bits import choose
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, fill, prefetch, span_after
from fastaoc.puzzles.beams.tuned.arms import ARMS, UNPAINTED, Arms
from fastaoc.puzzles.beams.tuned.canvas import Canvas, Coat, canvas_after, paint_straight, wipe
from fastaoc.puzzles.beams.tuned.devices import NO_MIRROR, Devices, device_of
from fastaoc.puzzles.headings import RIGHT
from fastaoc.puzzles.scan import Shape

FORESIGHT = 4  # arms


class Trail(NamedTuple):
    reached: Span  # by device
    devices: Span
    lengths_before: Span  # by position on the trail: the summed lengths of all before it
    arms_before: Span  # by position on the trail
    starts: Span  # the list of arms, each as its port
    strokes_before: Span  # by position in that list, as far as it is painted
    canvas: Canvas


class Extent(NamedTuple):
    """How long the trail is, and how much of it is painted."""

    end: int
    painted: int
    coat: Coat


@kernel
def trail_after(previous: Span, shape: Shape, devices: int) -> Trail:
    reached = span_after(previous, np.uint8, devices)
    found = span_after(reached, np.uint32, devices + 1)
    lengths = span_after(found, np.uint32, devices + 1)
    arms = span_after(lengths, np.uint32, devices + 1)
    starts = span_after(arms, np.uint32, ARMS * devices + 1)
    strokes = span_after(starts, np.uint32, ARMS * devices + 1)
    return Trail(
        reached, found, lengths, arms, starts, strokes, canvas_after(strokes, shape, devices)
    )


@kernel
def start_trail(trail: Trail, outside: int) -> Extent:
    fill(trail.reached, False)
    fill(trail.canvas.dark, -1)
    trail.reached[outside] = True
    trail.lengths_before[0] = trail.arms_before[0] = trail.strokes_before[0] = 0
    return Extent(0, 0, Coat(0, 0))


@kernel
def most_lit(trail: Trail, extent: Extent) -> int:
    """An upper bound, which is exact if all is painted."""
    return extent.coat.lit + trail.lengths_before[extent.end] - trail.lengths_before[extent.painted]


@kernel
def flood(arms: Arms, trail: Trail, extent: Extent, start: int) -> Extent:
    """Add all that `start` reaches. The trail itself is the queue, and grows without a branch."""
    position, end = extent.end, extent.end + 1
    trail.devices[position], trail.reached[start] = start, True
    length, listed = trail.lengths_before[position], trail.arms_before[position]
    while position < end:
        device = trail.devices[position]
        for side in range(ARMS):
            target, port = arms.targets[ARMS * device + side], arms.starts[ARMS * device + side]
            trail.devices[end], trail.starts[listed] = target, port
            end, listed = end + (not trail.reached[target]), listed + (port != UNPAINTED)
            trail.reached[target] = True
            prefetch(arms.targets, ARMS * target)
            prefetch(arms.starts, ARMS * target)
            prefetch(arms.lengths, target)
        position, length = position + 1, length + arms.lengths[device]
        trail.lengths_before[position], trail.arms_before[position] = length, listed
    return Extent(end, extent.painted, extent.coat)


@kernel
def retreat(trail: Trail, extent: Extent, end: int) -> Extent:
    for position in range(end, extent.end):
        trail.reached[trail.devices[position]] = False
    if extent.painted <= end:
        return Extent(end, extent.painted, extent.coat)
    kept = trail.strokes_before[trail.arms_before[end]]
    return Extent(end, end, wipe(trail.canvas, extent.coat, kept))


@kernel
def foresee(devices: Devices, port: int) -> None:
    """On a large grid, a flood's arms lie all over the memory."""
    prefetch(devices.facing, port)
    prefetch(devices.spots, device_of(port))
    prefetch(devices.twists, device_of(port))


@kernel
def paint(devices: Devices, trail: Trail, extent: Extent) -> Extent:
    """Paint the rest. One loop runs on from arm to arm, as their ends cannot be predicted."""
    arm, arms, coat = trail.arms_before[extent.painted], trail.arms_before[extent.end], extent.coat
    tip = trail.starts[arm]
    while arm < arms:
        foresee(devices, trail.starts[min(arm + 2 * FORESIGHT, arms - 1)])
        foresee(devices, devices.facing[trail.starts[min(arm + FORESIGHT, arms - 1)]])
        arrival = devices.facing[tip]
        one, other = devices.spots[device_of(tip)], devices.spots[device_of(arrival)]
        level = tip % 2 == RIGHT % 2
        coat = paint_straight(trail.canvas, coat, min(one, other), max(one, other), level)
        trail.strokes_before[arm + 1] = coat.strokes
        twist = devices.twists[device_of(arrival)]
        tip = choose(twist == NO_MIRROR, trail.starts[arm + 1], arrival ^ twist)
        arm += twist == NO_MIRROR
    return Extent(extent.end, extent.end, coat)
