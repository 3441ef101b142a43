"""2020/5, boarding passes.

A pass is seven of F or B, then three of L or R. Read as a binary number with B and R as ones, it
is the seat's id: row * 8 + column.

Part 1 is the highest id. Part 2 is the absent id whose two neighbours are present, if there is
exactly one. Passes may repeat.
"""

from fastaoc.model import TYPE_CHECKING

if TYPE_CHECKING:
    from fastaoc.puzzles.boarding import baseline, direct, evidence, generator, puzzle
    from fastaoc.puzzles.interfaces import Folder

    CHECKED = Folder(baseline, direct, generator, evidence, puzzle)
