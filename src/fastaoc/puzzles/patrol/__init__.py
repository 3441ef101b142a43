"""2024/6, the guard's patrol.

The guard (^ > v or <) walks ahead. When an obstacle (#) blocks her she turns right on the spot,
several times if need be.

Part 1 counts the cells she visits before she leaves the map, her start included. Part 2 counts
the cells, her start excepted, where one more obstruction would trap her in a loop. If she never
leaves the unchanged map, part 1 is the cells she covers and part 2 has no answer.
"""

from fastaoc.model import TYPE_CHECKING

if TYPE_CHECKING:
    from fastaoc.puzzles.interfaces import Folder
    from fastaoc.puzzles.patrol import baseline, direct, evidence, generator, puzzle

    CHECKED = Folder(baseline, direct, generator, evidence, puzzle)
