"""What the engines and the evidence of 2024/6 share.

The tuned kernels write down a byte of *marks* for each place:

    bits 0 to 3   the headings with which the guard stood there
    TRIED         a plain walk has tried an obstruction there
    TRAP          an obstruction there traps her (complete only if the caller wants evidence)
    WALL          it is an obstacle, or off the map
"""

from collections.abc import Callable

from fastaoc.puzzles.headings import ARROWS

NEVER_LEAVES = "no part 2: the guard never leaves the unchanged map"

HEADING_BITS = 0b1111
TRIED, TRAP, WALL = 0b1_0000, 0b100_0000, 0b1000_0000


def find_start(text: bytes) -> tuple[int, int]:
    """Return the guard's cell in reading order, and her heading. The text is clean."""
    place, heading = max((text.find(arrow), n) for n, arrow in enumerate(ARROWS.encode()))
    return place - place // (text.index(b"\n") + 1), heading


def why_no_part2(evidence: Callable[[], list[bytes]]) -> tuple[str, ...]:
    return (NEVER_LEAVES,)
