"""Beams in plain Python: the specification. Each edge entry gets a search of its own."""

from collections import deque

from fastaoc.model import Parts

Beam = tuple[int, int, int, int]  # the row and column it enters, and its steps down and across


def lit_tiles(grid: list[str], entry: Beam) -> set[tuple[int, int]]:
    height, width = len(grid), len(grid[0])
    lit: set[tuple[int, int]] = set()
    split: set[tuple[int, int]] = set()
    beams = deque([entry])
    while beams:
        row, column, down, across = beams.popleft()
        while 0 <= row < height and 0 <= column < width:
            lit.add((row, column))
            tile = grid[row][column]
            if tile == ".":
                pass
            elif tile == "/":
                down, across = -across, -down
            elif tile == "\\":
                down, across = across, down
            elif (row, column) in split:
                break  # every loop passes a splitter, and this one has sent its beams already
            elif (tile == "|") == (across != 0):
                split.add((row, column))
                down, across = across, down
                beams.append((row - down, column - across, -down, -across))
            row += down
            column += across
    return lit


def edge_entries(height: int, width: int) -> list[Beam]:
    """List every way into the grid, starting with that of part 1."""
    return [
        *((row, 0, 0, 1) for row in range(height)),
        *((row, width - 1, 0, -1) for row in range(height)),
        *((0, column, 1, 0) for column in range(width)),
        *((height - 1, column, -1, 0) for column in range(width)),
    ]


def why_no_part2(text: bytes) -> tuple[str, ...]:
    return ()  # every grid has a part 2


def solve(text: bytes, part: int | None = None) -> Parts:
    grid = text.decode().split()
    if part == 1:
        return len(lit_tiles(grid, (0, 0, 0, 1))), None, ()
    counts = [len(lit_tiles(grid, entry)) for entry in edge_entries(len(grid), len(grid[0]))]
    return counts[0], max(counts), ()
