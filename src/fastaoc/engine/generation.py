"""Make an input from a seed."""

from fastaoc.engine.single import solve
from fastaoc.model import whole_number
from fastaoc.puzzles.catalogue import BEAMS, check_size, named
from fastaoc.runtime.library import Library, find_library


def generate(puzzle: str, *, seed: int = 0, size: int | None = None) -> bytes:
    """An input for the puzzle. A seed gives the same bytes on every platform.

    `size` is a grid's side or the number of passes, by default the official one.
    """
    from fastaoc.puzzles.dice import Dice

    chosen, dice = named(puzzle), Dice(whole_number("seed", seed))
    # The beams' generator tries out its grids. That is not worth starting the JIT for.
    helpers = [_count_lit] if chosen is BEAMS and isinstance(find_library(), Library) else []
    text: bytes = chosen.module("generator").generate(dice, check_size(chosen, size), *helpers)
    return text


def _count_lit(text: bytes) -> int:
    return solve(text, BEAMS.name, part=1).part1
