"""Follow a beam tile by tile, breadth first. That is the quickest way where it does not get far.

A beam is 4 * place + heading. Each tile has a bitmask of the headings that have entered it, and a
search lists its steps, so that it can take them back afterwards.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import kernel, phase
from fastaoc.jit.spans import Span, fill
from fastaoc.puzzles.beams.tuned.pieces import BACKSLASH, BAR, SLASH
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.scan import CR, EMPTY, Scan, Shape, is_inside, step_of

# XOR with these turns a heading as that mirror does. A splitter's flat side applies both.
AT_SLASH, AT_BACKSLASH = UP ^ RIGHT, UP ^ LEFT

ALONG_ROW, ALONG_COLUMN = 1 << LEFT | 1 << RIGHT, 1 << UP | 1 << DOWN

NO_SPLIT = -1
HEAD_START = 32  # entries may run ahead of their shares of the budget by 1/32 of it


class Footprints(NamedTuple):
    seen: Span  # by place
    trail: Span  # by step: the place, and its bitmask before that step
    queue: Span


class Effort(NamedTuple):
    lit: int
    steps: int


@kernel
def take_footprints(arena: Arena, grid: Scan, steps: int) -> Footprints:
    steps = min(steps, HEADINGS * len(grid.text))
    seen = take(arena, np.uint8, len(grid.text) if steps else 0)
    fill(seen, 0)
    queue = take(arena, np.uint32, 1 + 4 * min(steps, grid.marked))  # two for each flat side
    return Footprints(seen, take(arena, np.uint32, steps), queue)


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
def follow(
    grid: Scan, prints: Footprints, beam: int, so_far: Effort, most_steps: int
) -> tuple[Effort, int]:
    """Follow one beam, until it hits a flat side. Also returns the beam as it is there."""
    seen, trail, _ = prints
    place, heading = divmod(beam, HEADINGS)
    lit, steps = so_far
    step = step_of(grid.shape.stride, heading)
    aside = step_of(grid.shape.stride, heading ^ AT_BACKSLASH)
    while steps < most_steps and is_inside(grid.text, place):
        tile, before = grid.text[np.uint64(place)], seen[place]
        if tile <= CR or before & 1 << heading:
            break
        seen[place], trail[steps] = before | 1 << heading, place << HEADINGS | before
        lit, steps = lit + (before == 0), steps + 1
        if tile == SLASH:
            heading, step, aside = heading ^ AT_SLASH, -aside, -step
        elif tile == BACKSLASH:
            heading, step, aside = heading ^ AT_BACKSLASH, aside, step
        elif tile != EMPTY and (tile == BAR) == (heading & 1 == 1):
            return Effort(lit, steps), HEADINGS * place + heading
        place += step
    return Effort(lit, steps), NO_SPLIT


@kernel
def is_lit_lengthwise(prints: Footprints, split: int) -> bool:
    place, heading = divmod(split, HEADINGS)
    return prints.seen[place] & (ALONG_COLUMN if heading & 1 else ALONG_ROW) != 0


@kernel
def shine(
    grid: Scan, prints: Footprints, beam: int, effort: Effort, most_steps: int, every_heading: bool
) -> Effort:
    """Light what the beam reaches. If it uses up its steps, the count may be incomplete.

    A splitter that a beam has passed lengthwise sends light only where there is some already. So it
    is left out, unless `every_heading` is wanted, as it must be for a beam that starts mid-strand.
    """
    prints.queue[0], taken, queued = beam, 0, 1
    while taken < queued:
        effort, split = follow(grid, prints, prints.queue[taken], effort, most_steps)
        taken += 1
        if split != NO_SPLIT and (every_heading or not is_lit_lengthwise(prints, split)):
            # The two new beams start on the splitter itself, which lets them through lengthwise.
            prints.queue[queued], prints.queue[queued + 1] = split ^ AT_SLASH, split ^ AT_BACKSLASH
            queued += 2
    return effort


@kernel
def take_back(prints: Footprints, first_step: int, end: int) -> None:
    for step in range(end - 1, first_step - 1, -1):
        place, before = divmod(prints.trail[step], 1 << HEADINGS)
        prints.seen[place] = before


@phase
def count_on_foot(grid: Scan, prints: Footprints, batch: Span, counts: Span, budget: int) -> bool:
    """Count the batch's entries, but give up once they take more than their share of steps."""
    allowed = budget // HEAD_START
    for index in range(len(batch)):
        allowed = min(allowed + budget // len(batch) + 1, budget)
        beam = beam_of(grid.shape, batch[index])
        lit, steps = shine(grid, prints, beam, Effort(0, 0), allowed, False)
        take_back(prints, 0, steps)
        if steps == allowed:
            return False
        counts[batch[index]], allowed = lit, allowed - steps
    return True
