"""A Parquet file's column of inputs, a batch of rows at a time."""

import os
from collections.abc import Iterator
from contextlib import suppress
from time import perf_counter
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from fastaoc.engine.arrow_column import ArrowColumn, holds_text
from fastaoc.engine.batches import solve_columns
from fastaoc.engine.columns import Column
from fastaoc.engine.data import unreadable
from fastaoc.engine.single import Options
from fastaoc.files.datasets import Partition
from fastaoc.files.labels import TINY, Labels, labelled
from fastaoc.model import Answer, InputError

BATCH_BYTES, MOST_ROWS, SAMPLE_ROWS = 1 << 23, 1024, 32
READ_BUFFER = 1 << 20  # without it, a whole row group would be read at once
DAMAGE = (pa.ArrowException, OSError, UnicodeError)
NULL = InputError("found a null, expected an input")


class ParquetFile:
    """Its rows are named FILE/COLUMN/NUMBER, counted from 1.

    Raises ValueError if it cannot tell which column holds the inputs.
    """

    def __init__(self, path: str, column: str | None, partition: Partition) -> None:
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
        self._partition = {key: x for key, x in partition.items() if key not in schema.names}
        own = [field for field in schema if field.name != self.column]
        self.others = pa.schema([*own, *((key, pa.string()) for key in self._partition)])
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
        if len(solvable := _columns_with_inputs(self._file)) != 1:
            raise ValueError(
                f"the inputs of {self.path} could be in {' or '.join(solvable or texts)}; "
                "say which with --column, or in Python pass that column itself"
            )
        self.news = f"{self.path}: took the column {solvable[0]}, whose first rows hold inputs"
        return solvable[0]

    def columns(self, engine: str) -> Iterator[Column]:
        """A file that cannot be opened is one row. Otherwise each of its rows is one, in order."""
        if self.error:
            yield from labelled([(self.path, self.error)], os.path.dirname(self.path), engine)
            return
        length, done = self._rows_at_a_time(), 0
        for group in range(self._file.num_row_groups):
            end = done + self._file.metadata.row_group(group).num_rows
            lost = InputError("cannot read the Parquet file: its row group is cut short")
            try:
                for column in self._batches(group, length, done):
                    yield column
                    done += len(column)
            except DAMAGE as error:
                lost = unreadable(error, "Parquet file")
            yield from labelled(((name, lost) for name in self._names(done, end)), None, engine)
            done = end

    def _names(self, start: int, stop: int) -> list[str]:
        folder = os.path.join(self.path, self.column, "")
        return [f"{folder}{row}" for row in range(start + 1, stop + 1)]

    def _batches(self, group: int, length: int, start: int) -> Iterator[Column]:
        began, folder = perf_counter(), os.path.dirname(self.path)
        for batch in self._file.iter_batches(length, [group], use_threads=False):
            column = ArrowColumn(pa.chunked_array([batch[self.column]]), NULL)
            for key, value in self._partition.items():
                batch = batch.append_column(key, pa.array([value] * len(batch), pa.string()))
            names, carried = self._names(start, start + len(batch)), batch.select(self.others.names)
            column.labels = Labels(names, folder, found=False, carried=carried)
            column.reading_seconds = perf_counter() - began
            yield column
            start, began = start + len(batch), perf_counter()

    def _rows_at_a_time(self) -> int:
        """The file's own sizes are too small where texts repeat, so the first row counts too."""
        groups = map(self._file.metadata.row_group, range(self._file.num_row_groups))
        sizes = [group.total_byte_size // max(group.num_rows, 1) for group in groups]
        with suppress(*DAMAGE, StopIteration):
            sizes.append(next(self._file.iter_batches(1, use_threads=False)).nbytes)
        return int(min(max(BATCH_BYTES // max([1, *sizes]), 1), MOST_ROWS))


def holds_inputs(path: str) -> bool:
    try:
        return bool(_columns_with_inputs(_open(path)))
    except DAMAGE:
        return False


def _columns_with_inputs(file: Any) -> list[str]:
    """Judged by their first rows."""
    texts = [field.name for field in file.schema_arrow if holds_text(field.type)]
    first = next(file.iter_batches(SAMPLE_ROWS, columns=texts), None)
    named = zip(first.schema.names, first.columns, strict=True) if first else ()
    return [name for name, array in named if _has_an_input(ArrowColumn(pa.chunked_array([array])))]


def _has_an_input(column: Column) -> bool:
    return any(
        isinstance(outcome, Answer) and column.size_at(row) >= TINY
        for chunk in solve_columns([column], Options(None, 1, "tuned", 1))
        for row, outcome in zip(chunk.rows, chunk.outcomes(), strict=True)
    )


def _open(path: str) -> Any:
    """By a local file, since pyarrow would take some names for the address of a server."""
    options = {"buffer_size": READ_BUFFER, "pre_buffer": False, "page_checksum_verification": True}
    return parquet.ParquetFile(pa.OSFile(os.fsencode(path)), **options)
