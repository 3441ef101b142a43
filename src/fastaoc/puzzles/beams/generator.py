"""Devices scattered evenly, drawn again until part 1's beam gets far, as in every real input."""

from fastaoc.puzzles.beams.baseline import lit_tiles
from fastaoc.puzzles.catalogue import BEAMS
from fastaoc.puzzles.dice import Dice, as_text

SHARES = {b"/": 6, b"\\": 7, b"|": 6, b"-": 6}
LEAST_LIT = 0.5
MOST_DRAWS = 40  # about half of the draws are good, except on tiny grids


def gets_far(tiles: bytes, size: int) -> bool:
    """Only the top-left corner is tried, which keeps generating linear."""
    side = min(size, BEAMS.official_size)
    corner = [tiles[row * size : row * size + side].decode() for row in range(side)]
    return len(lit_tiles(corner, (0, 0, 0, 1))) >= LEAST_LIT * side * side


def generate(dice: Dice, size: int) -> bytes:
    for _ in range(MOST_DRAWS):
        tiles = b"\\" + dice.scatter(size * size - 1, SHARES, b".")
        if gets_far(tiles, size):
            break
    return as_text(tiles, size)
