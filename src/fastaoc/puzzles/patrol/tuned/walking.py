"""The guard's walk, step by step: her route, and the candidates of a route that is short."""

from typing import NamedTuple

from fastaoc.native.bits import WORD, choose, lowest_one
from fastaoc.native.calling import Text
from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span, fill
from fastaoc.native.vectors import as_bits, load
from fastaoc.puzzles.headings import ARROWS, HEADINGS, STEPS_ACROSS, STEPS_DOWN
from fastaoc.puzzles.patrol.marks import FIRST_VISIT_SHIFT, TRAP
from fastaoc.puzzles.scanning import EMPTY, block_at

# Line ends have lower codes than an obstacle, and open cells have higher ones.
OBSTACLE = ord("#")
OFF_THE_MAP = 0
GUARDS = tuple(ARROWS.encode())
NO_GUARD = -1
TOO_LONG = -1


class Guard(NamedTuple):
    place: int
    heading: int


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
    return STEPS_DOWN[heading] * lab.stride + STEPS_ACROSS[heading]


@kernel
def tile_at(lab: Lab, place: int) -> int:
    return lab.text[place] if 0 <= place < len(lab.text) else OFF_THE_MAP


@kernel
def walk(lab: Lab, guard: Guard) -> tuple[int, Guard, bool]:
    """Mark the route. Returns its number of cells, the guard at its end, and whether she leaves."""
    route, (place, heading), visited = lab.route, guard, 1
    fill(route, 0)
    while not route[place] & 1 << heading:
        route[place] |= 1 << heading
        step, first_visit = step_of(lab, heading), (heading + 1) << FIRST_VISIT_SHIFT
        while tile_at(lab, place + step) > OBSTACLE:
            place += step
            visited += route[place] == 0
            route[place] = choose(route[place] == 0, first_visit, route[place]) | 1 << heading
        if tile_at(lab, place + step) != OBSTACLE:
            return visited, Guard(place, heading), True
        heading = (heading + 1) % HEADINGS
    return visited, Guard(place, heading), False


@kernel
def try_obstruction(lab: Lab, obstruction: int, heading: int, budget: int) -> tuple[bool, int]:
    """Whether it traps the guard who first meets it with that heading, and the steps left over.

    A loop shows when she comes back to a landmark, which moves up to her at growing intervals.
    """
    place = obstruction - step_of(lab, heading)
    landmark, turns = Guard(place, heading), 0
    while budget > 0:
        heading = (heading + 1) % HEADINGS
        step = step_of(lab, heading)
        while tile_at(lab, place + step) > OBSTACLE and place + step != obstruction:
            place += step
            budget -= 1
        leaves = tile_at(lab, place + step) < OBSTACLE
        if leaves or Guard(place, heading) == landmark:
            return not leaves, budget - 1
        turns, budget = turns + 1, budget - 1
        if turns & (turns - 1) == 0:
            landmark = Guard(place, heading)
    return False, 0


@kernel
def count_traps_on_foot(lab: Lab, budget: int) -> int:
    """Walk again for each candidate, or give up with TOO_LONG after `budget` steps in all."""
    traps = 0
    for start in range(0, len(lab.text), WORD):
        candidates = as_bits(load(lab.route, start) >> FIRST_VISIT_SHIFT != 0)
        while candidates:
            place = start + lowest_one(candidates)
            candidates &= candidates - 1
            heading = (lab.route[place] >> FIRST_VISIT_SHIFT) - 1
            trapped, budget = try_obstruction(lab, place, heading, budget)
            if budget <= 0:
                return TOO_LONG
            lab.route[place] |= TRAP * trapped
            traps += trapped
    return traps
