"""Follow every arm to its end, which gives the graph of splitters."""

from typing import NamedTuple

import numpy as np

from fastaoc.native.calling import Text
from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span, fill, span_after
from fastaoc.puzzles.beams.tuned.devices import (
    HORIZONTAL_SPLITTER,
    NO_MIRROR,
    REVERSE,
    Devices,
    beam,
    count_entries,
    device_of,
    entry_heading,
    post,
)
from fastaoc.puzzles.headings import RIGHT, UP
from fastaoc.puzzles.scanning import Shape

ARMS = 2  # a post uses one of them, and the other leads nowhere


class Arms(NamedTuple):
    """Tables by device. A mirror's rows mean nothing."""

    headings: Span  # the heading of its first arm; a splitter's second is the reverse
    targets: Span  # two each: the splitter that the arm reaches, or the outside
    lengths: Span  # the tiles on its arms, less the first; a tile that is crossed twice counts twice
    travelling: Span  # while tracing: the arms that have not ended, and the beam at each one's tip
    tips: Span


@kernel
def arms_after(previous: Span, devices: int) -> Arms:
    headings = span_after(previous, np.uint8, devices)
    targets = span_after(headings, np.uint32, ARMS * devices)
    lengths = span_after(targets, np.uint32, devices)
    travelling = span_after(lengths, np.uint32, ARMS * devices)
    return Arms(headings, targets, lengths, travelling, span_after(travelling, np.uint32, ARMS * devices))


@kernel
def launch(devices: Devices, arms: Arms, text: Text, shape: Shape) -> int:
    """Put every arm on its way. Returns how many there are."""
    count = 0
    for device in range(devices.outside):
        heading = RIGHT if text[devices.places[device]] == HORIZONTAL_SPLITTER else UP
        arms.headings[device] = heading
        arms.travelling[count], arms.tips[count] = ARMS * device, beam(device, heading)
        arms.travelling[count + 1] = ARMS * device + 1
        arms.tips[count + 1] = beam(device, heading ^ REVERSE)
        count += ARMS * (devices.twists[device] == NO_MIRROR)
    for entry in range(count_entries(shape)):
        device, heading = post(devices, entry), entry_heading(shape, entry)
        arms.headings[device], arms.targets[ARMS * device + 1] = heading, devices.outside
        arms.travelling[count], arms.tips[count] = ARMS * device, beam(device, heading)
        count += 1
    return count


@kernel
def advance(devices: Devices, arms: Arms, count: int) -> int:
    """Move each arm on to its next device, and keep those that met a mirror. Returns how many.

    Arms are short. Following one at a time would mispredict the end of each.
    """
    kept = 0
    for index in range(count):
        arm, tip = arms.travelling[index], arms.tips[index]
        arrival = devices.onward[tip]
        device = device_of(arrival)
        distance = abs(devices.diagonals[device] - devices.diagonals[device_of(tip)])
        arms.lengths[arm // ARMS] += distance
        arms.targets[arm] = min(device, devices.outside)
        arms.travelling[kept], arms.tips[kept] = arm, arrival ^ devices.twists[device]
        kept += devices.twists[device] != NO_MIRROR
    return kept


@kernel
def trace(devices: Devices, arms: Arms, text: Text, shape: Shape) -> None:
    """Every arm ends: mirrors are reversible, so it cannot run into a ring that it did not start on."""
    fill(arms.lengths, 0)
    count = launch(devices, arms, text, shape)
    while count:
        count = advance(devices, arms, count)
