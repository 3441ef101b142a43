"""Follow a beam tile by tile, breadth first. That is the quickest way where it does not get far.

A beam is 4 * place + heading. Each tile has a bitmask of the headings that have entered it, and a
search lists the tiles that it lights, so that only those need cleaning afterwards.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, fill
from fastaoc.puzzles.beams.tuned.pieces import BACKSLASH, BAR, DASH, SLASH
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.scan import CR, Scan, Shape, step_of, tile_at

# By tile and heading: the heading onward, plus SPLITS if a second beam goes the opposite way.
SPLITS, OPPOSITE = HEADINGS, UP ^ DOWN
ONWARD = np.tile(np.arange(HEADINGS, dtype=np.uint8), (256, 1))
ONWARD[SLASH], ONWARD[BACKSLASH] = (RIGHT, UP, LEFT, DOWN), (LEFT, DOWN, RIGHT, UP)
ONWARD[BAR, [RIGHT, LEFT]], ONWARD[DASH, [UP, DOWN]] = SPLITS + UP, SPLITS + RIGHT
ONWARD = ONWARD.ravel()

HEAD_START = 16  # an entry may overdraw the budget by this share of it


class Footprints(NamedTuple):
    seen: Span  # by place
    lit: Span
    queue: Span


@kernel
def take_footprints(arena: Arena, grid: Scan, most_lit: int) -> Footprints:
    most_lit = min(most_lit, len(grid.text)) + 1
    seen = take(arena, np.uint8, len(grid.text) if most_lit > 1 else 0)
    fill(seen, 0)
    splits = 2 * min(most_lit, grid.marked)
    return Footprints(
        seen, take(arena, np.uint32, most_lit + 1), take(arena, np.uint32, splits + 2)
    )


@kernel
def beam_of(shape: Shape, entry: int) -> int:
    width, height, stride = shape
    if entry < height:
        return HEADINGS * entry * stride + RIGHT
    if entry < 2 * height:
        return HEADINGS * ((entry - height) * stride + width - 1) + LEFT
    column = entry - 2 * height
    if column < width:
        return HEADINGS * column + DOWN
    return HEADINGS * ((height - 1) * stride + column - width) + UP


@kernel
def shine(grid: Scan, prints: Footprints, beam: int, most: int) -> int:
    """Count the tiles that the beam lights, but stop at one more than `most`."""
    seen, lit, queue = prints
    queue[0], taken, queued, count = beam, 0, 1, 0
    while taken < queued:
        (place, heading), taken = divmod(queue[taken], HEADINGS), taken + 1
        while count <= most and tile_at(grid.text, place) > CR and not seen[place] & 1 << heading:
            lit[count] = place
            count += seen[place] == 0
            seen[place] |= 1 << heading
            onward = ONWARD[HEADINGS * tile_at(grid.text, place) + heading]
            heading = onward % HEADINGS
            if onward & SPLITS:
                # The second beam starts on the splitter, which lets it through lengthwise.
                queue[queued], queued = HEADINGS * place + (heading ^ OPPOSITE), queued + 1
            place += step_of(grid.shape.stride, heading)
    return count


@kernel
def count_on_foot(grid: Scan, prints: Footprints, batch: Span, counts: Span, budget: int) -> bool:
    """Count the batch's entries, but give up as soon as they light more than their share."""
    allowance = budget // HEAD_START
    for index in range(len(batch)):
        allowance += budget // len(batch) + 1
        most = min(allowance, budget)
        count = shine(grid, prints, beam_of(grid.shape, batch[index]), most)
        for tile in range(count):
            prints.seen[prints.lit[tile]] = 0
        if count > most:
            return False
        counts[batch[index]], allowance = count, allowance - count
    return True
