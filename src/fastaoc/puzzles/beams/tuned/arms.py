r"""Splice out the mirrors, which leaves a graph of splitters.

An *arm* is the way from a splitter's pointed end, or from a post, through any mirrors to the next
splitter or off the grid:

    ..-..\.      The - has one arm that leaves the grid, and one that reaches another -.
    .....-.

Whatever reaches a splitter lights both of its arms. That holds for a beam that passes
lengthwise too, because one arm is the way it came. So each splitter has two edges out of it.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.native.bits import choose
from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span, copy, span_after, subspan
from fastaoc.puzzles.beams.tuned.devices import NO_MIRROR, OPPOSITE, Devices, device_of, port
from fastaoc.puzzles.headings import DOWN, HEADINGS, UP

ARMS = 2


class Arms(NamedTuple):
    targets: Span  # two for each splitter and post: the splitter that the arm reaches, or outside
    lengths: Span  # by splitter and post: at least as many as the tiles that it adds
    far: Span  # by port: the port at the other end, beyond the mirrors spliced so far
    kinds: Span  # the mirrors, and behind them the splitters


@kernel
def arms_after(previous: Span, devices: int) -> Arms:
    targets = span_after(previous, np.uint32, ARMS * devices)
    lengths = span_after(targets, np.uint32, devices)
    far = span_after(lengths, np.uint32, HEADINGS * devices)
    return Arms(targets, lengths, far, span_after(far, np.uint32, devices))


@kernel
def sort_devices(devices: Devices, arms: Arms) -> int:
    """Returns how many are mirrors. Each is written to both ends, and one end moves on."""
    mirrors = 0
    for device in range(devices.outside):
        arms.kinds[mirrors] = arms.kinds[devices.outside - 1 - device + mirrors] = device
        mirrors += devices.twists[device] != NO_MIRROR
    return mirrors


@kernel
def splice(devices: Devices, arms: Arms, side: int, twist: int) -> None:
    """Join the two ways that meet at one face of a mirror, as in a doubly linked list."""
    partner = side ^ twist
    first, second = arms.far[side], arms.far[partner]
    arms.far[first], arms.far[second] = second, first
    devices.shares[first] += devices.shares[side] + devices.shares[partner]


@kernel
def follow(devices: Devices, arms: Arms, start: int) -> tuple[int, int]:
    """The arm's target and length. Between two pointed ends, only one direction counts."""
    end = arms.far[start]
    target = device_of(end)
    inside = target < devices.outside
    repeated = inside & (end < start) & ((end ^ devices.ends[target]) & 1 == 0)
    length = devices.shares[start] + devices.shares[end]
    return choose(inside, target, devices.outside), choose(repeated, 0, length)


@kernel
def record_arms(devices: Devices, arms: Arms, splitters: Span) -> None:
    for index in range(len(splitters)):
        splitter = splitters[index]
        start = port(splitter, devices.ends[splitter])
        arms.targets[ARMS * splitter], one = follow(devices, arms, start)
        arms.targets[ARMS * splitter + 1], other = follow(devices, arms, start ^ OPPOSITE)
        arms.lengths[splitter] = 1 + one + other
    for post in range(devices.outside + 1, len(arms.lengths)):
        arms.targets[ARMS * post], length = follow(devices, arms, port(post, devices.ends[post]))
        arms.targets[ARMS * post + 1], arms.lengths[post] = devices.outside, 1 + length


@kernel
def trace(devices: Devices, arms: Arms) -> None:
    copy(devices.facing, arms.far)
    mirrors = sort_devices(devices, arms)
    for index in range(mirrors):
        mirror = arms.kinds[index]
        splice(devices, arms, port(mirror, UP), devices.twists[mirror])
        splice(devices, arms, port(mirror, DOWN), devices.twists[mirror])
    record_arms(devices, arms, subspan(arms.kinds, mirrors, devices.outside - mirrors))
