"""Devices scattered evenly, drawn again until part 1's beam gets far, as in every real input."""

from collections.abc import Callable

from fastaoc.puzzles.beams import baseline
from fastaoc.puzzles.catalogue import BEAMS
from fastaoc.puzzles.dice import Dice, as_text

SHARES = {b"/": 6, b"\\": 7, b"|": 6, b"-": 6}
LEAST_LIT = 0.5
MOST_DRAWS = 40  # about half of the draws are good, except on tiny grids

CountLit = Callable[[bytes], int]


def count_lit_slowly(text: bytes) -> int:
    return baseline.solve(text, part=1)[0]


def gets_far(tiles: bytes, size: int, count_lit: CountLit) -> bool:
    """Return whether part 1's beam lights enough of the grid.

    Only the top-left corner is tried, which keeps generating linear.
    """
    side = min(size, BEAMS.official_size)
    corner = b"\n".join([tiles[row * size : row * size + side] for row in range(side)])
    return count_lit(corner + b"\n") >= LEAST_LIT * side * side


def generate(dice: Dice, size: int, count_lit: CountLit = count_lit_slowly) -> bytes:
    for _ in range(MOST_DRAWS):
        tiles = b"\\" + dice.scatter(size * size - 1, SHARES, b".")
        if gets_far(tiles, size, count_lit):
            break
    return as_text(tiles, size)
