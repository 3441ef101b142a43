"""A batch's answers as columns, for a DataFrame."""

import os
from collections.abc import Iterable

from fastaoc.engine.batches import refuse_all_but_batches, solve_columns
from fastaoc.engine.chunks import Chunk
from fastaoc.engine.columns import Column, Texts, columns_of
from fastaoc.engine.single import Options
from fastaoc.files.listing import Listing
from fastaoc.files.outcomes import solve_listing
from fastaoc.files.solved import COLUMNS, as_text, columns_in
from fastaoc.model import NO_PYARROW, Any, Data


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
        solved = solve_listing(Listing([os.fsdecode(inputs)]), options)
        pieces = ([list(map(as_text, rows.names)), *rows.columns] for rows in solved)
    else:
        refuse_all_but_batches(inputs)
        columns = _in_place(inputs) or columns_of(inputs, engine, lenient=True)
        pieces = ([_files_in(each), *columns_in(each)] for each in solve_columns(columns, options))
    table: list[list[Any]] = [[], [], [], [], [], []]
    for piece in pieces:
        for column, cells in zip(table, piece, strict=True):
            column += cells
    return dict(zip(COLUMNS, table, strict=True))


def solve_arrow(
    column: Any,
    puzzle: str | None = None,
    *,
    part: int | None = None,
    engine: str = "tuned",
    threads: int | None = None,
) -> Any:
    """A pyarrow Table of `puzzle`, `part1`, `part2`, `notes` and `error`, one row per input.

    `column` holds strings or bytes, and comes from pyarrow, polars, pandas, or anything else with
    the Arrow PyCapsule interface. Its text is not copied. The result's schema is always the same.
    """
    options = Options(puzzle, part, engine, threads)
    refuse_all_but_batches(column)
    try:
        from fastaoc.files.arrow_table import table_of
    except ImportError as error:
        raise ImportError(NO_PYARROW) from error
    return table_of(solve_columns([_arrow_column(column)], options, as_objects=False))


def _arrow_column(inputs: Any, missing: object = None) -> Column:
    from fastaoc.engine.arrow_column import ArrowColumn, as_chunked_array

    (column := ArrowColumn(as_chunked_array(inputs), missing)).is_whole = True
    return column


def _in_place(inputs: Any) -> list[Column]:
    """Nothing for a pandas column of objects, which Arrow would have to copy."""
    speaks_arrow = hasattr(inputs, "__arrow_c_stream__") or hasattr(inputs, "__arrow_c_array__")
    if not speaks_arrow or str(kind := getattr(inputs, "dtype", "")) == "object":
        return []
    try:
        return [_arrow_column(inputs, getattr(kind, "na_value", None))]  # pandas has its own
    except (ImportError, TypeError):
        if not hasattr(inputs, "__len__"):  # such as a stream of whole tables
            raise
        return []  # it is gone through row by row instead


def _files_in(chunk: Chunk) -> list[str | None]:
    files: list[str | None] = [None] * len(chunk.rows)
    if isinstance(chunk.column, Texts) and chunk.column.origins:
        for index, row in enumerate(chunk.rows):
            if isinstance(origin := chunk.column.origin_at(row), os.PathLike):
                files[index] = as_text(os.fsdecode(origin))
    return files
