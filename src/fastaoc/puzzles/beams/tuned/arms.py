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

from fastaoc.jit.bits import choose
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, copy, prefetch, span_after, subspan
from fastaoc.puzzles.beams.tuned.devices import NO_MIRROR, OPPOSITE, Devices, device_of, port
from fastaoc.puzzles.headings import DOWN, HEADINGS, UP

ARMS = 2
FORESIGHT = 1 << 13  # devices; a splice reaches some rows ahead, in no order that could be guessed
UNPAINTED = 2**32 - 1


class Arms(NamedTuple):
    targets: Span  # two for each splitter and post: the splitter that the arm reaches, or outside
    lengths: Span  # by splitter and post: at least as many as the tiles that it adds
    starts: Span  # two each: the port where the arm starts, or UNPAINTED
    far: Span  # by port: the port at the other end, beyond the mirrors spliced so far
    by_kind: Span  # the mirrors, and behind them the splitters


@kernel
def arms_after(previous: Span, devices: int) -> Arms:
    targets = span_after(previous, np.uint32, ARMS * devices)
    lengths = span_after(targets, np.uint32, devices)
    starts = span_after(lengths, np.uint32, ARMS * devices)
    far = span_after(starts, np.uint32, HEADINGS * devices)
    return Arms(targets, lengths, starts, far, span_after(far, np.uint32, devices))


@kernel
def sort_devices(devices: Devices, arms: Arms) -> int:
    """Returns how many are mirrors. Each is written to both ends, and one end moves on."""
    mirrors = 0
    for device in range(devices.outside):
        arms.by_kind[mirrors] = arms.by_kind[devices.outside - 1 - device + mirrors] = device
        mirrors += devices.twists[device] != NO_MIRROR
    return mirrors


@kernel
def splice(devices: Devices, arms: Arms, side: int, twist: int) -> None:
    """Join the two ways that meet at one face of a mirror, as in a doubly linked list.

    One end takes over the mirror's offsets, so that those of both ends still add up to the length.
    """
    partner = side ^ twist
    first, second = arms.far[side], arms.far[partner]
    arms.far[first], arms.far[second] = second, first
    devices.offsets[first] += devices.offsets[side] + devices.offsets[partner]


@kernel
def record_arm(devices: Devices, arms: Arms, arm: int, start: int) -> int:
    """Returns its length. Two arms that meet head on are alike, so one stands for both."""
    end = arms.far[start]
    target = device_of(end)
    inside = target < devices.outside
    pointed = (end ^ devices.ends[target]) & 1 == 0  # both sides lie on the same axis
    repeated = inside & pointed & (end < start)
    arms.targets[arm] = choose(inside, target, devices.outside)
    arms.starts[arm] = choose(repeated, UNPAINTED, start)
    return int(choose(repeated, 0, devices.offsets[start] + devices.offsets[end]))


@kernel
def record_arms(devices: Devices, arms: Arms, splitters: Span) -> None:
    for index in range(len(splitters)):
        splitter = splitters[index]
        prefetch(devices.offsets, port(splitter - FORESIGHT, UP))  # they are listed backward
        start = port(splitter, devices.ends[splitter])
        one = record_arm(devices, arms, ARMS * splitter, start)
        other = record_arm(devices, arms, ARMS * splitter + 1, start ^ OPPOSITE)
        arms.lengths[splitter] = 1 + one + other
    for post in range(devices.outside + 1, len(arms.lengths)):
        start = port(post, devices.ends[post])
        arms.lengths[post] = 1 + record_arm(devices, arms, ARMS * post, start)
        # A post has no second arm.
        arms.targets[ARMS * post + 1], arms.starts[ARMS * post + 1] = devices.outside, UNPAINTED


@kernel
def trace(devices: Devices, arms: Arms) -> None:
    copy(devices.facing, arms.far)
    mirrors = sort_devices(devices, arms)
    for index in range(mirrors):
        mirror = arms.by_kind[index]
        prefetch(arms.far, port(mirror + FORESIGHT, UP))
        prefetch(devices.offsets, port(mirror + FORESIGHT, UP))
        splice(devices, arms, port(mirror, UP), devices.twists[mirror])
        splice(devices, arms, port(mirror, DOWN), devices.twists[mirror])
    record_arms(devices, arms, subspan(arms.by_kind, mirrors, devices.outside - mirrors))
