"""Solve many inputs, in order."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fastaoc.model import Answer, InputError
from fastaoc.solving import solve

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from fastaoc.model import Data


def solve_many(
    inputs: Iterable[Data],
    puzzle: str | None = None,
    *,
    engine: str = "tuned",
    threads: int | None = None,
) -> Iterator[Answer | InputError]:
    for data in inputs:
        try:
            yield solve(data, puzzle, engine=engine, threads=threads)
        except InputError as error:
            yield error
