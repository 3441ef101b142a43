"""The patrol in plain Python: the specification.

Only a cell on the guard's route can change it. So each such cell is tried as an obstruction, and
the walk is resumed from just before her first visit to it.
"""

from fastaoc.model import Parts
from fastaoc.puzzles.patrol.puzzle import NEVER_LEAVES

Cell = tuple[int, int]
Guard = tuple[int, int, int, int]  # her row and column, and her steps down and across
Lab = list[list[str]]

STEPS = {"^": (-1, 0), ">": (0, 1), "v": (1, 0), "<": (0, -1)}


def find_guard(lab: Lab) -> Guard:
    return next(
        (row, column, *STEPS[tile])
        for row, tiles in enumerate(lab)
        for column, tile in enumerate(tiles)
        if tile in STEPS
    )


def first_visits(lab: Lab, guard: Guard) -> dict[Cell, Guard]:
    """Map each cell of the route, in order, to the guard as she is about to enter it first."""
    height, width = len(lab), len(lab[0])
    row, column, down, across = guard
    visits = {(row, column): guard}
    turns: set[Guard] = set()
    while 0 <= row + down < height and 0 <= column + across < width:
        guard = (row, column, down, across)
        if lab[row + down][column + across] != "#":
            row, column = row + down, column + across
            visits.setdefault((row, column), guard)
        elif guard in turns:
            break
        else:
            turns.add(guard)
            down, across = across, -down
    return visits


def loops(lab: Lab, guard: Guard) -> bool:
    """Return whether the guard makes some turn twice, and so never leaves."""
    height, width = len(lab), len(lab[0])
    row, column, down, across = guard
    turns: set[Guard] = set()
    while True:
        next_row, next_column = row + down, column + across
        if not (0 <= next_row < height and 0 <= next_column < width):
            return False
        if lab[next_row][next_column] != "#":
            row, column = next_row, next_column
        elif (turn := (row, column, down, across)) in turns:
            return True
        else:
            turns.add(turn)
            down, across = across, -down


def traps(lab: Lab, guard: Guard, obstruction: Cell) -> bool:
    row, column = obstruction
    tile, lab[row][column] = lab[row][column], "#"
    trapped = loops(lab, guard)
    lab[row][column] = tile
    return trapped


def why_no_part2(text: bytes) -> tuple[str, ...]:
    return (NEVER_LEAVES,)


def solve(text: bytes, part: int | None = None) -> Parts:
    lab = [list(row) for row in text.decode().split()]
    guard = find_guard(lab)
    visits = first_visits(lab, guard)
    if part == 1:
        return len(visits), None, ()
    if loops(lab, guard):
        return len(visits), None, why_no_part2(text)
    candidates = list(visits.items())[1:]
    return len(visits), sum(traps(lab, before, cell) for cell, before in candidates), ()
