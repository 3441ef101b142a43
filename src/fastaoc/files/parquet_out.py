"""Write rows to Parquet as they come, a row group at a time."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import pyarrow as pa
from pyarrow import parquet

from fastaoc.files.answers_csv import Rename
from fastaoc.files.arrow_table import SCHEMA
from fastaoc.files.carried import Carried
from fastaoc.files.solved import COLUMNS, Rows, as_text

GROUP_BYTES = 1 << 23


def write_batches(file: BinaryIO, schema: Any, batches: Iterable[Any], **options: Any) -> None:
    with parquet.ParquetWriter(file, schema, **options) as writer:
        waiting, size = [], 0
        for batch in batches:
            waiting.append(batch)
            if (size := size + batch.nbytes) >= GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(waiting, schema))
                waiting, size = [], 0
        if waiting:
            writer.write_table(pa.Table.from_batches(waiting, schema))


def write_answers(
    parts: tuple[str, ...],
    carried: Carried,
    rename: Rename | None,
    file: BinaryIO,
    solved: Iterable[Rows],
) -> None:
    """Without `rename`, there is no column of names."""
    ours = [SCHEMA.field(name) for name in ("puzzle", *parts, "notes", "error")]
    theirs = list(zip(carried.names, carried.types.values(), strict=True))
    schema = pa.schema([*[("file", pa.string())] * bool(rename), *theirs, *ours])

    def as_batch(rows: Rows) -> Any:
        by_name = dict(zip(COLUMNS[1:], rows.columns, strict=True))
        columns = [pa.array(map(as_text, rename(rows)), pa.string())] if rename else []
        columns += carried.arrays_in(rows)
        columns += [pa.array(by_name[field.name], field.type) for field in ours]
        return pa.RecordBatch.from_arrays(columns, schema=schema)

    write_batches(file, schema, map(as_batch, solved))
