"""A batch's answers as an Arrow table, with no Python object for a clean row."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from fastaoc.engine.chunks import Chunk
from fastaoc.engine.kernels import NUMBERED
from fastaoc.files.solved import cells_of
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


def table_of(chunks: Iterable[Chunk]) -> Any:
    joined, others = bytearray(), dict[int, tuple[Any, ...]]()
    for chunk in chunks:
        joined += chunk.cells
        others |= {chunk.rows[index]: cells_of(each) for index, each in chunk.others.items()}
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
