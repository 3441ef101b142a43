"""2020/5, boarding passes.

A pass is seven of F or B, then three of L or R. Read as a binary number with B and R as ones, it
is the seat's id: row * 8 + column.

Part 1 is the highest id. Part 2 is the absent id whose two neighbours are present, if there is
exactly one. Passes may repeat.
"""

import re

from fastaoc.model import Parts
from fastaoc.puzzles.definition import Puzzle
from fastaoc.text.rules import Rules

SEATS = 1024


def parts(highest: int, gaps: list[int]) -> Parts:
    """Both answers, from the highest id and every free seat between two taken ones."""
    if len(gaps) == 1:
        return highest, gaps[0], ()
    if not gaps:
        return highest, None, ("no part 2: no free seat lies between two taken ones",)
    listed = ", ".join(map(str, gaps))
    return highest, None, (f"no part 2: several free seats lie between taken ones: {listed}",)


def gaps_among(seats: bytes) -> list[int]:
    """`seats` has a byte for each seat, which is 1 if it is taken."""
    return [gap.start() for gap in re.finditer(rb"(?<=\x01)\x00(?=\x01)", seats)]


PUZZLE = Puzzle(
    name="2020/5",
    title="boarding passes",
    package=__name__,
    rules=Rules(
        row_name="pass",
        tiles="FBLR",
        telltales="FBLR",
        stand_ins="fblr",
        layout=("FB",) * 7 + ("LR",) * 3,
    ),
    official_size=864,
    brief=True,
    why_no_part2=lambda seats: parts(0, gaps_among(bytes(seats)))[2],
)
