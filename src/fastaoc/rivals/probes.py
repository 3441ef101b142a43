"""The inputs on which a solver is first run: like real ones, and with answers that all differ."""

from functools import cache
from itertools import count

from fastaoc.engine.single import solve
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.puzzles.dice import Dice
from fastaoc.rivals.trial import Case
from fastaoc.verification.puzzles.catalogue import CASES

PROBES = 6  # three are needed, but a solver may crash on some
LEAST_RATIO = 1.25  # between an input's two answers, so that a wrong one is nearer to its own part
LARGEST_SMALL = 20


@cache
def probes_of(puzzle: Puzzle, size: int) -> tuple[Case, ...]:
    """The same whatever the seed, so that how a solver is run does not depend on that."""
    cases, dice = CASES[puzzle], Dice(size)
    found: list[Case] = []
    seen: set[int] = set()
    for tries in count():
        text = cases.draw_probe(dice, size)
        answer = solve(text, puzzle.name, threads=1)
        low, high = sorted((answer.part1, answer.part2 or 0))
        least = (
            3 if size <= LARGEST_SMALL else max(12, high // 8)
        )  # or it could be any small number
        is_telling = low >= least and high >= LEAST_RATIO * low and not seen & {low, high}
        if is_telling or tries > 50 * PROBES * (len(found) + 1):
            found.append(Case(text, answer))
            seen |= {low, high}
        if len(found) == PROBES:
            break
    return tuple(found)


def example_of(puzzle: Puzzle) -> Case:
    """For a solver that asks aocd for the site's example."""
    return probes_of(puzzle, CASES[puzzle].TINY)[0]


def with_line_ends(case: Case, line_end: bytes, last: bytes) -> Case:
    return case._replace(text=line_end.join(case.clean.split()) + last, tidied=case.clean)
