"""The inputs that `verify` tries on a solver of 2024/6."""

from fastaoc.model import Answer
from fastaoc.puzzles.dice import Dice, as_text
from fastaoc.puzzles.grids import LEAST_FAILING, SIZES, is_square, padded, shape_of, smaller
from fastaoc.puzzles.patrol.generator import generate

__all__ = ["AIMED", "LEAST_FAILING", "SIZES", "draw", "keeps_promises", "padded", "smaller"]

# Together they show each form of each mistake, in each part that it can show in.
AIMED = (
    b"..#..\n.#..#\n..^..\n#....\n...#.\n",
    b"#.....\n.##...\n....#.\n##....\n^.#..#\n.#.#..\n",
    b".#....\n..#..#\n......\n.#...#\n#.#.##\n.#.^..\n",
    b"...#...\n..#..#.\n#.....#\n..^.#..\n.......\n..#....\n.....#.\n",
)


def draw(dice: Dice, size: int, strict: bool) -> bytes:
    """A long route, or else obstacles anywhere, which makes corners and cycles."""
    if dice.roll(0, 2) == 0:
        return generate(dice, size)
    height, width = shape_of(dice, size, strict)
    tiles = bytearray(dice.scatter(height * width, {b"#": dice.roll(15, 80)}, b"."))
    tiles[dice.roll(0, len(tiles) - 1)] = b"^>v<"[dice.roll(0, 3) * strict]
    return as_text(tiles, width)


def keeps_promises(text: bytes, answer: Answer) -> bool:
    return is_square(text) and b"^" in text and answer.part2 is not None
