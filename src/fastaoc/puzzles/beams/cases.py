"""The inputs that `verify` tries on a solver of 2023/16."""

from fastaoc.model import Answer
from fastaoc.puzzles.beams.generator import generate
from fastaoc.puzzles.dice import Dice, as_text
from fastaoc.puzzles.grids import LEAST_FAILING, SIZES, is_square, padded, shape_of, smaller

__all__ = ["AIMED", "LEAST_FAILING", "SIZES", "draw", "keeps_promises", "padded", "smaller"]

# Together they show each form of each mistake, in each part that it can show in.
AIMED = (
    b"..\n.-\n",
    b".-\n..\n",
    b"|\\\n-|\n",
    b"-..\n...\n\\|.\n",
    b"/-..\n.|.\\\n/.\\-\n\\.\\|\n",
    b"\\..\\\n.|\\.\n.\\/.\n...|\n",
)


def draw(dice: Dice, size: int, strict: bool) -> bytes:
    """As sparse as a real grid, or else more crowded."""
    if dice.roll(0, 2) == 0:
        return generate(dice, size)
    height, width = shape_of(dice, size, strict)
    shares = {device: dice.roll(4, 36) for device in (b"/", b"\\", b"|", b"-")}
    return as_text(dice.scatter(height * width, shares, b"."), width)


def keeps_promises(text: bytes, answer: Answer) -> bool:
    return is_square(text)
