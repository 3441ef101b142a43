"""What the engines and the evidence of 2024/6 share."""

from collections.abc import Callable

from fastaoc.puzzles.headings import ARROWS

NEVER_LEAVES = "no part 2: the guard never leaves the unchanged map"

# The tuned kernel's marks have a bit for each cell: SLAB rows to a byte, after FENCE spare bytes.
SLAB, FENCE = 8, 64


def find_start(text: bytes) -> tuple[int, int]:
    """Return the guard's cell in reading order, and her heading. The text is clean."""
    place, heading = max((text.find(arrow), n) for n, arrow in enumerate(ARROWS.encode()))
    return place - place // (text.index(b"\n") + 1), heading


def why_no_part2(evidence: Callable[[], list[bytes]]) -> tuple[str, ...]:
    return (NEVER_LEAVES,)
