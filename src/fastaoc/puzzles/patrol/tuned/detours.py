"""Try each candidate by walking, where that is quicker than linking and numbering the map.

Walking is quicker when the route is short, or when the guard soon leaves after every obstruction,
as on a thin map.
"""

from fastaoc.jit.decorators import kernel, phase
from fastaoc.puzzles.headings import HEADINGS
from fastaoc.puzzles.patrol.puzzle import TRAP, TRIED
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


@phase
def count_traps_on_foot(lab: Scan, route: Route) -> int:
    """Walk her route again, and try each cell as she first enters it. The route must not loop.

    Gives up with TOO_LONG if that looks like the slower way.
    """
    whole = len(lab.text) + STEPS_PER_BUMP * HEADINGS * (lab.marked + count_posts(lab.shape))
    traps, share, budget = 0, whole // route.log[CELLS], whole // HEAD_START
    if share < USUAL_LEAST_STEPS:
        return TOO_LONG
    marks, (place, heading) = route.marks, route.start
    marks[place] |= TRIED
    while True:
        step = step_of(lab.shape.stride, heading)
        while tile_at(lab.text, place + step) > OBSTACLE:
            place += step
            if not marks[place] & TRIED:
                trapped, budget = try_obstruction(lab, place, heading, budget + share)
                if budget <= 0:
                    return TOO_LONG
                marks[place] |= TRIED | TRAP * trapped
                traps += trapped
        if tile_at(lab.text, place + step) != OBSTACLE:
            return traps
        heading = (heading + 1) % HEADINGS
