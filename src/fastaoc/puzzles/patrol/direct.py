"""The baseline's patrol, compiled: one walk for the route, then one for each candidate.

A loop shows in a bitmask of headings for each cell. Each walk lists the cells that it marks and
cleans only those, so a candidate costs no more than its own steps.
"""

import numpy as np

from fastaoc.jit.decorators import cached_njit, kernel, prange
from fastaoc.jit.spans import atomic_add
from fastaoc.model import Parts
from fastaoc.puzzles.candidates import CandidateLoop, Grid, Numbers, as_grid, run_candidates
from fastaoc.puzzles.headings import HEADINGS, STEPS_ACROSS, STEPS_DOWN
from fastaoc.puzzles.patrol.puzzle import NEVER_LEAVES, find_start

OBSTACLE = ord("#")
LEAST_TICKETS = 256  # one for each candidate would cost too much, if there are thousands


@cached_njit
def walk(lab: Grid, seen: Grid, start: int, heading: int, route: Numbers) -> tuple[int, bool]:
    """List each first visit as 4 * cell + heading. Returns how many, and whether she leaves."""
    height, width = lab.shape
    row, column, visits = start // width, start % width, 0
    while not seen[row, column] & 1 << heading:
        if not seen[row, column]:
            route[visits] = HEADINGS * (row * width + column) + heading
            visits += 1
        seen[row, column] |= 1 << heading
        next_row, next_column = row + STEPS_DOWN[heading], column + STEPS_ACROSS[heading]
        if not (0 <= next_row < height and 0 <= next_column < width):
            return visits, True
        if lab[next_row, next_column] == OBSTACLE:
            heading = (heading + 1) % HEADINGS
        else:
            row, column = next_row, next_column
    return visits, False


@kernel
def go_straight(
    lab: Grid, row: int, column: int, heading: int, obstruction: tuple[int, int]
) -> tuple[int, int, bool]:
    """Where she stops, and whether that is because she is blocked."""
    height, width = lab.shape
    down, across = STEPS_DOWN[heading], STEPS_ACROSS[heading]
    while 0 <= row + down < height and 0 <= column + across < width:
        ahead = (row + down, column + across)
        if lab[ahead] == OBSTACLE or ahead == obstruction:
            return row, column, True
        row, column = ahead
    return row, column, False


@kernel
def traps(lab: Grid, turns: Grid, marked: Numbers, first_visit: int) -> bool:
    """Whether the guard makes some turn twice, with an obstruction where she was about to step."""
    width = lab.shape[1]
    cell, heading = divmod(first_visit, HEADINGS)
    obstruction = divmod(cell, width)
    row, column = obstruction[0] - STEPS_DOWN[heading], obstruction[1] - STEPS_ACROSS[heading]
    blocked, count = True, 0
    while blocked and not turns[row, column] & 1 << heading:
        marked[count] = row * width + column
        count += turns[row, column] == 0
        turns[row, column] |= 1 << heading
        heading = (heading + 1) % HEADINGS
        row, column, blocked = go_straight(lab, row, column, heading, obstruction)
    for index in range(count):
        turns.flat[marked[index]] = 0
    return blocked


@CandidateLoop
def try_candidates(
    lab: Grid, turns: Grid, marked: Numbers, candidates: Numbers, trapped: Numbers
) -> None:
    tickets, per_ticket = np.zeros(1, np.int64), max(1, len(candidates) // LEAST_TICKETS)
    for worker in prange(len(turns)):
        while True:
            first = per_ticket * atomic_add(tickets, 0, 1)
            if first >= len(candidates):
                break
            for index in range(first, min(first + per_ticket, len(candidates))):
                trapped[index] = traps(lab, turns[worker], marked[worker], candidates[index])


def solve(text: bytes, threads: int | None) -> Parts:
    lab = as_grid(text)
    start, heading = find_start(text)
    route = np.empty(lab.size, np.int32)
    visits, leaves = walk(lab, np.zeros(lab.shape, np.uint8), start, heading, route)
    if not leaves:
        return visits, None, (NEVER_LEAVES,)
    trapped = run_candidates(try_candidates, lab, route[1:visits], lab.size + 1, threads)
    return visits, int(trapped.sum()), ()
