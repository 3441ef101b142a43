"""Where a batch's inputs come from: a list in memory, an Arrow array, the files of a folder.

Whatever its kind, a source hands a run of its rows to the native call as one table of addresses
and sizes. Python looks at a single row only if that call has left it unanswered.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from time import perf_counter

from fastaoc.engine.data import as_input_error, load
from fastaoc.model import Any, InputError
from fastaoc.puzzles.catalogue import BOARDING

# *Work* is counted in bytes of a grid for the tuned engine. A chunk of it takes some milliseconds.
CHUNK_WORK = 1 << 20
WORK_OF_A_BYTE = {"tuned": 1, "direct": 1 << 7, "python": CHUNK_WORK}
PASSES_ARE_QUICKER = 16  # times, byte for byte
PASS_OPENINGS = {*BOARDING.syntax.tiles, *BOARDING.syntax.tiles.encode()}
MOST_AHEAD = 128  # inputs that are read at a time
IN_PLACE = {bytes, str}  # the types that the native call reads as they are

# Makes the native call on the table. It is given the texts, or None if the table has their places.
Solve = Callable[[list[Any] | None], Sequence[int]]
Content = bytes | InputError  # of a file: its text, or why it cannot be read


class NoInput(InputError):
    """Stands in for what cannot be an input, such as a pipe or a dead link in a folder."""


class Source:
    """Some inputs that can be read in any order, and their names."""

    names: list[str] | None = None  # of the rows, if they are files or the rows of one
    folder: str | None = None  # with which all the names begin, if there is one
    may_skip_rows = False  # as in a folder or an archive, whose files nobody has named
    carried: Any = None  # the other columns of a Parquet file, as a table
    is_entire_batch = False
    longest_chunk, most_work = 2048, CHUNK_WORK  # the rows and the work of one chunk
    reading_seconds = 0.0  # that it took to make

    def __len__(self) -> int:
        raise NotImplementedError

    def names_in(self, rows: range) -> list[Any]:
        """Return each row's name, or None for an input that was not a file."""
        return [None] * len(rows) if self.names is None else self.names[rows.start : rows.stop]

    def size_at(self, row: int) -> int:
        """Return the row's size in bytes, as far as that is known without reading it."""
        raise NotImplementedError

    def work_at(self, row: int) -> int:
        return self.size_at(row)

    def solve_natively(self, rows: range, cells: bytearray, solve: Solve) -> Sequence[int]:
        """Read the rows, have `solve` solve them, and return the indexes that it left."""
        raise NotImplementedError

    def text_at(self, row: int) -> bytes:
        """Read one row, or raise InputError."""
        raise NotImplementedError

    def origin_at(self, row: int) -> object:
        """Return the input as the user gave it, if that is known."""
        return None


def work_in_memory(size: int, text: bytes | str) -> int:
    """Estimate a text's work from its size and its first byte. A wrong guess only costs time."""
    return size // PASSES_ARE_QUICKER if text and text[0] in PASS_OPENINGS else size


def wrong_type(data: object, error: TypeError) -> InputError:
    return InputError(f"found {data!r:.20}, but {error}")


class Texts(Source):
    """Inputs in memory."""

    def __init__(self, texts: list[bytes | str]) -> None:
        self.texts = texts
        self.origins: dict[int, object] = {}
        self.errors: dict[int, InputError] = {}

    def __len__(self) -> int:
        return len(self.texts)

    def names_in(self, rows: range) -> list[Any]:
        if self.names is not None or not self.origins:
            return super().names_in(rows)
        origins = map(self.origins.get, rows)
        return [os.fsdecode(each) if isinstance(each, os.PathLike) else None for each in origins]

    def size_at(self, row: int) -> int:
        return len(self.texts[row])

    def work_at(self, row: int) -> int:
        return work_in_memory(len(self.texts[row]), self.texts[row])

    def solve_natively(self, rows: range, cells: bytearray, solve: Solve) -> Sequence[int]:
        return solve(self.texts[rows.start : rows.stop])

    def text_at(self, row: int) -> bytes:
        if row in self.errors:
            raise self.errors[row]
        return load(self.texts[row])

    def origin_at(self, row: int) -> object:
        return self.origins.get(row, self.texts[row])

    def fill(self, inputs: Iterator[Any], most_bytes: int, lenient: bool) -> None:
        """Add inputs until they have `most_bytes` in all.

        Each is read at once, since the iterable may go on to reuse its buffer.
        """
        began, texts = perf_counter(), self.texts
        for data in inputs:
            texts.append(text := data if type(data) in IN_PLACE else self._read(data, lenient))
            if (most_bytes := most_bytes - len(text)) <= 0:
                break
        self.reading_seconds = perf_counter() - began

    def _read(self, data: Any, lenient: bool) -> bytes:
        """Return the next row's text, or note its error. An InputError may stand in for `data`."""
        self.origins[row := len(self.texts)] = data
        try:
            if isinstance(data, InputError):
                raise data
            return load(data)
        except (InputError, MemoryError) as error:
            self.errors[row] = as_input_error(error, data).with_traceback(None)
        except TypeError as error:
            if not lenient:
                raise
            self.errors[row] = wrong_type(data, error)
        return b""


def sources_of(inputs: Iterable[Any], engine: str, lenient: bool = False) -> Iterator[Texts]:
    """Yield a caller's inputs. If `lenient`, a wrong type is that row's error, not a TypeError."""
    if not (isinstance(inputs, list | tuple) or hasattr(inputs, "shape")):
        yield from _read_ahead(iter(inputs), engine, lenient)
    elif IN_PLACE.issuperset(map(type, listed := list(inputs))):
        (source := Texts(listed)).is_entire_batch = True
        yield source
    else:
        yield from _read_ahead(iter(listed), engine, lenient, len(listed))


def sources_of_files(
    files: Iterable[tuple[str, Content]], folder: str | None, engine: str, count: int | None = None
) -> Iterator[Texts]:
    """Yield files that are read one after another. Those in a `folder` count as found."""
    names: deque[str] = deque()

    def contents() -> Iterator[Content]:
        for name, content in files:
            names.append(name)
            yield content

    for source in _read_ahead(contents(), engine, count=count):
        source.names = [names.popleft() for _ in range(len(source))]
        source.folder, source.may_skip_rows = folder, folder is not None
        yield source


def _read_ahead(
    inputs: Iterator[Any], engine: str, lenient: bool = False, count: int | None = None
) -> Iterator[Texts]:
    """Cut a stream into sources. Without a `count` it may be slow, so the first ones are short."""
    length = MOST_AHEAD if count else 1
    while True:
        source = Texts([])
        try:
            source.fill(islice(inputs, length), CHUNK_WORK // WORK_OF_A_BYTE[engine], lenient)
        except Exception:
            yield source  # the inputs before the failure still get their answers
            raise
        if not source.texts:
            return
        source.is_entire_batch, length = len(source) == count, min(2 * length, MOST_AHEAD)
        yield source
