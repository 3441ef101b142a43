"""The baseline's beams, compiled: one breadth-first search for each edge entry.

A beam is 4 * cell + heading. Each tile has a bitmask of the headings that have entered it, and a
search lists the tiles that it lights, so that only those need cleaning afterwards.
"""

import numpy as np

from fastaoc.model import Parts
from fastaoc.native.kernels import entry, kernel, parallel_entry, prange
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, STEPS_ACROSS, STEPS_DOWN, UP
from fastaoc.puzzles.trials import Grid, Numbers, Trials, as_grid, run_trials

EMPTY, SLASH, BACKSLASH, BAR, DASH = b"./\\|-"
AFTER_SLASH = (RIGHT, UP, LEFT, DOWN)
AFTER_BACKSLASH = (LEFT, DOWN, RIGHT, UP)
SPLITTING = (DASH, BAR, DASH, BAR)  # by heading: the splitter that it hits on the flat side


@kernel
def follow(grid: Grid, seen: Grid, lit: Numbers, count: int, beam: int) -> tuple[int, int]:
    """Follow one beam. Returns the new count of lit tiles, and where it splits, or -1."""
    height, width = grid.shape
    cell, heading = divmod(beam, HEADINGS)
    row, column = divmod(cell, width)
    while 0 <= row < height and 0 <= column < width and not seen[row, column] & 1 << heading:
        lit[count] = row * width + column
        count += seen[row, column] == 0
        seen[row, column] |= 1 << heading
        tile = grid[row, column]
        if tile != EMPTY:
            if tile == SLASH:
                heading = AFTER_SLASH[heading]
            elif tile == BACKSLASH:
                heading = AFTER_BACKSLASH[heading]
            elif tile == SPLITTING[heading]:
                return count, HEADINGS * (row * width + column) + heading
        row, column = row + STEPS_DOWN[heading], column + STEPS_ACROSS[heading]
    return count, -1


@kernel
def shine(grid: Grid, seen: Grid, lists: Numbers, beam: int) -> int:
    """Light all that the beam reaches. The lit tiles are listed first in `lists`, and counted."""
    lit, queue = lists[: grid.size + 1], lists[grid.size + 1 :]
    queue[0], taken, queued, count = beam, 0, 1, 0
    while taken < queued:
        count, split = follow(grid, seen, lit, count, queue[taken])
        taken += 1
        if split >= 0:
            # The two new beams start on the splitter itself, which lets them through lengthwise.
            cell, heading = divmod(split, HEADINGS)
            queue[queued] = HEADINGS * cell + (heading + 1) % HEADINGS
            queue[queued + 1] = HEADINGS * cell + (heading - 1) % HEADINGS
            queued += 2
    return count


@kernel
def darken(seen: Grid, lit: Numbers, count: int) -> None:
    for index in range(count):
        seen.flat[lit[index]] = 0


def try_entries(grid: Grid, seen: Grid, lists: Numbers, entries: Numbers, counts: Numbers) -> None:
    """Workers take entries in turn, since neighbours on the edge cost about the same."""
    workers = len(seen)
    for worker in prange(workers):
        own_seen, own_lists = seen[worker], lists[worker]
        for index in range(np.int64(worker), len(entries), workers):
            counts[index] = shine(grid, own_seen, own_lists, entries[index])
            darken(own_seen, own_lists, counts[index])


@entry
def shine_once(grid: Grid, seen: Grid, lists: Numbers, beam: int) -> int:
    return shine(grid, seen, lists, beam)


TRIALS = Trials(entry(try_entries), parallel_entry(try_entries))


def list_length(grid: Grid) -> int:
    """Room for every tile, and for two beams from each flat side of each splitter."""
    return grid.size + 2 + 4 * int(np.count_nonzero((grid == BAR) | (grid == DASH)))


def edge_entries(height: int, width: int) -> Numbers:
    """Along the left edge, the right, the top, and then the bottom."""
    left, top = np.arange(height) * width, np.arange(width)
    edges = ((left, RIGHT), (left + width - 1, LEFT), (top, DOWN), (top + left[-1], UP))
    return np.concatenate([HEADINGS * cells + heading for cells, heading in edges], dtype=np.int32)


def headings_through(grid: Grid, beam: int) -> Grid:
    """For each tile, the bitmask of the headings with which that one beam enters it."""
    seen = np.zeros(grid.shape, np.uint8)
    shine_once(grid, seen, np.empty(list_length(grid), np.int32), beam)
    return seen


def solve(text: bytes, threads: int | None) -> Parts:
    grid = as_grid(text)
    counts = run_trials(TRIALS, grid, edge_entries(*grid.shape), list_length(grid), threads)
    return int(counts[0]), int(counts.max()), ()
