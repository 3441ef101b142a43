"""An answer together with the cells behind it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from fastaoc.model import Answer, InputError
from fastaoc.solver.data import is_tile_array, load
from fastaoc.solver.single import blame, prepare

if TYPE_CHECKING:
    from fastaoc.model import Data
    from fastaoc.puzzles.picture import Findings


class Explanation(NamedTuple):
    """An answer's fields, and its evidence as plain lists and dicts."""

    puzzle: str
    part1: int
    part2: int | None
    notes: tuple[str, ...]
    evidence: dict[str, Any]

    def __repr__(self) -> str:
        """The evidence would fill many screens."""
        keys = ", ".join(f"{key!r}: ..." for key in self.evidence)
        return f"Explanation{repr(self.answer).removeprefix('Answer')[:-1]}, evidence={{{keys}}})"

    @property
    def answer(self) -> Answer:
        return Answer(self.puzzle, self.part1, self.part2, self.notes)


def explain(data: Data, puzzle: str | None = None) -> Explanation:
    """The answer with its evidence. Takes and raises what `solve` does.

    Cells are [row, column], counted from 1.
    """
    answer, findings = examine(data, puzzle)
    return Explanation(*answer, findings.evidence())


def examine(data: Data, puzzle: str | None) -> tuple[Answer, Findings]:
    try:
        chosen, text, notes = prepare(load(data), puzzle, bare=is_tile_array(data))
        findings: Findings = chosen.module("evidence").examine(text)
    except (InputError, MemoryError) as error:
        raise blame(error, data) from None
    part1, part2, more_notes = findings.parts
    return Answer(chosen.name, part1, part2, notes + more_notes), findings
