"""Inputs of any size that resemble real ones."""

from fastaoc.model import MAX_INPUT_BYTES, whole_number
from fastaoc.puzzles import named
from fastaoc.puzzles.definition import Puzzle


def generate(puzzle: str, *, seed: int = 0, size: int | None = None) -> bytes:
    """An input for the puzzle. A seed gives the same bytes on every platform.

    `size` is a grid's side or the number of passes, by default the official one.
    """
    from fastaoc.puzzles.dice import Dice

    chosen, dice = named(puzzle), Dice(whole_number("seed", seed))
    text: bytes = chosen.module("generator").generate(dice, check_size(chosen, size))
    return text


def check_size(puzzle: Puzzle, size: int | None) -> int:
    size = puzzle.official_size if size is None else whole_number("size", size, least=1)
    if puzzle.module("generator").text_size(size) > MAX_INPUT_BYTES:
        raise ValueError(f"size {size} would pass the input limit of {MAX_INPUT_BYTES >> 20} MiB")
    return size
