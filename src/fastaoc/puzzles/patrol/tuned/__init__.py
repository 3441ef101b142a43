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

The evidence is the route's `marks`. MEMO holds her last place and heading.
"""

from fastaoc.native import protocol
from fastaoc.native.calling import (
    SOLVER_ARGUMENTS,
    fits,
    leave_evidence,
    pack,
    slots_at,
    text_at,
    threads_offered,
)
from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span
from fastaoc.native.vectors import Vector
from fastaoc.puzzles.patrol.tuned.on_foot import TOO_LONG, count_traps_on_foot
from fastaoc.puzzles.patrol.tuned.survey import Survey, grow_forest, lay_out
from fastaoc.puzzles.patrol.tuned.sweeping import behind_bands, count_traps
from fastaoc.puzzles.patrol.tuned.walking import (
    LOOPS,
    NO_GUARD,
    OBSTACLE,
    UNFINISHED,
    Guard,
    Lab,
    find_guard,
    walk,
)
from fastaoc.puzzles.scanning import bitmap_after, mark, measure, trimmed_size

ARGUMENTS = SOLVER_ARGUMENTS

# Linking and numbering a bump takes about as long as fifteen steps, so little is risked on foot.
STEPS_PER_BUMP = 2
LEAST_STEPS_PER_CANDIDATE = 3
BUMPS_PER_CELL_WORTH_THREADS = 8
NARROWEST_FOR_THREADS = 32  # cells


@kernel
def is_obstacle(tiles: Vector) -> Vector:
    return tiles == OBSTACLE


@kernel
def count_obstructions(lab: Lab, survey: Survey, candidates: int, marking: bool) -> int:
    budget = STEPS_PER_BUMP * len(survey.forest.number)
    if LEAST_STEPS_PER_CANDIDATE * candidates < budget:
        traps = count_traps_on_foot(lab, budget)
        if traps != TOO_LONG:
            return traps
    return count_traps(survey, grow_forest(survey), 0, 1, marking)


@kernel
def patrol(slots: Span, lab: Lab, survey: Survey, guard: Guard) -> int:
    """With threads on offer, she walks only until the route has proved to be long."""
    long_route = len(survey.forest.number) // BUMPS_PER_CELL_WORTH_THREADS
    sharing = threads_offered(slots) > 1 and min(survey.shape[:2]) >= NARROWEST_FOR_THREADS
    route = walk(lab, guard, long_route if sharing else len(lab.text))
    if route.outcome == UNFINISHED:
        slots[protocol.MEMO] = survey.obstacles.total
        return protocol.NEEDS_THREADS
    leave_evidence(slots, survey.route)
    slots[protocol.MEMO], slots[protocol.MEMO + 1] = route.end
    if route.outcome == LOOPS:
        return pack(route.cells, protocol.NO_PART2)
    marking = slots[protocol.WANTS_EVIDENCE] != 0
    return pack(route.cells, count_obstructions(lab, survey, route.cells - 1, marking))


def solve(address: int, size: int, scratch: int) -> int:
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
    if not fits(slots, behind_bands(survey, threads_offered(slots))):
        return protocol.NEEDS_SCRATCH
    return patrol(slots, Lab(text, shape.stride, survey.route), survey, guard)
