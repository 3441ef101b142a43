import numpy as np

from fastaoc.native import protocol
from fastaoc.native.calling import SOLVER_ARGUMENTS, Text, fits, leave_evidence, pack, slots_at, text_at
from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span, span_after
from fastaoc.native.vectors import Vector
from fastaoc.puzzles.beams.tuned.arms import arms_after, trace
from fastaoc.puzzles.beams.tuned.components import components_after, condense
from fastaoc.puzzles.beams.tuned.devices import count_entries, devices_after, link, post
from fastaoc.puzzles.beams.tuned.searching import Contraption, count_lit, plant, tree_after
from fastaoc.puzzles.beams.tuned.trail import trail_after
from fastaoc.puzzles.scanning import Shape, bitmap_after, list_places, mark, measure, trimmed_size

ARGUMENTS = SOLVER_ARGUMENTS
SLASH, BACKSLASH, BAR, DASH = b"/\\|-"


@kernel
def is_device(tiles: Vector) -> Vector:
    return (tiles == SLASH) | (tiles == BACKSLASH) | (tiles == BAR) | (tiles == DASH)


@kernel
def lay_out(bitmap: Span, shape: Shape, total: int) -> Contraption:
    devices = devices_after(bitmap, total, shape)
    arms = arms_after(devices.shares, len(devices.twists))
    return Contraption(devices, arms, components_after(arms.mirrors, len(devices.twists)))


def solve(address: int, size: int, scratch: int) -> int:
    text, slots = text_at(address, trimmed_size(text_at(address, size))), slots_at(scratch)
    shape, bitmap = measure(text), bitmap_after(slots, text)
    if not shape.height:
        return protocol.NOT_CLEAN
    if not fits(slots, bitmap):
        return protocol.NEEDS_SCRATCH
    total, empty = mark(text, bitmap, is_device)
    if total + empty != shape.width * shape.height:
        return protocol.NOT_CLEAN
    grid = lay_out(bitmap, shape, total)
    counts = span_after(grid.components.completed, np.uint32, count_entries(shape))
    tree = tree_after(counts, len(grid.devices.twists))
    trail = trail_after(tree.marks, shape, len(grid.devices.twists))
    if not fits(slots, trail.canvas.stroke_bits):
        return protocol.NEEDS_SCRATCH
    list_places(bitmap, grid.devices.spots)
    link(grid.devices, text, shape)
    trace(grid.devices, grid.arms)
    leaders = condense(grid.arms, grid.components, total)
    posts = range(post(grid.devices, 0), post(grid.devices, len(counts)))
    plant(grid.components, tree, leaders, posts, posts.stop if slots[protocol.WANTS_EVIDENCE] else posts.start)
    best = count_lit(grid, tree, trail, counts)
    leave_evidence(slots, counts)
    return pack(counts[0], best)
