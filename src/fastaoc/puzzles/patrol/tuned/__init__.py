"""The patrol in time linear in the map, because no candidate needs a walk of its own.

    walking     her route, whose cells are the candidates
    bumps       every place where she can turn, and where she turns next
    numbering   numbers that tell which bumps lead past which cells
    survey      those three together
    outlooks    the numbers as the cells of one row see them
    judging     whether a candidate traps her, from the numbers alone
    sweeping    all candidates, row by row
    threaded    the same on several threads
    on_foot     plain walks, for a route too short to be worth all that

The evidence is the route's `marks`, and her last place and heading.
"""

from fastaoc.jit.arena import (
    SOLVER_ARGUMENTS,
    fits,
    leave_evidence,
    pack,
    slots_at,
    text_at,
    threads_offered,
)
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span
from fastaoc.jit.vectors import Vector
from fastaoc.puzzles.patrol.tuned.bands import behind_threads, count_traps
from fastaoc.puzzles.patrol.tuned.detours import TOO_LONG, count_traps_on_foot
from fastaoc.puzzles.patrol.tuned.forest import count_bumps
from fastaoc.puzzles.patrol.tuned.route import (
    LOOPS,
    NO_GUARD,
    OBSTACLE,
    UNFINISHED,
    Guard,
    Lab,
    find_guard,
    walk,
)
from fastaoc.puzzles.patrol.tuned.survey import OBSTACLES, Survey, grow_forest, lay_out
from fastaoc.puzzles.scan import bitmap_after, mark, measure, trimmed_size
from fastaoc.runtime import protocol

ARGUMENTS = SOLVER_ARGUMENTS
LAST_PLACE, LAST_HEADING = protocol.MEMO, protocol.MEMO + 1

# Linking and numbering a bump takes about as long as fifteen steps, so little is risked on foot.
STEPS_PER_BUMP = 2
LEAST_STEPS_PER_CANDIDATE = 3
BUMPS_PER_CELL_OF_A_LONG_ROUTE = 8
NARROWEST_FOR_THREADS = 32  # cells


@kernel
def is_obstacle(tiles: Vector) -> Vector:
    return tiles == OBSTACLE


@kernel
def count_obstructions(slots: Span, lab: Lab, survey: Survey, candidates: int) -> int:
    """How many there are, or NEEDS_SCRATCH."""
    budget = STEPS_PER_BUMP * count_bumps(survey.forest)
    if LEAST_STEPS_PER_CANDIDATE * candidates < budget:
        traps = count_traps_on_foot(lab, budget)
        if traps != TOO_LONG:
            return traps
    if not fits(slots, behind_threads(survey, 1)):
        return protocol.NEEDS_SCRATCH
    return count_traps(slots, survey, grow_forest(survey), 0, 1)


@kernel
def patrol(slots: Span, lab: Lab, survey: Survey, guard: Guard) -> int:
    """Threads and the forest's memory are asked for as soon as the route proves to be long."""
    slots[protocol.TICKET] = 0
    threads = threads_offered(slots) if min(survey.shape[:2]) >= NARROWEST_FOR_THREADS else 1
    roomy = fits(slots, behind_threads(survey, threads))
    long_route = count_bumps(survey.forest) // BUMPS_PER_CELL_OF_A_LONG_ROUTE
    route = walk(lab, guard, len(lab.text) if roomy and threads == 1 else long_route)
    if route.outcome == UNFINISHED:
        slots[OBSTACLES] = survey.obstacles.total
        return protocol.NEEDS_THREADS if roomy else protocol.NEEDS_SCRATCH
    leave_evidence(slots, survey.route)
    slots[LAST_PLACE], slots[LAST_HEADING] = route.end
    if route.outcome == LOOPS:
        return pack(route.cells, protocol.NO_PART2)
    traps = count_obstructions(slots, lab, survey, route.cells - 1)
    return traps if traps == protocol.NEEDS_SCRATCH else pack(route.cells, traps)


def solve(address: int, size: int, scratch: int) -> int:
    """`native.loading` compiles this as a C function. Python never calls it as it stands."""
    text, slots = text_at(address, trimmed_size(address, size)), slots_at(scratch)
    shape, bitmap = measure(text), bitmap_after(slots, text)
    if not shape.height:
        return protocol.NOT_CLEAN
    if not fits(slots, bitmap):
        return protocol.NEEDS_SCRATCH
    obstacles, empty = mark(text, bitmap, is_obstacle)
    guard = find_guard(text)
    if guard.place == NO_GUARD or obstacles + empty + 1 != shape.width * shape.height:
        return protocol.NOT_CLEAN
    survey = lay_out(slots, text, shape, obstacles)
    if not fits(slots, survey.route):
        return protocol.NEEDS_SCRATCH
    return patrol(slots, Lab(text, shape.stride, survey.route), survey, guard)
