"""The plugin that advent-of-code-data's runner finds under the name `fastaoc`."""

from fastaoc.engine.single import solve
from fastaoc.puzzles.catalogue import PUZZLES


def solve_for_aocd(year: int, day: int, data: str) -> tuple[int | None, int | None]:
    """Return both answers, or (None, None) to tell the runner that a puzzle is not solved here."""
    if f"{year}/{day}" not in PUZZLES:
        return None, None
    answer = solve(data, f"{year}/{day}")
    return answer.part1, answer.part2
