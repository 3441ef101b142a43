"""Give a batch's answers as columns, for a DataFrame."""

import os
from collections.abc import Iterable

from fastaoc.engine.batches import refuse_all_but_batches, solve_sources
from fastaoc.engine.chunks import COLUMNS, as_utf8
from fastaoc.engine.single import Options
from fastaoc.engine.sources import Source, sources_of
from fastaoc.files.listing import Listing
from fastaoc.files.outcomes import solve_listing
from fastaoc.model import NO_PYARROW, Any, Data


def solve_table(
    inputs: Iterable[Data | None] | os.PathLike[str],
    puzzle: str | None = None,
    *,
    part: int | None = None,
    engine: str = "tuned",
    threads: int | None = None,
) -> dict[str, list[Any]]:
    """Return the columns `file`, `puzzle`, `part1`, `part2`, `notes` and `error`, a row an input.

    `inputs` is an iterable of what `solve` takes, or the Path of a folder or an archive. A bad or
    missing input is a row with an error. pandas, polars and pyarrow take the result as it is.
    """
    options = Options(puzzle, part, engine, threads)
    if isinstance(inputs, os.PathLike):
        chunks = solve_listing(Listing([os.fsdecode(inputs)]), options)
    else:
        refuse_all_but_batches(inputs)
        sources = _in_place(inputs) or sources_of(inputs, engine, lenient=True)
        chunks = solve_sources(sources, options)
    table: dict[str, list[Any]] = {name: [] for name in COLUMNS}
    for chunk in chunks:
        names = chunk.names()
        table["file"] += [name and as_utf8(name) for name in names] if any(names) else names
        for name, cells in chunk.columns().items():
            table[name] += cells
    return table


def solve_arrow(
    column: Any,
    puzzle: str | None = None,
    *,
    part: int | None = None,
    engine: str = "tuned",
    threads: int | None = None,
) -> Any:
    """Return a pyarrow Table of `puzzle`, `part1`, `part2`, `notes` and `error`, a row an input.

    `column` holds strings or bytes, and comes from pyarrow, polars, pandas, or anything else with
    the Arrow PyCapsule interface. Its text is not copied. The result's schema is always the same.
    """
    options = Options(puzzle, part, engine, threads)
    refuse_all_but_batches(column)
    try:
        from fastaoc.files.arrow_out import table_of
    except ImportError as error:
        raise ImportError(NO_PYARROW) from error
    return table_of(solve_sources([_arrow_source(column)], options, as_objects=False))


def _arrow_source(inputs: Any, missing: object = None) -> Source:
    from fastaoc.engine.arrow_source import ArrowSource, as_chunked_array

    (source := ArrowSource(as_chunked_array(inputs), missing)).is_entire_batch = True
    return source


def _in_place(inputs: Any) -> list[Source]:
    """Return an Arrow column as a source, or nothing for inputs that Arrow would have to copy."""
    if hasattr(inputs, "iloc"):  # pandas
        is_arrow = hasattr(inputs.array, "__arrow_array__") or str(inputs.dtype) == "category"
    else:
        is_arrow = hasattr(inputs, "__arrow_c_stream__") or hasattr(inputs, "__arrow_c_array__")
    if not is_arrow:
        return []
    try:
        missing = getattr(getattr(inputs, "dtype", None), "na_value", None)  # pandas has its own
        return [_arrow_source(inputs, missing)]
    except (ImportError, TypeError):
        if not hasattr(inputs, "__len__"):  # such as a stream of whole tables
            raise
        return []  # it is gone through row by row instead
