"""2024/6, the guard's patrol.

The guard (^ > v or <) walks ahead. When an obstacle (#) blocks her she turns right on the spot,
several times if need be.

Part 1 counts the cells she visits before she leaves the map, her start included. Part 2 counts
the cells, her start excepted, where one more obstruction would trap her in a loop. If she never
leaves the unchanged map, part 1 is the cells she covers and part 2 has no answer.
"""

from fastaoc.puzzles.definition import Puzzle
from fastaoc.text.rules import Rules

NEVER_LEAVES = "no part 2: the guard never leaves the unchanged map"

PUZZLE = Puzzle(
    name="2024/6",
    title="guard patrol",
    package=__name__,
    rules=Rules(row_name="row", tiles=".#^>v<", telltales="#^>v<", stand_ins="V", guards="^>v<"),
    official_size=130,
    why_no_part2=lambda _: (NEVER_LEAVES,),
)
