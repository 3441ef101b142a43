"""The user's inputs as cases. A solver gets each one byte for byte."""

import os
from typing import Any

from fastaoc.files.folders import Found, find_inputs
from fastaoc.files.outcomes import solve_files
from fastaoc.model import InputError
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.rivals.trial import Case
from fastaoc.solver.batches import is_one_input
from fastaoc.solver.data import load
from fastaoc.solver.identification import identify


def read_cases(inputs: Any, puzzle: str | None) -> tuple[list[Case], list[InputError]]:
    """`inputs` are what `solve` takes, or paths of folders and archives, or files found already."""
    files: list[Found] = []
    inputs = [inputs] if is_one_input(inputs) or isinstance(inputs, os.PathLike) else list(inputs)
    for number, data in enumerate(inputs, 1):
        if isinstance(data, Found):
            files.append(data)
        elif isinstance(data, os.PathLike):
            files += find_inputs([os.fsdecode(data)])
        else:
            files.append(Found(f"input {number}", load(data)))
    cases, errors = [], []
    for found, outcome, saved in solve_files(files, puzzle, threads=1):
        if isinstance(outcome, InputError):
            outcome.file = found.name
            errors.append(outcome)
        elif outcome:
            tidied = identify(saved, PUZZLES[outcome.puzzle]).text
            cases.append(Case(saved, outcome, found.name, tidied))
    if inputs and not cases and not errors:
        errors.append(InputError("found no input to try"))
    return cases, errors
