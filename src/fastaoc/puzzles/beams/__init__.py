r"""2023/16, beams.

A beam crosses empty tiles, and mirrors (/ and \) turn it. A splitter (| or -) lets it through
lengthwise; hit on its flat side, it sends a beam out of each end.

Part 1 counts the tiles lit by a beam that enters the top-left tile heading right. Part 2 is the
most tiles lit by a beam that enters any edge tile heading inward.
"""

from fastaoc.model import TYPE_CHECKING

if TYPE_CHECKING:
    from fastaoc.puzzles.beams import baseline, direct, evidence, generator, puzzle
    from fastaoc.puzzles.interfaces import Folder

    CHECKED = Folder(baseline, direct, generator, evidence, puzzle)
