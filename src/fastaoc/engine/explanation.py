"""Solve an input, and collect the cells that explain its answer."""

from functools import partial

from fastaoc.engine import kernels
from fastaoc.engine.data import as_input_error, clean_input, is_tile_array, load
from fastaoc.model import Answer, Data, InputError
from fastaoc.puzzles.catalogue import PUZZLES, named
from fastaoc.puzzles.picture import Findings


def examine(data: Data, puzzle: str | None) -> tuple[Answer, Findings]:
    chosen = None if puzzle is None else named(puzzle)
    try:
        name, text, notes, _ = clean_input(load(data), chosen, bare=is_tile_array(data))
        chosen = PUZZLES[name]
        run = partial(kernels.gather_evidence, chosen)
        findings = chosen.evidence.examine(text, run)
    except (InputError, MemoryError) as error:
        raise as_input_error(error, data) from None
    part1, part2, more_notes = findings.parts
    return Answer(chosen.name, part1, part2, notes + more_notes), findings
