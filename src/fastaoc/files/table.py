"""A batch's answers as columns, for a DataFrame."""

import os
from collections.abc import Iterable

from fastaoc.files.folders import find_inputs
from fastaoc.files.outcomes import solve_files
from fastaoc.model import Answer, Any, Data, InputError
from fastaoc.solver.batches import solve_chunks
from fastaoc.solver.chunks import Chunk
from fastaoc.solver.single import Options

COLUMNS = ("file", "puzzle", "part1", "part2", "notes", "error")


def solve_table(
    inputs: Iterable[Data | None] | os.PathLike[str],
    puzzle: str | None = None,
    *,
    part: int | None = None,
    engine: str = "tuned",
    threads: int | None = None,
) -> dict[str, list[Any]]:
    """The columns `file`, `puzzle`, `part1`, `part2`, `notes` and `error`, one row per input.

    `inputs` is an iterable of what `solve` takes, or the Path of a folder or an archive. A bad or
    missing input is a row with an error. pandas, polars and pyarrow take the result as it is.
    """
    options = Options(puzzle, part, engine, threads)
    if isinstance(inputs, os.PathLike):
        results = solve_files(find_inputs([os.fsdecode(inputs)]), puzzle, engine, threads, part)
        rows = [(_as_text(file.name), *cells_of(result)) for file, result, _ in results if result]
        return {name: [row[index] for row in rows] for index, name in enumerate(COLUMNS)}
    columns: list[list[Any]] = [[], [], [], [], [], []]
    for chunk in solve_chunks(inputs, options, lenient=True):
        _append(columns, chunk)
    return dict(zip(COLUMNS, columns, strict=True))


def _append(columns: list[list[Any]], chunk: Chunk) -> None:
    """Extend whole columns at once, then fill in file names and the outcomes kept separately."""
    start, nothing = len(columns[0]), [None] * len(chunk.texts)
    usual = (nothing, *chunk.columns, [""] * len(nothing), nothing)
    for column, cells in zip(columns, usual, strict=True):
        column += cells
    for index, origin in chunk.origins.items():
        if isinstance(origin, os.PathLike):
            columns[0][start + index] = _as_text(os.fsdecode(origin))
    for index, outcome in chunk.other_outcomes.items():
        for column, cell in zip(columns[1:], cells_of(outcome), strict=True):
            column[start + index] = cell


def cells_of(outcome: Answer | InputError) -> tuple[object, ...]:
    if isinstance(outcome, InputError):
        return None, None, None, "", _as_text(outcome.detail)
    return outcome.puzzle, outcome.part1, outcome.part2, "; ".join(outcome.notes), None


def _as_text(name: str) -> str:
    """Arrow takes valid UTF-8 only, which a file's name need not be."""
    return name.encode(errors="backslashreplace").decode()
