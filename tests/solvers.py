"""Solvers as people write them, to be tried as they are or with one thing changed."""

from contextlib import contextmanager

import fastaoc
from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.rivals import Discovery, Limits, Overrides, open_workspace
from fastaoc.verification.puzzles.catalogue import draw_probe
from support import HANG_SECONDS

PATROL = """
def walk(grid, start, block=None):
    (row, column), (down, across) = start, (-1, 0)
    seen = set()
    while (row, column, down, across) not in seen:
        seen.add((row, column, down, across))
        to_row, to_column = row + down, column + across
        if not (0 <= to_row < len(grid) and 0 <= to_column < len(grid[0])):
            return {state[:2] for state in seen}, False
        if grid[to_row][to_column] == "#" or (to_row, to_column) == block:
            down, across = across, -down
        else:
            row, column = to_row, to_column
    return set(), True


def solve(text):
    grid = text.split()
    start = next((n, row.index("^")) for n, row in enumerate(grid) if "^" in row)
    cells, _ = walk(grid, start)
    return len(cells), sum(walk(grid, start, cell)[1] for cell in cells - {start})
"""
BEAMS = r"""
def energise(grid, first):
    todo, seen = [first], set()
    while todo:
        row, column, down, across = beam = todo.pop()
        if not (0 <= row < len(grid) and 0 <= column < len(grid[0])) or beam in seen:
            continue
        seen.add(beam)
        tile = grid[row][column]
        ways = {"/": [(-across, -down)], "\\": [(across, down)]}.get(tile, [(down, across)])
        if (tile, abs(across)) in (("|", 1), ("-", 0)):
            ways = [(across, down), (-across, -down)]
        todo += [(row + d, column + a, d, a) for d, a in ways]
    return len({beam[:2] for beam in seen})


def solve(text):
    grid = text.split()
    last, entries = len(grid) - 1, []
    for n in range(len(grid)):
        entries += [(n, 0, 0, 1), (n, last, 0, -1), (0, n, 1, 0), (last, n, -1, 0)]
    return energise(grid, (0, 0, 0, 1)), max(energise(grid, entry) for entry in entries)
"""
BOARDING = """
def solve(text):
    seats = {int(line.translate(str.maketrans("FBLR", "0101")), 2) for line in text.split()}
    return max(seats), min(set(range(min(seats), 1024)) - seats)
"""
RIGHT = {"2020/5": BOARDING, "2023/16": BEAMS, "2024/6": PATROL}


def changed(source, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def is_right_in_both_parts(result):
    assert [(each.part, each.verdict) for each in result.parts] == [(1, "right"), (2, "right")], (
        result
    )
    return result.verdict == "right"


@contextmanager
def discovered(solver, puzzle="2020/5", timeout=None, **how):
    """The rival that discovery makes of a solver, without any hunt."""
    with open_workspace() as workspace:
        discovery = Discovery(solver, Overrides(**how), workspace, Limits(timeout), draw_probe)
        yield discovery.rival(PUZZLES[puzzle])


def how_it_is_run(solver, **how):
    """The description of a solver of 2020/5, which must get both parts of a new input right."""
    text = fastaoc.generate("2020/5")
    with discovered(solver, **how) as rival:
        (trial,) = rival.run([Case(text, fastaoc.solve(text))], HANG_SECONDS)
        assert (trial.parts, trial.verdict) == ((1, 2), "right"), trial._replace(case=None)
        assert all(each.is_right for each in rival.first_trials)
        return rival.describe()
