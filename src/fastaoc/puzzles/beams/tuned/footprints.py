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

# XOR with these turns a heading as that mirror does. A splitter's flat side applies both.
AT_SLASH, AT_BACKSLASH = UP ^ RIGHT, UP ^ LEFT

NO_SPLIT = -1
HEAD_START = 32  # entries may run ahead of their shares of the budget by 1/32 of it


class Footprints(NamedTuple):
    seen: Span  # by place
    lit: Span
    queue: Span


class Effort(NamedTuple):
    lit: int
    steps_left: int


@kernel
def take_footprints(arena: Arena, grid: Scan, steps: int) -> Footprints:
    most_lit = min(steps, len(grid.text)) + 1
    seen = take(arena, np.uint8, len(grid.text) if most_lit > 1 else 0)
    fill(seen, 0)
    queue = take(arena, np.uint32, 1 + 4 * min(most_lit, grid.marked))  # two for each flat side
    return Footprints(seen, take(arena, np.uint32, most_lit), queue)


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
def follow(grid: Scan, prints: Footprints, beam: int, so_far: Effort) -> tuple[Effort, int]:
    """Follow one beam, until it hits a flat side. Also returns the beam as it is there."""
    seen, lit, _ = prints
    place, heading = divmod(beam, HEADINGS)
    count, steps = so_far
    step = step_of(grid.shape.stride, heading)
    aside = step_of(grid.shape.stride, heading ^ AT_BACKSLASH)
    while steps > 0 and tile_at(grid.text, place) > CR and not seen[place] & 1 << heading:
        lit[count], tile = place, tile_at(grid.text, place)
        count, steps = count + (seen[place] == 0), steps - 1
        seen[place] |= 1 << heading
        if tile == (BAR if heading & 1 else DASH):
            return Effort(count, steps), HEADINGS * place + heading
        if tile == SLASH:
            heading, step, aside = heading ^ AT_SLASH, -aside, -step
        elif tile == BACKSLASH:
            heading, step, aside = heading ^ AT_BACKSLASH, aside, step
        place += step
    return Effort(count, steps), NO_SPLIT


@kernel
def shine(grid: Scan, prints: Footprints, beam: int, steps: int) -> Effort:
    """Light what the beam reaches. If it uses up its steps, the count may be incomplete."""
    prints.queue[0] = beam
    taken, queued, effort = 0, 1, Effort(0, steps)
    while taken < queued:
        effort, split = follow(grid, prints, prints.queue[taken], effort)
        taken += 1
        if split != NO_SPLIT:
            # The two new beams start on the splitter itself, which lets them through lengthwise.
            prints.queue[queued], prints.queue[queued + 1] = split ^ AT_SLASH, split ^ AT_BACKSLASH
            queued += 2
    return effort


@kernel
def count_on_foot(grid: Scan, prints: Footprints, batch: Span, counts: Span, budget: int) -> bool:
    """Count the batch's entries, but give up once they take more than their share of steps."""
    steps = budget // HEAD_START
    for index in range(len(batch)):
        steps = min(steps + budget // len(batch) + 1, budget)
        count, steps = shine(grid, prints, beam_of(grid.shape, batch[index]), steps)
        for tile in range(count):
            prints.seen[prints.lit[tile]] = 0
        if steps == 0:
            return False
        counts[batch[index]] = count
    return True
