"""A Parquet file's column of inputs, a batch of rows at a time."""

import os
from collections.abc import Iterator
from time import perf_counter
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from fastaoc.files.labels import Labels, labelled
from fastaoc.model import Answer, InputError
from fastaoc.solver.arrow_column import ArrowColumn, holds_text
from fastaoc.solver.batches import solve_many
from fastaoc.solver.columns import Column
from fastaoc.solver.data import unreadable

BATCH_BYTES, MOST_ROWS, SAMPLE_ROWS = 1 << 23, 1024, 32
READ_BUFFER = 1 << 20  # without it, a whole row group would be read at once
DAMAGE = (pa.ArrowException, OSError, UnicodeError)


class ParquetFile:
    """Its rows are named FILE/COLUMN/NUMBER, counted from 1.

    Raises ValueError if it cannot tell which column holds the inputs.
    """

    def __init__(self, path: str, column: str | None) -> None:
        self.path, self.column, self.count = path, column or "", 1
        self.others = pa.schema([])  # the columns that are carried over
        self.error: InputError | None = None
        self.news = ""
        try:
            self._file = _open(path)
            self.column = self._choose(column)
        except DAMAGE as error:
            self.error = unreadable(error, "Parquet file")
            return
        schema = self._file.schema_arrow
        self.others = schema.remove(schema.get_field_index(self.column)).remove_metadata()
        self.count = self._file.metadata.num_rows

    def _choose(self, named: str | None) -> str:
        schema = self._file.schema_arrow
        texts = [field.name for field in schema if holds_text(field.type)]
        if len(set(schema.names)) < len(schema):
            raise ValueError(f"{self.path} has two columns of the same name")
        if not texts or named not in (None, *texts):
            said = f"; it has {', '.join(texts)}" if texts else ""
            raise ValueError(
                f"{self.path} has no column of text{f' named {named}' if named else ''}{said}"
            )
        if named or len(texts) == 1:
            return named or str(texts[0])
        if len(solvable := list(filter(self._holds_inputs, texts))) != 1:
            choices = " or ".join(solvable or texts)
            raise ValueError(
                f"the inputs of {self.path} could be in {choices}; say which with --column"
            )
        self.news = f"{self.path}: took the column {solvable[0]}, whose first rows hold inputs"
        return str(solvable[0])

    def _holds_inputs(self, name: str) -> bool:
        first = next(self._file.iter_batches(SAMPLE_ROWS, columns=[name]), None)
        values = filter(None, first[name].to_pylist() if first else ())
        return any(isinstance(each, Answer) for each in solve_many(values, part=1, threads=1))

    def columns(self, engine: str) -> Iterator[Column]:
        """If the file is damaged, the last row is the file itself, with the error."""
        try:
            if self.error:
                raise self.error
            yield from self._batches()
        except (*DAMAGE, InputError) as error:
            failure = self.path, unreadable(error, "Parquet file")
            yield from labelled([failure], os.path.dirname(self.path), engine)

    def _batches(self) -> Iterator[Column]:
        first, began, start = 1, perf_counter(), os.path.join(self.path, self.column, "")
        for batch in self._file.iter_batches(self._rows_at_a_time(), use_threads=False):
            column = ArrowColumn(pa.chunked_array([batch[self.column]]))
            names = [f"{start}{row}" for row in range(first, first + len(batch))]
            carried, folder = batch.select(self.others.names), os.path.dirname(self.path)
            column.labels = Labels(names, folder, found=False, carried=carried)
            column.reading_seconds = perf_counter() - began
            yield column
            first, began = first + len(batch), perf_counter()

    def _rows_at_a_time(self) -> int:
        """The file's own sizes are too small where texts repeat, so the first row counts too."""
        first = next(self._file.iter_batches(1, use_threads=False), None)
        groups = map(self._file.metadata.row_group, range(self._file.num_row_groups))
        sizes = [group.total_byte_size // max(group.num_rows, 1) for group in groups]
        row_bytes = max(1, first.nbytes if first else 0, *sizes)
        return int(min(max(BATCH_BYTES // row_bytes, 1), MOST_ROWS))


def _open(path: str) -> Any:
    """By a local file, since pyarrow would take some names for the address of a server."""
    options = {"buffer_size": READ_BUFFER, "pre_buffer": False, "page_checksum_verification": True}
    return parquet.ParquetFile(pa.OSFile(os.fsencode(path)), **options)
