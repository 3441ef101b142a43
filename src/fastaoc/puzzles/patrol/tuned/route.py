"""The guard's walk, step by step, on the text itself."""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, require_clean, take
from fastaoc.jit.bits import WORD, choose, lowest_one
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, Text, fill
from fastaoc.jit.vectors import as_bits
from fastaoc.puzzles.headings import ARROWS, HEADINGS
from fastaoc.puzzles.patrol.puzzle import FIRST_VISIT_SHIFT, MET
from fastaoc.puzzles.scan import EMPTY, Scan, block_at, step_of, tile_at

# Line ends have lower codes than an obstacle, and open cells have higher ones.
OBSTACLE = ord("#")
GUARDS = tuple(ARROWS.encode())

PLACE, HEADING, CELLS, FATE = range(4)
WALKING, LEAVES, LOOPS = range(3)


class Guard(NamedTuple):
    place: int
    heading: int


class Route(NamedTuple):
    marks: Span  # a byte for each place (see `puzzle`), plus padding for vector loads
    log: Span  # her PLACE and HEADING so far, the CELLS that she has visited, and her FATE


@kernel
def find_guard(text: Text) -> Guard:
    """Stops the kernel if the one tile that is neither empty nor an obstacle is no guard."""
    for start in range(0, len(text), WORD):
        strangers = as_bits(block_at(text, start) > EMPTY)
        if strangers:
            place = start + lowest_one(strangers)
            for heading in range(HEADINGS):
                if text[place] == GUARDS[heading]:
                    return Guard(place, heading)
    require_clean(False)
    return Guard(0, 0)


@kernel
def start_route(arena: Arena, lab: Scan) -> Route:
    marks, log = take(arena, np.uint8, len(lab.text) + 2 * WORD), take(arena, np.int64, 4)
    fill(marks, 0)
    log[PLACE], log[HEADING] = find_guard(lab.text)
    log[CELLS], log[FATE] = 1, WALKING
    return Route(marks, log)


@kernel
def walk(lab: Scan, route: Route, most_cells: int) -> None:
    """Mark her route, or pause after so many cells. A heading seen before in a cell is a loop."""
    marks, log = route
    place, heading, cells, fate = log[PLACE], log[HEADING], log[CELLS], log[FATE]
    while fate == WALKING and cells <= most_cells:
        marks[place] |= 1 << heading
        step, first_visit = step_of(lab.shape.stride, heading), (MET | heading) << FIRST_VISIT_SHIFT
        while tile_at(lab.text, place + step) > OBSTACLE:
            place += step
            cells += marks[place] == 0
            marks[place] = choose(marks[place] == 0, first_visit, marks[place]) | (1 << heading)
        if tile_at(lab.text, place + step) != OBSTACLE:
            fate = LEAVES
        else:
            heading = (heading + 1) % HEADINGS
            fate = LOOPS if marks[place] & (1 << heading) else WALKING
    log[PLACE], log[HEADING], log[CELLS], log[FATE] = place, heading, cells, fate
