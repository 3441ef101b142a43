"""The user's inputs as cases. A solver gets each one byte for byte."""

import os
from typing import Any, NamedTuple

from fastaoc.engine.batches import is_one_input
from fastaoc.engine.data import load
from fastaoc.engine.identification import identify
from fastaoc.engine.single import Options, solve
from fastaoc.files.listing import Listing
from fastaoc.files.outcomes import solve_listing
from fastaoc.model import Answer, InputError
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.rivals.trial import Case

NOTHING = "found no input to try"


class Given(NamedTuple):
    cases: list[Case]
    errors: list[InputError]
    skipped: int


def read_paths(paths: list[str], puzzle: str | None) -> Given:
    cases, errors, skipped = _read(paths, puzzle)
    return Given(cases, errors or [InputError(NOTHING)] * (bool(paths) and not cases), skipped)


def read_cases(inputs: Any, puzzle: str | None) -> list[Case]:
    """`inputs` are what `solve` takes, or paths of folders and archives. Raises InputError."""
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
    for rows in solve_listing(Listing(paths), Options(puzzle, None, "tuned", 1)):
        skipped += len(rows.skipped)
        for index, (name, outcome) in enumerate(rows.outcomes()):
            if isinstance(outcome, InputError):
                outcome.file = name
                errors.append(outcome)
            else:
                cases.append(_case(name, rows.text_at(index), outcome))
    return Given(cases, errors, skipped)


def _solved(name: str, saved: bytes, puzzle: str | None) -> Case:
    try:
        return _case(name, saved, solve(saved, puzzle, threads=1))
    except InputError as error:
        error.file = name
        raise


def _case(name: str, saved: bytes, answer: Answer) -> Case:
    return Case(saved, answer, name, identify(saved, PUZZLES[answer.puzzle]).text)
