"""The baseline's beams, compiled: a breadth-first search, tile by tile, for each edge entry.

A beam is 4 * cell + heading. Each tile has a bitmask of the headings that have entered it, and a
search lists the tiles that it lights, so that only those need cleaning afterwards.
"""

import numpy as np

from fastaoc.jit.decorators import kernel, prange
from fastaoc.jit.spans import atomic_add
from fastaoc.model import Parts
from fastaoc.puzzles.beams.puzzle import edge_beams
from fastaoc.puzzles.candidates import CandidateLoop, Grid, Numbers, as_grid, run_candidates
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, STEPS_ACROSS, STEPS_DOWN, UP

EMPTY, SLASH, BACKSLASH, BAR, DASH = b"./\\|-"
NO_SPLIT = -1

# By heading. They are arrays, because indexing a tuple adds a check that can raise an exception.
DOWNS, ACROSSES = np.array(STEPS_DOWN), np.array(STEPS_ACROSS)
AFTER_SLASH = np.array([RIGHT, UP, LEFT, DOWN])
AFTER_BACKSLASH = np.array([LEFT, DOWN, RIGHT, UP])
SPLITTING = np.array([DASH, BAR, DASH, BAR])


@kernel
def follow(grid: Grid, seen: Grid, lit: Numbers, count: int, beam: int) -> tuple[int, int]:
    """Follow one beam. Returns the new count of lit tiles, and the beam as it hits a flat side."""
    height, width = grid.shape
    cell, heading = beam // HEADINGS, beam % HEADINGS
    row, column = cell // width, cell % width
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
        row, column = row + DOWNS[heading], column + ACROSSES[heading]
    return count, NO_SPLIT


@kernel
def shine(grid: Grid, seen: Grid, lists: Numbers, beam: int) -> int:
    """Count the tiles that the beam lights, and list them first in `lists`."""
    lit, queue = lists[: grid.size + 1], lists[grid.size + 1 :]
    queue[0], taken, queued, count = beam, 0, 1, 0
    while taken < queued:
        count, split = follow(grid, seen, lit, count, queue[taken])
        taken += 1
        if split != NO_SPLIT:
            # The two new beams start on the splitter itself, which lets them through lengthwise.
            cell, heading = split // HEADINGS, split % HEADINGS
            queue[queued] = HEADINGS * cell + (heading + 1) % HEADINGS
            queue[queued + 1] = HEADINGS * cell + (heading - 1) % HEADINGS
            queued += 2
    return count


@kernel
def darken(seen: Grid, lit: Numbers, count: int) -> None:
    for index in range(count):
        seen.flat[lit[index]] = 0


@CandidateLoop
def try_entries(grid: Grid, seen: Grid, lists: Numbers, beams: Numbers, counts: Numbers) -> None:
    """Threads take entries from a shared counter, so that a slower thread takes fewer."""
    tickets = np.zeros(1, np.int64)
    for worker in prange(len(seen)):
        own_seen, own_lists, index = seen[worker], lists[worker], atomic_add(tickets, 0, 1)
        while index < len(beams):
            counts[index] = shine(grid, own_seen, own_lists, beams[index])
            darken(own_seen, own_lists, counts[index])
            index = atomic_add(tickets, 0, 1)


def solve(text: bytes, threads: int | None) -> Parts:
    grid = as_grid(text)
    # Room for every tile, and for two beams from each flat side of each splitter.
    room = grid.size + 2 + 4 * int(np.count_nonzero((grid == BAR) | (grid == DASH)))
    beams = np.array(edge_beams(*grid.shape), np.int32)
    counts = run_candidates(try_entries, grid, beams, room, threads)
    return int(counts[0]), int(counts.max()), ()
