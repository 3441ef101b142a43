"""The beams in plain Numba: a breadth-first search, tile by tile, for each edge entry.

This file stands alone. Copy it to `my_solver.py`, change it, and race it:

    fastaoc bench --against my_solver.py:solve
"""

import numpy as np
from numba import get_num_threads, njit, prange
from numpy.typing import NDArray

Grid = NDArray[np.uint8]
Numbers = NDArray[np.int32]

EMPTY, SLASH, BACKSLASH, BAR, DASH = b"./\\|-"
# A beam is 4 * cell + heading. Heading h is bit h of a direction bitmask.
UP, RIGHT, DOWN, LEFT = range(4)
HEADINGS = 4

# By heading. They are arrays, because indexing a tuple adds a check that can raise an exception.
STEPS_DOWN, STEPS_ACROSS = np.array([-1, 0, 1, 0]), np.array([0, 1, 0, -1])
AFTER_SLASH = np.array([RIGHT, UP, LEFT, DOWN])
AFTER_BACKSLASH = np.array([LEFT, DOWN, RIGHT, UP])
SPLITTING = np.array([DASH, BAR, DASH, BAR])


@njit(error_model="numpy")
def shine(grid: Grid, seen: Grid, lit: Numbers, queue: Numbers, entry: int) -> int:
    """Count the tiles that the entry lights, breadth first, and list them in `lit`.

    `seen` is a direction bitmask for each tile. The search is not split into helpers, because Numba
    counts references to each array passed to one, which would double the time on a crowded grid.
    """
    height, width = grid.shape
    queue[0], taken, queued, count = entry, 0, 1, 0
    while taken < queued:
        cell, heading = queue[taken] // HEADINGS, queue[taken] % HEADINGS
        row, column, taken = cell // width, cell % width, taken + 1
        down, across = STEPS_DOWN[heading], STEPS_ACROSS[heading]
        while 0 <= row < height and 0 <= column < width and not seen[row, column] & 1 << heading:
            lit[count] = cell = row * width + column
            count += seen[row, column] == 0
            seen[row, column] |= 1 << heading
            tile = grid[row, column]
            if tile == EMPTY:
                pass
            elif tile == SLASH:
                heading, down, across = AFTER_SLASH[heading], -across, -down
            elif tile == BACKSLASH:
                heading, down, across = AFTER_BACKSLASH[heading], across, down
            elif tile == SPLITTING[heading]:
                # Start two beams on the splitter, unless a beam has already passed it lengthwise.
                one, other = AFTER_SLASH[heading], AFTER_BACKSLASH[heading]
                if not seen[row, column] & (1 << one | 1 << other):
                    queue[queued] = HEADINGS * cell + one
                    queue[queued + 1] = HEADINGS * cell + other
                    queued += 2
                break
            row, column = row + down, column + across
    return count


@njit(error_model="numpy")
def darken(seen: Grid, lit: Numbers, count: int) -> None:
    """Clean only the lit tiles, so that this costs no more than the search did."""
    for index in range(count):
        seen.flat[lit[index]] = 0


@njit(error_model="numpy")
def count_splitters(grid: Grid) -> int:
    return int(((grid == BAR) | (grid == DASH)).sum())


@njit(parallel=True, error_model="numpy")
def try_entries(grid: Grid, entries: Numbers, workers: int) -> Numbers:
    """Count the lit tiles of each entry.

    Each worker has its own tables, and takes every n-th entry.
    """
    height, width = grid.shape
    seen = np.zeros((workers, height, width), np.uint8)
    lit = np.empty((workers, grid.size + 1), np.int32)
    # Each of a splitter's two flat sides sends two beams.
    queues = np.empty((workers, 1 + 4 * count_splitters(grid)), np.int32)
    counts = np.empty_like(entries)
    for worker in prange(workers):
        own_seen, own_lit, own_queue = seen[worker], lit[worker], queues[worker]
        for index in range(worker, len(entries), workers):
            counts[index] = shine(grid, own_seen, own_lit, own_queue, entries[index])
            darken(own_seen, own_lit, counts[index])
    return counts


def edge_entries(height: int, width: int) -> Numbers:
    """List every way into the grid, starting with that of part 1."""
    left, top = np.arange(height, dtype=np.int32) * width, np.arange(width, dtype=np.int32)
    edges = {RIGHT: left, LEFT: left + width - 1, DOWN: top, UP: top + (height - 1) * width}
    return np.concatenate([HEADINGS * cells + heading for heading, cells in edges.items()])


def solve(
    data: bytes, part: int | None = None, threads: int | None = None
) -> tuple[int, int | None]:
    """Return both answers to a valid input. Part 2 is None with `part=1`."""
    rows = data.split()
    grid = np.frombuffer(bytearray().join(rows), np.uint8).reshape(len(rows), -1)
    entries = edge_entries(*grid.shape)
    if part == 1:
        return int(try_entries(grid, entries[:1], 1)[0]), None
    counts = try_entries(grid, entries, threads or get_num_threads())
    return int(counts[0]), int(counts.max())
