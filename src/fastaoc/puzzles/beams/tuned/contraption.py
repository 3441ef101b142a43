"""All that is known about a grid before any entry is counted, and where it lies in memory."""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Text
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, span_after
from fastaoc.puzzles.beams.tuned.arms import Arms, arms_after, trace
from fastaoc.puzzles.beams.tuned.components import Components, components_after, condense
from fastaoc.puzzles.beams.tuned.devices import (
    Devices,
    count_all,
    count_entries,
    devices_after,
    link,
)
from fastaoc.puzzles.scan import Shape, list_places
from fastaoc.runtime.protocol import MEMO

DEVICES, LEADERS = MEMO, MEMO + 1  # the slots that carry two counts from `solve` to the threads


class Contraption(NamedTuple):
    shape: Shape
    devices: Devices
    arms: Arms
    components: Components
    counts: Span  # by entry: its lit tiles, if the search had to count them


@kernel
def lay_out(bitmap: Span, shape: Shape, total: int) -> Contraption:
    """Only works out addresses, so any thread can call it to find its way about."""
    devices = devices_after(bitmap, total, shape)
    arms = arms_after(devices.offsets, count_all(devices))
    components = components_after(arms.by_kind, count_all(devices))
    counts = span_after(components.completed, np.uint32, count_entries(shape))
    return Contraption(shape, devices, arms, components, counts)


@kernel
def assemble(grid: Contraption, text: Text, bitmap: Span) -> int:
    """From the bitmap of devices to components. Returns how many of those there are."""
    list_places(bitmap, grid.devices.spots)  # `link` turns each place into a spot
    link(grid.devices, text, grid.shape)
    trace(grid.devices, grid.arms)
    return condense(grid.arms, grid.components, grid.devices.outside)
