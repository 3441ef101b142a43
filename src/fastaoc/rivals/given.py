"""The user's inputs as cases. A solver gets each one byte for byte."""

from typing import Any

from fastaoc.files.given import read_data, read_inputs
from fastaoc.model import InputError
from fastaoc.rivals.trial import Case


def read_paths(paths: list[str], puzzle: str | None) -> tuple[list[Case], list[InputError], int]:
    cases, errors, skipped = read_inputs(paths, puzzle)
    return [Case(*case) for case in cases], errors, skipped


def read_cases(inputs: Any, puzzle: str | None) -> list[Case]:
    return [Case(*case) for case in read_data(inputs, puzzle)]
