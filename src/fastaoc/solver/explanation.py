"""An answer together with the cells behind it."""

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from fastaoc.model import Answer, InputError
from fastaoc.puzzles.catalogue import named
from fastaoc.puzzles.picture import Findings, as_plain_data
from fastaoc.solver import kernels
from fastaoc.solver.data import blame, is_tile_array, load
from fastaoc.solver.verdict import identify

if TYPE_CHECKING:
    from fastaoc.model import Data


class Explanation(NamedTuple):
    """An answer's fields, and its evidence as plain lists and dicts."""

    puzzle: str
    part1: int
    part2: int | None
    notes: tuple[str, ...]
    evidence: dict[str, Any]

    @classmethod
    def of(cls, answer: Answer, findings: Findings) -> "Explanation":
        return cls(*answer, as_plain_data(findings.evidence()))

    def __repr__(self) -> str:
        """The evidence would fill many screens."""
        keys = ", ".join(f"{key!r}: ..." for key in self.evidence)
        return f"Explanation{repr(self.answer).removeprefix('Answer')[:-1]}, evidence={{{keys}}})"

    @property
    def answer(self) -> Answer:
        return Answer(self.puzzle, self.part1, self.part2, self.notes)


def examine(data: "Data", puzzle: str | None) -> tuple[Answer, Findings]:
    chosen = None if puzzle is None else named(puzzle)
    try:
        chosen, text, notes = identify(load(data), chosen, bare=is_tile_array(data)).accepted()
        run = partial(kernels.gather_evidence, chosen)
        findings: Findings = chosen.module("evidence").examine(text, run)
    except (InputError, MemoryError) as error:
        raise blame(error, data) from None
    part1, part2, more_notes = findings.parts
    return Answer(chosen.name, part1, part2, notes + more_notes), findings
