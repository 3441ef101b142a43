"""Find a puzzle's cases and mistakes."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from fastaoc.puzzles.catalogue import BEAMS, BOARDING, PATROL, Puzzle
from fastaoc.puzzles.dice import Dice
from fastaoc.verification.puzzles.beams import cases as beams_cases
from fastaoc.verification.puzzles.beams import mistakes as beams_mistakes
from fastaoc.verification.puzzles.boarding import cases as boarding_cases
from fastaoc.verification.puzzles.boarding import mistakes as boarding_mistakes
from fastaoc.verification.puzzles.patrol import cases as patrol_cases
from fastaoc.verification.puzzles.patrol import mistakes as patrol_mistakes
from fastaoc.verification.puzzles.variants import Variant


class Cases(Protocol):
    """What each puzzle's `cases` module provides."""

    @property
    def TINY(self) -> int:
        """A size that even a very slow solver gets through."""

    @property
    def SIZES(self) -> Sequence[int]:
        """The sizes of the small fair inputs."""

    @property
    def UNFAIR_SIZES(self) -> Sequence[int]:
        """The sizes of the inputs that only `--strict` tries."""

    @property
    def AIMED(self) -> Sequence[bytes]:
        """The inputs that together show every mistake."""

    @property
    def TELLING(self) -> Sequence[bytes]:
        """The inputs that tell two mistakes apart."""

    def is_fair(self, text: bytes) -> bool:
        """Return whether the input is like every real one, apart from its size."""

    def is_full_size(self, text: bytes) -> bool:
        """Return whether the input is as large as a real one."""

    def draw_fair(self, dice: Dice, size: int) -> bytes:
        """Make a fair input."""

    def draw_probe(self, dice: Dice, size: int) -> bytes:
        """Make a fair input whose two answers are likely to lie well apart."""

    def draw_any(self, dice: Dice, size: int) -> bytes:
        """Make a valid input, which need not be fair."""

    def full_size(self, dice: Dice) -> Iterator[bytes]:
        """Yield fair inputs of the official size, without end."""

    def smaller(self, text: bytes) -> Iterator[bytes]:
        """Yield smaller versions of the input, the smallest first. Some may be invalid."""


CASES: dict[Puzzle, Cases] = {BOARDING: boarding_cases, BEAMS: beams_cases, PATROL: patrol_cases}
# The plain rules. Each of their subclasses is a mistake.
RULES: dict[Puzzle, type[Variant]] = {
    BOARDING: boarding_mistakes.Rules,
    BEAMS: beams_mistakes.Rules,
    PATROL: patrol_mistakes.Rules,
}


def draw_probe(puzzle: Puzzle, dice: Dice, size: int) -> bytes:
    """Make an input on which `rivals` can find out how a solver is run."""
    return CASES[puzzle].draw_probe(dice, size)
