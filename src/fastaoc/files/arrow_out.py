"""Give answers as an Arrow table, or write them as Parquet."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from fastaoc.engine.chunks import SolvedChunk, as_utf8, cells_of
from fastaoc.engine.kernels import NUMBERED
from fastaoc.files.carried import Carried
from fastaoc.files.names import Rename
from fastaoc.runtime.protocol import NO_PART2, ROW

SCHEMA = pa.schema(
    {
        "puzzle": pa.string(),
        "part1": pa.int64(),
        "part2": pa.int64(),
        "notes": pa.string(),
        "error": pa.string(),
    }
)
PUZZLE_NAMES = pa.array([None, *(puzzle.name for puzzle in NUMBERED.values())], pa.string())
NUMBERS = {puzzle.name: number for number, puzzle in NUMBERED.items()}
GROUP_BYTES = 1 << 23
# Marks a file in which a column `file` is the user's own, so that `check` does not follow it.
NAMES_NO_INPUTS = {b"fastaoc.names": b"none"}


def table_of(chunks: Iterable[SolvedChunk]) -> Any:
    """Join the chunks into a table, with no Python object for a clean row."""
    joined, others = bytearray(), dict[int, tuple[Any, ...]]()
    for chunk in chunks:
        joined += chunk.native_table
        others |= {chunk.rows[index]: cells_of(each) for index, each in chunk.singly_solved.items()}
    cells = np.frombuffer(joined, np.int64).reshape(-1, ROW)
    for row, (puzzle, *parts, _, _) in others.items():
        cells[row] = NUMBERS.get(puzzle, 0), *(NO_PART2 if x is None else x for x in parts)
    puzzles, *parts = cells.T.copy()
    columns = [PUZZLE_NAMES.take(puzzles), *(pa.array(x, mask=x == NO_PART2) for x in parts)]
    # Each row of `others` has a note and an error of its own. All the rest share the first.
    which = np.zeros(len(cells), np.int64)
    which[list(others)] = range(1, len(others) + 1)
    for field, usual in ((3, ""), (4, None)):
        texts = pa.array([usual, *(each[field] for each in others.values())], pa.string())
        columns.append(texts.take(which))
    return pa.Table.from_arrays(columns, schema=SCHEMA)


def write_answers(
    parts: tuple[str, ...],
    carried: Carried,
    rename: Rename | None,
    file: BinaryIO,
    chunks: Iterable[SolvedChunk],
) -> None:
    """Write the answers as Parquet. Without `rename`, there is no column of names."""
    names = [("file", pa.string())] if rename else []
    theirs = list(zip(carried.names, carried.types.values(), strict=True))
    ours = [SCHEMA.field(name) for name in ("puzzle", *parts, "notes", "error")]
    schema = pa.schema([*names, *theirs, *ours], None if rename else NAMES_NO_INPUTS)

    def as_table(chunk: SolvedChunk) -> Any:
        answers = chunk.columns()
        columns = [pa.array(map(as_utf8, rename(chunk)), pa.string())] if rename else []
        columns += carried.arrays_in(chunk)
        columns += [pa.array(answers[field.name], field.type) for field in ours]
        return pa.Table.from_arrays(columns, schema=schema)

    write_tables(file, schema, map(as_table, chunks))


def write_tables(file: BinaryIO, schema: Any, tables: Iterable[Any], **options: Any) -> None:
    """Write tables to Parquet as they come, a row group at a time."""
    from pyarrow import parquet

    with parquet.ParquetWriter(file, schema, **options) as writer:
        waiting, size = [], 0
        for table in tables:
            waiting.append(table)
            if (size := size + table.nbytes) >= GROUP_BYTES:
                writer.write_table(pa.concat_tables(waiting))
                waiting, size = [], 0
        if waiting:
            writer.write_table(pa.concat_tables(waiting))
