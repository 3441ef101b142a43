"""The guard's patrol in plain Numba: one walk for her route, then one for each candidate.

This file stands alone. Copy it to `my_solver.py`, change it, and race it:

    fastaoc bench --against my_solver.py:solve
"""

import numpy as np
from numba import get_num_threads, njit, prange
from numpy.typing import NDArray

Grid = NDArray[np.uint8]
Numbers = NDArray[np.int32]

EMPTY, OBSTACLE = b".#"
ARROWS = b"^>v<"
# Headings go clockwise, so a right turn adds one. Heading h is bit h of a direction bitmask.
HEADINGS = 4
# The steps for each heading are arrays, because indexing a tuple adds a check that can raise.
STEPS_DOWN, STEPS_ACROSS = np.array([-1, 0, 1, 0]), np.array([0, 1, 0, -1])


@njit(error_model="numpy")
def walk(lab: Grid, row: int, column: int, heading: int) -> tuple[Numbers, bool]:
    """Return each first visit as 4 * cell + heading, and whether the guard leaves."""
    height, width = lab.shape
    seen, route, visits = np.zeros(lab.shape, np.uint8), np.empty(lab.size, np.int32), 0
    while not seen[row, column] & 1 << heading:
        if not seen[row, column]:
            route[visits] = HEADINGS * (row * width + column) + heading
            visits += 1
        seen[row, column] |= 1 << heading
        next_row, next_column = row + STEPS_DOWN[heading], column + STEPS_ACROSS[heading]
        if not (0 <= next_row < height and 0 <= next_column < width):
            return route[:visits], True
        if lab[next_row, next_column] == OBSTACLE:
            heading = (heading + 1) % HEADINGS
        else:
            row, column = next_row, next_column
    return route[:visits], False


@njit(error_model="numpy")
def traps(lab: Grid, turns: Grid, marked: Numbers, first_visit: int) -> bool:
    """Return whether the guard repeats a turn, with an obstruction where she was about to step.

    `turns` is a direction bitmask for each cell. The cells that this walk marks are listed in
    `marked`, so that cleaning up costs no more than the walk. The inner loop is not a helper,
    because Numba counts references to each array passed to one.
    """
    height, width = lab.shape
    cell, heading = divmod(first_visit, HEADINGS)
    obstruction = divmod(cell, width)
    row, column = obstruction[0] - STEPS_DOWN[heading], obstruction[1] - STEPS_ACROSS[heading]
    lab[obstruction], blocked, count = OBSTACLE, True, 0
    while blocked and not turns[row, column] & 1 << heading:
        marked[count] = row * width + column
        count += turns[row, column] == 0
        turns[row, column] |= 1 << heading
        heading = (heading + 1) % HEADINGS
        down, across, blocked = STEPS_DOWN[heading], STEPS_ACROSS[heading], False
        while 0 <= row + down < height and 0 <= column + across < width:
            if lab[row + down, column + across] == OBSTACLE:
                blocked = True
                break
            row, column = row + down, column + across
    lab[obstruction] = EMPTY
    for index in range(count):
        turns.flat[marked[index]] = 0
    return blocked


@njit(error_model="numpy")
def copy_tiles(lab: Grid, copy: Grid) -> None:
    """Copy the map in a loop, since `copy[:] = lab` takes seconds longer to compile."""
    for cell in range(lab.size):
        copy.flat[cell] = lab.flat[cell]


@njit(parallel=True, error_model="numpy")
def try_candidates(lab: Grid, candidates: Numbers, workers: int) -> Numbers:
    """Count the traps that each of n workers finds, among every n-th candidate."""
    height, width = lab.shape
    # All tables are made here, because Numba can lose a MemoryError that is raised inside prange.
    labs = np.empty((workers, height, width), np.uint8)
    turns = np.zeros((workers, height, width), np.uint8)
    marked = np.empty((workers, lab.size + 1), np.int32)
    trapped = np.empty(workers, np.int32)
    for worker in prange(workers):
        own_lab, own_turns, own_marked, count = labs[worker], turns[worker], marked[worker], 0
        copy_tiles(lab, own_lab)
        for index in range(worker, len(candidates), workers):
            count += traps(own_lab, own_turns, own_marked, candidates[index])
        trapped[worker] = count
    return trapped


def solve(
    data: bytes, part: int | None = None, threads: int | None = None
) -> tuple[int, int | None]:
    """Return both answers to a valid input.

    Part 2 is None if the guard never leaves, or with `part=1`.
    """
    rows = data.split()
    tiles = bytearray().join(rows)
    lab = np.frombuffer(tiles, np.uint8).reshape(len(rows), -1)
    start, heading = max((tiles.find(arrow), n) for n, arrow in enumerate(ARROWS))
    route, leaves = walk(lab, *divmod(start, lab.shape[1]), heading)
    if part == 1 or not leaves:
        return len(route), None
    return len(route), int(try_candidates(lab, route[1:], threads or get_num_threads()).sum())
