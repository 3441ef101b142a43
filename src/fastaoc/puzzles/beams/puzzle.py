"""The edge entries of 2023/16, in the tuned kernel's order. A beam is 4 * cell + heading."""

from collections.abc import Callable

from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP


def edge_beams(height: int, width: int) -> list[int]:
    """List the entries along the left edge, the right, the top, and then the bottom."""
    cells, last_row = height * width, (height - 1) * width
    edges = {
        RIGHT: range(0, cells, width),
        LEFT: range(width - 1, cells, width),
        DOWN: range(width),
        UP: range(last_row, cells),
    }
    return [HEADINGS * cell + heading for heading, edge in edges.items() for cell in edge]


def why_no_part2(evidence: Callable[[], list[bytes]]) -> tuple[str, ...]:
    return ()  # every grid has a part 2
