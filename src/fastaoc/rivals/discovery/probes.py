"""The inputs on which a solver is first run: like real ones, and with answers that all differ."""

from collections.abc import Callable
from functools import cache
from itertools import count

from fastaoc.engine.single import solve
from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.puzzles.dice import Dice

PROBES = 6  # three are needed, but a solver may crash on some
MOST_DRAWS = 300  # for each probe, after which any input will do
LEAST_RATIO = 1.25  # between an input's two answers, so that a wrong one is nearer to its own part
TINY_GRID, MIDDLING_GRID, TINY_LIST = 8, 30, 12

Draw = Callable[[Puzzle, Dice, int], bytes]  # makes an input of that size, like a real one


def sizes_of(puzzle: Puzzle) -> tuple[int, ...]:
    """Return the sizes to probe at, in order. A slow solver still gets through the first."""
    full = puzzle.official_size
    return (MIDDLING_GRID, TINY_GRID, full) if puzzle.is_grid else (full, TINY_LIST)


@cache
def probes_of(puzzle: Puzzle, size: int, draw: Draw) -> tuple[Case, ...]:
    """Make the probes of one size. No seed changes them, nor therefore how a solver is run."""
    dice, found, seen = Dice(size), list[Case](), set[int]()
    for tries in count():
        answer = solve(text := draw(puzzle, dice, size), puzzle.name, threads=1)
        low, high = sorted((answer.part1, answer.part2 or 0))
        # A lower answer could be any small number that the solver prints.
        least = 3 if size in (TINY_GRID, TINY_LIST) else max(12, high // 8)
        is_telling = low >= least and high >= LEAST_RATIO * low and not seen & {low, high}
        if is_telling or tries > MOST_DRAWS * (len(found) + 1):
            found.append(Case(text, answer))
            seen |= {low, high}
        if len(found) == PROBES:
            break
    return tuple(found)


def example_of(puzzle: Puzzle, draw: Draw) -> Case:
    """Make the example for a solver that asks aocd for the site's."""
    return probes_of(puzzle, min(sizes_of(puzzle)), draw)[0]


def with_line_ends(case: Case, line_end: bytes, last: bytes) -> Case:
    """Return the same rows with another line end between them, and `last` after the last."""
    return case._replace(text=line_end.join(case.clean.split()) + last, tidied=case.clean)
