"""Read the inputs of a Parquet file, or of a folder of its parts, some megabytes at a time."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from pyarrow import parquet

from fastaoc.engine.arrow_source import ArrowSource, holds_text
from fastaoc.engine.batches import read_aside
from fastaoc.engine.data import identifier, unreadable
from fastaoc.engine.single import Options
from fastaoc.engine.sources import Source, sources_of_files
from fastaoc.files.formats import PARQUET, packing_of
from fastaoc.model import TINY, InputError
from fastaoc.text.likeness import Likeness

SOURCE_BYTES, MOST_ROWS = 1 << 23, 8192  # of one source
# A file's own sizes do not tell how large its rows are, since a text that repeats is stored once.
# So only a few rows are decoded at a time, and gathered until they fill a source.
ROWS_AT_A_TIME = 32
SMALL_BATCH = 1 << 16  # bytes
READ_BUFFER = 1 << 20  # without it, a whole row group would be read at once
DAMAGE = (pa.ArrowException, OSError, UnicodeError)
NULL = InputError("found a null, expected an input")
NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"

Partition = dict[str, str | None]  # the columns that a part's path gives, as in year=2024/0.parquet


class ParquetFile:
    """One file of a table. Its rows are named FILE/COLUMN/NUMBER, counted from 1.

    It is open only while it is read, since a table may have more parts than may be open at once.
    """

    def __init__(self, path: str, partition: Partition) -> None:
        self.path, self.column, self.count, self.schema = path, "", 1, pa.schema([])
        self.was_chosen_by_content = False  # its column, from several of text
        self.error: InputError | None = None
        try:
            with opened(path) as file:
                self.schema, self.count = file.schema_arrow, file.metadata.num_rows
        except DAMAGE as error:
            self.error, partition = unreadable(error, "Parquet file"), {}
        self._partition = {key: x for key, x in partition.items() if key not in self.schema.names}

    def carried_schema(self) -> Any:
        own = [field for field in self.schema if field.name != self.column]
        return pa.schema([*own, *((key, pa.string()) for key in self._partition)])

    def has_input_in(self, column: str) -> bool:
        """Return whether any row holds a valid input in that column, however far down."""
        with suppress(*DAMAGE), opened(self.path) as file:
            if column in self.schema.names and holds_text(self.schema.field(column).type):
                texts = (text for text in texts_in(file, column) if len(text) >= TINY)
                return Likeness.VALID in map(identifier().likeness, texts)
        return False

    def sources(self, options: Options) -> Iterator[Source]:
        return read_aside(self._sources(options.engine), options)

    def _sources(self, engine: str) -> Iterator[Source]:
        """Yield each of the file's rows in order, or one row for a file that cannot be opened."""
        error = self.error
        try:
            if not error:
                with opened(self.path) as file:
                    yield from self._groups(file, engine)
        except DAMAGE as damage:  # it has gone, or changed, since it was listed
            error = unreadable(damage, "Parquet file")
        if error:
            yield from sources_of_files([(self.path, error)], os.path.dirname(self.path), engine)

    def _groups(self, file: Any, engine: str) -> Iterator[Source]:
        done = 0
        for group in range(file.num_row_groups):
            end = done + file.metadata.row_group(group).num_rows
            lost = InputError("cannot read the Parquet file: its row group is cut short")
            try:
                began = perf_counter()
                for table in _gathered(_batches(file, group)):
                    source = self._source_of(table, done)
                    source.reading_seconds, done = perf_counter() - began, done + len(table)
                    yield source
                    began = perf_counter()
            except DAMAGE as error:
                lost = unreadable(error, "Parquet file")
            failed = ((name, lost) for name in self._names(done, end))
            for source in sources_of_files(failed, os.path.dirname(self.path), engine):
                source.may_skip_rows = False
                yield source
            done = end

    def _source_of(self, table: Any, start: int) -> Source:
        source = ArrowSource(table[self.column], NULL)
        source.names = self._names(start, start + len(table))
        source.folder = os.path.dirname(self.path)
        for key, value in self._partition.items():
            table = table.append_column(key, pa.array([value] * len(table), pa.string()))
        source.carried = table.drop_columns([self.column])
        return source

    def _names(self, start: int, stop: int) -> list[str]:
        folder = os.sep.join([self.path, self.column, ""])
        return [f"{folder}{row}" for row in range(start + 1, stop + 1)]


