"""The phases of the patrol solver, in order."""

from typing import NamedTuple

from fastaoc.jit.arena import Arena, add_evidence, finish, open_arena, wants_part2
from fastaoc.jit.decorators import kernel
from fastaoc.jit.parallel import parallel_for, thread_count
from fastaoc.jit.vectors import Vector
from fastaoc.puzzles.patrol.tuned.bands import count_traps
from fastaoc.puzzles.patrol.tuned.bumps import link_bumps, locate
from fastaoc.puzzles.patrol.tuned.detours import TOO_LONG, count_traps_on_foot
from fastaoc.puzzles.patrol.tuned.forest import Forest, line_up, number_bumps, take_forest
from fastaoc.puzzles.patrol.tuned.laps import Laps, cut_cycles, link_laps, take_laps, weigh
from fastaoc.puzzles.patrol.tuned.route import (
    CELLS,
    FATE,
    LEAVES,
    LOOPS,
    OBSTACLE,
    Route,
    start_route,
    walk,
)
from fastaoc.puzzles.scan import Scan, scan
from fastaoc.runtime.protocol import NO_PART2

# With threads, the first walk pauses once it has gone this many straights. The rest of it runs
# beside the building of the forest.
SHORT_ROUTE, NO_PAUSE = 128, 2**62


class Survey(NamedTuple):
    lab: Scan
    route: Route
    laps: Laps
    forest: Forest


@kernel
def is_obstacle(tiles: Vector) -> Vector:
    return tiles == OBSTACLE


@kernel
def grow_forest_or_walk(survey: Survey, share: int) -> None:
    """Build the forest as task 0, or finish the guard's walk as task 1.

    The forest takes longer, so it gets the thread that is already running.
    """
    lab, route, laps, forest = survey
    if share == 0:
        link_laps(forest.onward, laps, spare=forest.number)  # the numbers come later
        first_cut = cut_cycles(laps, weigh(laps))
        line_up(forest)
        number_bumps(forest, laps, first_cut)
    else:
        walk(lab, route, NO_PAUSE)


@kernel
def count_by_numbers(arena: Arena, lab: Scan, route: Route, threads: int) -> int:
    obstacles = locate(arena, lab)
    onward = link_bumps(arena, obstacles, threads)
    laps = take_laps(arena, obstacles)
    forest = take_forest(arena, onward, laps)
    parallel_for(arena, grow_forest_or_walk, Survey(lab, route, laps, forest), 2)
    if route.log[FATE] == LOOPS:
        return NO_PART2
    return count_traps(arena, route, obstacles, forest, threads)


@kernel
def solve(address: int, size: int, scratch: int) -> int:
    """Solve the map at that address, and return a status.

    The evidence is the route's marks, its traps and its log.
    """
    arena = open_arena(scratch)
    threads = thread_count(arena) if wants_part2(arena) else 1
    lab = scan(arena, address, size, is_obstacle, others=1)  # the guard
    route = start_route(arena, lab)
    add_evidence(arena, route.marks)
    add_evidence(arena, route.traps)
    add_evidence(arena, route.log)
    walk(lab, route, NO_PAUSE if threads == 1 else SHORT_ROUTE)
    if route.log[FATE] == LOOPS or not wants_part2(arena):
        return finish(arena, route.log[CELLS], NO_PART2)
    traps = count_traps_on_foot(arena, lab, route) if route.log[FATE] == LEAVES else TOO_LONG
    if traps == TOO_LONG:
        traps = count_by_numbers(arena, lab, route, threads)
    return finish(arena, route.log[CELLS], traps)
