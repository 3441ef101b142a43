"""The baseline's beams, compiled: one search, by `shining`, for each edge entry."""

import numpy as np

from fastaoc.jit.decorators import entry, parallel_entry, prange
from fastaoc.jit.spans import take_ticket
from fastaoc.model import Parts
from fastaoc.puzzles.beams.shining import BAR, DASH, darken, edge_entry, list_length, shine
from fastaoc.puzzles.trials import Grid, Numbers, Trials, as_grid, run_trials


def try_entries(grid: Grid, seen: Grid, lists: Numbers, entries: Numbers, counts: Numbers) -> None:
    tickets, (height, width) = np.zeros(1, np.int64), grid.shape
    for worker in prange(len(seen)):
        own_seen, own_lists, index = seen[worker], lists[worker], take_ticket(tickets, 0)
        while index < len(entries):
            beam = edge_entry(height, width, entries[index])
            counts[index] = shine(grid, own_seen, own_lists, beam, grid.size)
            darken(own_seen, own_lists, counts[index])
            index = take_ticket(tickets, 0)


@entry
def shine_once(grid: Grid, seen: Grid, lists: Numbers, beam: int) -> int:
    return shine(grid, seen, lists, beam, grid.size)


TRIALS = Trials(entry(try_entries), parallel_entry(try_entries))


def room_for_lists(grid: Grid) -> int:
    return list_length(grid.size, int(np.count_nonzero((grid == BAR) | (grid == DASH))))


def headings_through(grid: Grid, beam: int) -> Grid:
    """For each tile, the bitmask of the headings with which that one beam enters it."""
    seen = np.zeros(grid.shape, np.uint8)
    shine_once(grid, seen, np.empty(room_for_lists(grid), np.int32), beam)
    return seen


def solve(text: bytes, threads: int | None) -> Parts:
    grid = as_grid(text)
    entries = np.arange(2 * sum(grid.shape), dtype=np.int32)
    counts = run_trials(TRIALS, grid, entries, room_for_lists(grid), threads)
    return int(counts[0]), int(counts.max()), ()
