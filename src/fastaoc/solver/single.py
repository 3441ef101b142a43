"""One input's way from whatever the user passed to its answer."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from fastaoc.model import ENGINES, Answer, InputError, whole_number
from fastaoc.puzzles import BY_SPELLING, named
from fastaoc.runtime.protocol import (
    HALF,
    LEAST_FULL_ANSWER,
    LEAST_SIZE_FOR_THREADS,
    LOW_HALF,
    PART2_BIAS,
)
from fastaoc.solver.data import is_tile_array, load
from fastaoc.solver.engines import SOLVERS, solve_clean, try_tuned
from fastaoc.solver.verdict import guess, recognise
from fastaoc.text.rows import as_clean, tidy

if TYPE_CHECKING:
    from fastaoc.model import Data
    from fastaoc.puzzles.definition import Puzzle

OUT_OF_MEMORY = "there is not enough memory to solve this input"
# It ends in an extension or in a name in a folder, or is what the site calls a download.
FILE_NAME = r"\w\.[A-Za-z]\w{0,7}$|[/\\]\w+$|^input\w*$"
PATH_HINT = "; a str is taken as the content, so to read a file, pass a pathlib.Path"

new_answer = tuple.__new__  # a third of the time of Answer(...)


def solve(
    data: Data, puzzle: str | None = None, *, engine: str = "tuned", threads: int | None = None
) -> Answer:
    """Both answers to one input.

    `data` is bytes-like, a str of content, a Path, or a 2-D uint8 array of tiles. `puzzle` is
    "2020/5", "2023/16" or "2024/6", and is recognised from the content if left out. `engine` is
    "tuned", "direct" or "python". `threads` is the most that may be used.

    Raises InputError for a bad input.
    """
    # A shortcut for the usual call, since the boarding kernel takes less time than the checks
    # below. Whatever it does not settle starts again on the long way.
    if (
        type(data) is bytes
        and engine == "tuned"
        and (threads is None or (type(threads) is int and threads > 0))
        and (size := len(data)) < LEAST_SIZE_FOR_THREADS
    ):
        chosen = BY_SPELLING.get(puzzle) if type(puzzle) is str else puzzle is None and guess(data)
        if chosen and (solver := SOLVERS.get(name := chosen.name)):
            result = solver.call(data, size, solver.lender.pointer)
            if result >= LEAST_FULL_ANSWER:
                parts = (name, result & LOW_HALF, (result >> HALF) - PART2_BIAS, ())
                return new_answer(Answer, parts)
    return _solve_any(data, puzzle, engine, check_options(puzzle, engine, threads))


def check_options(puzzle: str | None, engine: str, threads: int | None) -> int | None:
    """Raises ValueError or TypeError for a wrong one. Returns `threads` as a plain int."""
    if puzzle is not None:
        named(puzzle)
    if engine not in ENGINES:
        raise ValueError(f"unknown engine {engine!r}; choose from {', '.join(ENGINES)}")
    return None if threads is None else whole_number("threads", threads, least=1)


def _solve_any(data: Data, puzzle: str | None, engine: str, threads: int | None) -> Answer:
    try:
        return solve_saved(load(data), puzzle, engine, threads, bare=is_tile_array(data))
    except (InputError, MemoryError) as error:
        raise blame(error, data) from None


def solve_saved(
    saved: bytes, puzzle: str | None, engine: str, threads: int | None, *, bare: bool
) -> Answer:
    chosen = guess(saved) if puzzle is None else named(puzzle)
    # A small input is checked before a kernel is loaded for it, so that junk starts no compiler.
    ready = chosen and (chosen.name in SOLVERS or len(saved) >= LEAST_SIZE_FOR_THREADS)
    if engine == "tuned" and chosen and ready and (parts := try_tuned(chosen, saved, threads)):
        return Answer(chosen.name, *parts)
    chosen, text, notes = prepare(saved, puzzle, bare=bare)
    part1, part2, more_notes = solve_clean(chosen, text, engine, threads)
    return Answer(chosen.name, part1, part2, notes + more_notes)


def prepare(
    saved: bytes, puzzle: str | None, *, bare: bool
) -> tuple[Puzzle, bytes, tuple[str, ...]]:
    """The input's puzzle, its clean text, and notes on what tidying left out."""
    chosen = guess(saved) if puzzle is None else named(puzzle)
    if chosen and (text := as_clean(saved, chosen.rules)):
        return chosen, text, ()
    if puzzle and (other := guess(saved)) and other is not chosen and as_clean(saved, other.rules):
        raise InputError(
            f"found an input of {other.name}, expected one of {named(puzzle).name}", 1, 1
        )
    chosen = recognise(saved) if puzzle is None else named(puzzle)
    return chosen, *tidy(saved, chosen.rules, bare=bare)


def blame(error: InputError | MemoryError, data: Data) -> InputError:
    """Add what only the caller's argument can tell: the file's name, or that it is one."""
    if isinstance(error, MemoryError):
        error = InputError(OUT_OF_MEMORY)
    if isinstance(data, os.PathLike):
        return InputError(error.reason, error.line, error.column, os.fsdecode(data))
    if isinstance(data, str) and _looks_like_file_name(data):
        return InputError(error.reason + PATH_HINT, error.line, error.column)
    return error


def _looks_like_file_name(text: str) -> bool:
    if len(text) > 1024 or "\n" in text:
        return False
    return re.search(FILE_NAME, text) is not None or os.path.isfile(text)
