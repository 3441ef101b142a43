"""Try each candidate by walking, where that is quicker than linking and numbering the map.

Walking is quicker when the route is short, or when the guard soon leaves after every obstruction,
as on a thin map.
"""

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.bits import WORD
from fastaoc.jit.decorators import kernel, phase
from fastaoc.jit.spans import Span, fill
from fastaoc.puzzles.headings import HEADINGS
from fastaoc.puzzles.patrol.tuned.bumps import count_posts
from fastaoc.puzzles.patrol.tuned.route import CELLS, OBSTACLE, Guard, Route
from fastaoc.puzzles.scan import Scan, step_of, tile_at

TOO_LONG = -2
# Linking and numbering take about as long as one step for each place, plus this many for each bump.
STEPS_PER_BUMP = 8
# That cost is the budget. Each candidate gets an equal share for its *detour*, the walk that tries
# an obstruction there.
USUAL_LEAST_STEPS = 16  # few detours are shorter, so with a smaller share none is tried
HEAD_START = 8  # an extra 1/8 of the budget, so that a long early detour does not end the attempt


@kernel
def try_obstruction(lab: Scan, obstruction: int, heading: int, budget: int) -> tuple[bool, int]:
    """Return whether the obstruction traps the guard, and how many steps are left over.

    She first meets it with that heading.

    Loops are found by Brent's method: she is in one if she returns to a landmark, which is moved to
    her position after 1, 2, 4, ... turns.
    """
    place = obstruction - step_of(lab.shape.stride, heading)
    landmark, turns = Guard(place, heading), 0
    while budget > 0:
        heading = (heading + 1) % HEADINGS
        step = step_of(lab.shape.stride, heading)
        while tile_at(lab.text, place + step) > OBSTACLE and place + step != obstruction:
            place += step
            budget -= 1
        leaves = tile_at(lab.text, place + step) < OBSTACLE
        if leaves or Guard(place, heading) == landmark:
            return not leaves, budget - 1
        turns, budget = turns + 1, budget - 1
        if turns & (turns - 1) == 0:
            landmark = Guard(place, heading)
    return False, 0


@kernel
def enter(entered: Span, place: int) -> bool:
    """Set the place's bit, and return whether this is the first time."""
    before, bit = entered[place // WORD], 1 << place % WORD
    entered[place // WORD] = before | bit
    return not before & bit


@phase
def count_traps_on_foot(arena: Arena, lab: Scan, route: Route) -> int:
    """Walk her route again, and try each cell as she first enters it. The route must not loop.

    Gives up with TOO_LONG if that looks like the slower way.
    """
    whole = len(lab.text) + STEPS_PER_BUMP * HEADINGS * (lab.marked + count_posts(lab.shape))
    traps, share, budget = 0, whole // route.log[CELLS], whole // HEAD_START
    if share < USUAL_LEAST_STEPS:
        return TOO_LONG
    entered, (place, heading) = take(arena, np.int64, len(lab.bitmap)), route.start
    fill(entered, 0)
    enter(entered, place)
    while True:
        step = step_of(lab.shape.stride, heading)
        while tile_at(lab.text, place + step) > OBSTACLE:
            place += step
            if enter(entered, place):
                trapped, budget = try_obstruction(lab, place, heading, budget + share)
                if budget <= 0:
                    return TOO_LONG
                if len(route.traps):
                    route.traps[place] = trapped
                traps += trapped
        if tile_at(lab.text, place + step) != OBSTACLE:
            return traps
        heading = (heading + 1) % HEADINGS
