"""The guard's walk, step by step, on the text itself."""

from typing import NamedTuple

from fastaoc.jit.arena import Text
from fastaoc.jit.bits import WORD, choose, lowest_one
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, fill
from fastaoc.jit.vectors import as_bits
from fastaoc.puzzles.headings import ARROWS, HEADINGS, STEPS_ACROSS, STEPS_DOWN
from fastaoc.puzzles.patrol.marks import FIRST_VISIT_SHIFT, MET
from fastaoc.puzzles.scan import EMPTY, block_at

# Line ends have lower codes than an obstacle, and open cells have higher ones.
OBSTACLE = ord("#")
OFF_THE_MAP = 0
GUARDS = tuple(ARROWS.encode())
NO_GUARD = -1
LEAVES, LOOPS, UNFINISHED = range(3)


class Guard(NamedTuple):
    place: int
    heading: int


class Route(NamedTuple):
    outcome: int
    cells: int
    end: Guard


class Lab(NamedTuple):
    text: Text
    stride: int
    route: Span  # a byte for each place, as `marks` describes it, and 64 spare ones


@kernel
def find_guard(text: Text) -> Guard:
    for start in range(0, len(text), WORD):
        strangers = as_bits(block_at(text, start) > EMPTY)
        if strangers:
            place = start + lowest_one(strangers)
            for heading in range(HEADINGS):
                if text[place] == GUARDS[heading]:
                    return Guard(place, heading)
    return Guard(NO_GUARD, 0)


@kernel
def step_of(lab: Lab, heading: int) -> int:
    heading %= HEADINGS  # shows the compiler that indexing the tuples cannot raise
    return STEPS_DOWN[heading] * lab.stride + STEPS_ACROSS[heading]


@kernel
def tile_at(lab: Lab, place: int) -> int:
    return lab.text[place] if 0 <= place < len(lab.text) else OFF_THE_MAP


@kernel
def walk(lab: Lab, guard: Guard, most_cells: int) -> Route:
    """Mark her route. A heading that a cell has seen before shows a loop."""
    route, (place, heading), cells = lab.route, guard, 1
    fill(route, 0)
    while not route[place] & (1 << heading):
        route[place] |= 1 << heading
        step, first_visit = step_of(lab, heading), (MET | heading) << FIRST_VISIT_SHIFT
        while tile_at(lab, place + step) > OBSTACLE:
            place += step
            cells += route[place] == 0
            route[place] = choose(route[place] == 0, first_visit, route[place]) | (1 << heading)
        if tile_at(lab, place + step) != OBSTACLE:
            return Route(LEAVES, cells, Guard(place, heading))
        if cells > most_cells:
            return Route(UNFINISHED, cells, Guard(place, heading))
        heading = (heading + 1) % HEADINGS
    return Route(LOOPS, cells, Guard(place, heading))
