"""What the modules of a puzzle's folder provide.

Only mypy imports this module. Each folder's `__init__.py` puts its modules into a `Folder`, which
makes mypy check them, and `Puzzle` hands them out under the same types.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from fastaoc.model import Parts
from fastaoc.puzzles.dice import Dice
from fastaoc.puzzles.picture import Findings, Run


class Baseline(Protocol):
    """`baseline.py`: the specification, with the standard library only."""

    def solve(self, text: bytes, part: int | None = None) -> Parts:
        """Solve a clean text."""

    def why_no_part2(self, text: bytes) -> tuple[str, ...]:
        """Return the notes for a clean text whose part 2 has no answer."""


class Direct(Protocol):
    """`direct.py`: plain Numba, which imports nothing of fastaoc."""

    def solve(
        self, data: bytes, part: int | None = None, threads: int | None = None
    ) -> tuple[int, int | None]:
        """Solve a valid input."""


class Generator(Protocol):
    """`generator.py`: inputs like the real ones."""

    def generate(self, dice: Dice, size: int) -> bytes:
        """Make a clean input. The bytes for a seed must never change."""


class Evidence(Protocol):
    """`evidence.py`: the cells that explain an answer."""

    def examine(self, text: bytes, run: Run) -> Findings:
        """Run the tuned kernel on a clean text, and read the tables that it leaves."""


class Shared(Protocol):
    """`puzzle.py`: what the engines and the evidence share."""

    def why_no_part2(self, evidence: Callable[[], list[bytes]]) -> tuple[str, ...]:
        """Return the notes on a missing part 2, from the tuned kernel's tables."""


class Folder(NamedTuple):
    baseline: Baseline
    direct: Direct
    generator: Generator
    evidence: Evidence
    shared: Shared
