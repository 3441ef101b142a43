"""One input's way from whatever the user passed to its answer."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from fastaoc.model import ENGINES, Answer, InputError
from fastaoc.puzzles import named
from fastaoc.puzzles.recognising import guess, recognise
from fastaoc.reading.sources import is_tile_array, load
from fastaoc.reading.tidying import is_clean, tidy

if TYPE_CHECKING:
    from fastaoc.model import Data
    from fastaoc.puzzles.puzzle import Puzzle


def solve(
    data: Data, puzzle: str | None = None, *, engine: str = "tuned", threads: int | None = None
) -> Answer:
    check_options(puzzle, engine, threads)
    try:
        chosen, text, notes = prepare(data, puzzle)
    except InputError as error:
        raise blame(error, data) from None
    part1, part2, more = chosen.module("baseline").solve(text)
    return Answer(chosen.name, part1, part2, notes + more)


def check_options(puzzle: str | None, engine: str, threads: int | None) -> None:
    if puzzle is not None:
        named(puzzle)
    if engine not in ENGINES:
        raise ValueError(f"unknown engine {engine!r}; choose from {', '.join(ENGINES)}")


def prepare(data: Data, puzzle: str | None) -> tuple[Puzzle, bytes, tuple[str, ...]]:
    """The input's puzzle, its clean text, and notes on what tidying left out."""
    saved = load(data)
    chosen = guess(saved) if puzzle is None else named(puzzle)
    if chosen is None or (puzzle is None and not is_clean(saved, chosen.rules)):
        chosen = recognise(saved)
    return chosen, *tidy(saved, chosen.rules, bare=is_tile_array(data))


def blame(error: InputError, data: Data) -> InputError:
    """Add what only the caller's argument can tell: the file's name."""
    if isinstance(data, os.PathLike):
        error.file = os.fspath(data)
    return error
