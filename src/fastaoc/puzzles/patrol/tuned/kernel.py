"""The phases of the patrol solver, in order."""

import numpy as np

from fastaoc.jit.arena import Arena, hand_over, open_arena, pack, take
from fastaoc.jit.crew import crew_size, share_out
from fastaoc.jit.decorators import ADDRESS, COUNT, export, kernel
from fastaoc.jit.spans import Span, fill
from fastaoc.jit.vectors import Vector
from fastaoc.puzzles.catalogue import PATROL
from fastaoc.puzzles.headings import HEADINGS
from fastaoc.puzzles.patrol.tuned.bands import TRAPS, Sweep, sweep_bands
from fastaoc.puzzles.patrol.tuned.bumps import (
    count_posts,
    link_along_columns,
    link_along_rows,
    locate,
)
from fastaoc.puzzles.patrol.tuned.detours import TOO_LONG, count_traps_on_foot
from fastaoc.puzzles.patrol.tuned.forest import line_up, number_bumps, take_forest, weigh_bumps
from fastaoc.puzzles.patrol.tuned.route import OBSTACLE, find_guard, walk
from fastaoc.puzzles.patrol.tuned.traps import Doom
from fastaoc.puzzles.scan import Scan, scan
from fastaoc.runtime.protocol import NO_PART2

# Linking and numbering a bump takes about as long as fifteen steps, so little is risked on foot.
STEPS_PER_BUMP = 2
LEAST_STEPS_PER_CANDIDATE = 3
BANDS_PER_THREAD = 12
PUZZLE = PATROL.number


@kernel
def is_obstacle(tiles: Vector) -> Vector:
    return tiles == OBSTACLE


@kernel
def count_by_numbers(arena: Arena, lab: Scan, marks: Span, threads: int) -> int:
    obstacles, forest = locate(arena, lab), take_forest(arena, lab.marked, count_posts(lab.shape))
    link_along_rows(obstacles, lab.shape, forest.onward, range(obstacles.total))
    link_along_columns(obstacles, forest.onward)
    first_cut = weigh_bumps(forest)
    line_up(forest, False)
    line_up(forest, True)
    doom = Doom(number_bumps(forest, first_cut), forest.stand_in)
    counters, bands = take(arena, np.int64, 2), 1 if threads == 1 else BANDS_PER_THREAD * threads
    fill(counters, 0)
    sweep = Sweep(arena, lab.shape, marks, obstacles, forest, doom, bands, counters)
    share_out(arena, sweep_bands, sweep, threads)
    return counters[TRAPS]


@export(ADDRESS, COUNT, ADDRESS)
def solve(address: int, size: int, scratch: int) -> int:
    """The evidence is the route's marks, and her last place and heading."""
    arena = open_arena(scratch)
    threads, lab = crew_size(arena), scan(arena, address, size, is_obstacle, 1)
    route, end = walk(arena, lab, find_guard(lab.text)), take(arena, np.int64, 2)
    end[0], end[1] = route.end
    hand_over(arena, route.marks)
    hand_over(arena, end)
    if not route.leaves:
        return pack(PUZZLE, route.cells, NO_PART2)
    traps, budget = TOO_LONG, STEPS_PER_BUMP * HEADINGS * (lab.marked + count_posts(lab.shape))
    if LEAST_STEPS_PER_CANDIDATE * route.cells < budget:
        traps = count_traps_on_foot(lab, route.marks, budget)
    if traps == TOO_LONG:
        traps = count_by_numbers(arena, lab, route.marks, threads)
    return pack(PUZZLE, route.cells, traps)