def open_table(path: str, parts: dict[str, Partition], column: str | None) -> list[ParquetFile]:
    """Open a table's files, and choose one column of inputs for them all unless it is named.

    Raises ValueError if that cannot be told, or if a file lacks it.
    """
    files = [ParquetFile(part, partition) for part, partition in parts.items()]
    if not (readable := [file for file in files if not file.error]):
        return files
    for file in readable:
        if len(set(file.schema.names)) < len(file.schema):
            raise ValueError(f"{file.path} has two columns of the same name")
    if column is None:
        column = _choose(path, readable)
    for file in readable:
        file.column, texts = column, _columns_of_text([file])
        if file.count and column not in texts + _columns_of_nulls([file]):
            said = f"; it has {', '.join(texts)}" if texts else ""
            raise ValueError(f"{file.path} has no column of text named {column}{said}")
    return files


def _choose(path: str, files: list[ParquetFile]) -> str:
    if not (texts := _columns_of_text(files) or _columns_of_nulls(files)):
        raise ValueError(f"{path} has no column of text")
    if len(texts) == 1:
        return texts[0]
    solvable = [name for name in texts if any(file.has_input_in(name) for file in files)]
    if len(solvable) != 1:
        raise ValueError(
            f"the inputs of {path} could be in {' or '.join(solvable or texts)}; "
            "say which with --column, or in Python pass that column itself"
        )
    for file in files:
        file.was_chosen_by_content = True
    return solvable[0]


def _columns_of_text(files: list[ParquetFile]) -> list[str]:
    fields = (field for file in files for field in file.schema)
    return list(dict.fromkeys(field.name for field in fields if holds_text(field.type)))


def _columns_of_nulls(files: list[ParquetFile]) -> list[str]:
    """Return the columns of the type null, which pandas gives to text that is empty or missing."""
    fields = (field for file in files for field in file.schema)
    return list(dict.fromkeys(field.name for field in fields if pa.types.is_null(field.type)))


def parts_among(files: list[str], top: str) -> dict[str, Partition]:
    """Return the parts of a folder that Dask, Spark or pyarrow wrote, in order, with 2 before 10.

    A writer's own files begin with _ or a dot, and are no parts.
    """
    parts = {}
    for file in sorted(files, key=lambda file: (os.path.dirname(file), len(file), file)):
        *folders, name = os.path.relpath(file, top).split(os.sep)
        is_own = any(each.startswith(("_", ".")) and "=" not in each for each in (*folders, name))
        if packing_of(name) == PARQUET and not is_own:
            pairs = (map(unquote, folder.split("=", 1)) for folder in folders if "=" in folder)
            parts[file] = {key: None if value == NULL_PARTITION else value for key, value in pairs}
    return parts


@contextmanager
def opened(path: str) -> Iterator[Any]:
    """Open a Parquet file as a local one. pyarrow would take some names for a server's address."""
    options = {"buffer_size": READ_BUFFER, "pre_buffer": False, "page_checksum_verification": True}
    with pa.OSFile(os.fsencode(path)) as file:
        yield parquet.ParquetFile(file, **options)


def texts_in(file: Any, column: str) -> Iterator[bytes]:
    """Yield every string of a column as bytes, also those inside lists and structs."""
    for group in range(file.num_row_groups):
        for table in _gathered(_batches(file, group, [column])):
            for array in table[column].chunks:  # a name with a dot may select other columns too
                yield from _texts_of(array)


def _texts_of(array: Any) -> Iterator[bytes]:
    if isinstance(array, pa.ExtensionArray):
        yield from _texts_of(array.storage)
    elif holds_text(array.type):
        yield from ArrowSource(pa.chunked_array([array])).texts()
    elif pa.types.is_struct(array.type):
        for field in array.flatten():
            yield from _texts_of(field)
    elif pa.types.is_nested(array.type):
        yield from _texts_of(array.values)


def _batches(file: Any, group: int, columns: list[str] | None = None) -> Iterator[Any]:
    sizes = file.metadata.row_group(group)
    fitting = SOURCE_BYTES * sizes.num_rows // max(sizes.total_byte_size, 1)
    length = min(max(fitting, 1), ROWS_AT_A_TIME)
    batches: Iterator[Any] = file.iter_batches(length, [group], columns, use_threads=False)
    return batches


def _gathered(batches: Iterable[Any]) -> Iterator[Any]:
    """Join batches into tables of a source's size. Those before a damaged one are not lost."""
    waiting, size, rows = [], 0, 0
    try:
        for batch in batches:
            waiting.append(batch)
            size, rows = size + batch.get_total_buffer_size(), rows + batch.num_rows
            if size >= SOURCE_BYTES or rows >= MOST_ROWS:
                full, waiting, size, rows = waiting, [], 0, 0
                yield _joined(full)
    except DAMAGE:
        if waiting:
            yield _joined(waiting)
        raise
    if waiting:
        yield _joined(waiting)


def _joined(batches: list[Any]) -> Any:
    """Make a table. Small batches are copied into one, which costs less than handling each."""
    table = pa.Table.from_batches(batches)
    is_small = table.get_total_buffer_size() < SMALL_BATCH * len(batches)
    return table.combine_chunks() if is_small else table
