"""Make an input from a seed."""

from fastaoc.engine.single import solve
from fastaoc.model import whole_number
from fastaoc.puzzles.catalogue import BEAMS, check_size, named
from fastaoc.runtime import forks
from fastaoc.runtime.library import Library, find_library


def generate(puzzle: str, *, seed: int = 0, size: int | None = None) -> bytes:
    """Make an input for the puzzle. A seed gives the same bytes on every platform.

    `size` is a grid's side or the number of passes, by default the official one. The guard's
    route covers about 30% of any map from 20 a side up. Beyond 1,023 passes, they repeat.
    """
    from fastaoc.puzzles.dice import Dice

    chosen, dice = named(puzzle), Dice(whole_number("seed", seed))
    size = check_size(chosen, size)
    # The beams' generator tries out its grids. That is not worth starting the JIT for.
    if chosen is BEAMS and isinstance(find_library(), Library):
        with forks.LOADING:
            from fastaoc.puzzles.beams import generator

        return generator.generate(dice, size, _count_lit)
    return chosen.generator.generate(dice, size)


def _count_lit(text: bytes) -> int:
    return solve(text, BEAMS.name, part=1).part1
