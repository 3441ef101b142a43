"""Read and solve the inputs that the user gives to `verify` and `bench`."""

import os
from typing import Any, NamedTuple

from fastaoc.engine.batches import is_one_input
from fastaoc.engine.data import clean_input, load
from fastaoc.engine.single import Options, solve
from fastaoc.files.listing import Listing
from fastaoc.files.outcomes import solve_listing
from fastaoc.model import Answer, InputError
from fastaoc.puzzles.catalogue import PUZZLES

NOTHING = "found no input to try"


class Case(NamedTuple):
    """An input as the solver gets it, and the answer that it should give."""

    text: bytes
    answer: Answer
    file: str | None = None
    tidied: bytes | None = None  # a given input as the site would send it

    @property
    def clean(self) -> bytes:
        return self.tidied or self.text

    def expected(self, part: int) -> int | None:
        return self.answer.part1 if part == 1 else self.answer.part2


class Given(NamedTuple):
    cases: list[Case]
    errors: list[InputError]
    skipped: int  # files


def read_inputs(paths: list[str], puzzle: str | None) -> Given:
    """Solve the files that the paths refer to. Finding no input under them is an error."""
    given = _read(paths, puzzle)
    if paths and not given.cases and not given.errors:
        given.errors.append(InputError(NOTHING))
    return given


def read_data(inputs: Any, puzzle: str | None) -> list[Case]:
    """Solve what `solve` takes, or Paths of folders and archives. Raises the first InputError."""
    inputs = [inputs] if is_one_input(inputs) or isinstance(inputs, os.PathLike) else list(inputs)
    cases = []
    for number, data in enumerate(inputs, 1):
        if not isinstance(data, os.PathLike):
            cases.append(_solved(f"input {number}", load(data), puzzle))
        elif (given := _read([os.fsdecode(data)], puzzle)).errors:
            raise given.errors[0]
        else:
            cases += given.cases
    if inputs and not cases:
        raise InputError(NOTHING)
    return cases


def _read(paths: list[str], puzzle: str | None) -> Given:
    cases, errors, skipped = [], [], 0
    for chunk in solve_listing(Listing(paths), Options(puzzle, None, "tuned", 1)):
        skipped += len(chunk.skipped)
        rows = chunk.kept(list(chunk.rows))
        for name, outcome, row in zip(chunk.names(), chunk.outcomes(), rows, strict=True):
            if isinstance(outcome, InputError):
                errors.append(InputError(outcome.reason, outcome.line, outcome.column, name))
            else:
                cases.append(_case(name, chunk.source.text_at(row), outcome))
    return Given(cases, errors, skipped)


def _solved(name: str, saved: bytes, puzzle: str | None) -> Case:
    try:
        return _case(name, saved, solve(saved, puzzle, threads=1))
    except InputError as error:
        error.file = name
        raise


def _case(name: str, saved: bytes, answer: Answer) -> Case:
    return Case(saved, answer, name, clean_input(saved, PUZZLES[answer.puzzle]).text)
