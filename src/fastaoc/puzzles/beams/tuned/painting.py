"""Count lit tiles exactly, on a canvas that says how many straights cross each tile."""

from fastaoc.native.bits import choose
from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span
from fastaoc.puzzles.beams.tuned.arms import Arms
from fastaoc.puzzles.beams.tuned.devices import NO_MIRROR, REVERSE, Devices, beam, device_of

ADD, REMOVE = 1, -1


@kernel
def paint_arm(devices: Devices, canvas: Span, stride: int, tip: int, coat: int) -> int:
    """Add or remove one coat along the arm. Returns how many tiles were dark before."""
    dark = 0
    while True:
        arrival = devices.onward[tip]
        start, end = devices.places[device_of(tip)], devices.places[device_of(arrival)]
        place, last, step = min(start, end), max(start, end), choose(tip & 1 == 1, 1, stride)
        while place <= last:
            dark += canvas[place] == 0
            canvas[place] += coat
            place += step
        twist = devices.twists[device_of(arrival)]
        if twist == NO_MIRROR:
            return dark
        tip = arrival ^ twist


@kernel
def paint(devices: Devices, arms: Arms, canvas: Span, stride: int, device: int, coat: int) -> int:
    """The same for both arms of a splitter, or the one arm of a post."""
    tip = beam(device, arms.headings[device])
    dark = paint_arm(devices, canvas, stride, tip, coat)
    if device < devices.outside:
        dark += paint_arm(devices, canvas, stride, tip ^ REVERSE, coat)
    return dark
