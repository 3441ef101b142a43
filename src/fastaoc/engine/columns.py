"""A batch's inputs, as columns: a list in memory, an Arrow array, the files of a folder.

Whatever its kind, a column hands a run of its rows to the native call as one table of addresses
and sizes. Python looks at a single row only if that call has left it unanswered.
"""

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
MOST_AHEAD = 128  # inputs that are read at a time

# Makes the native call on the table. It is given the texts, or None if the table has their places.
Solve = Callable[[list[bytes] | None], Sequence[int]]


class Column:
    longest_chunk = 2048
    is_whole = False  # nothing else belongs to its batch
    reading_seconds = 0.0  # that it took to make
    labels: Any = None  # what its maker wants to know of the rows

    def __len__(self) -> int:
        raise NotImplementedError

    def size_at(self, row: int) -> int:
        """In bytes, as far as that is known without reading it."""
        raise NotImplementedError

    def work_at(self, row: int) -> int:
        return self.size_at(row)

    def hand_over(self, rows: range, cells: bytearray, solve: Solve) -> Sequence[int]:
        """Read the rows, and return what `solve` does. One that cannot be read is left empty."""
        raise NotImplementedError

    def text_at(self, row: int) -> bytes:
        """Raises InputError."""
        raise NotImplementedError

    def origin_at(self, row: int) -> object:
        """The input as the user gave it, if that was not as bytes."""
        return None


def work_in_memory(size: int, opening: bytes) -> int:
    """A wrong guess only costs time."""
    return size // PASSES_ARE_QUICKER if opening in BOARDING.syntax.unique_tiles else size


def wrong_type(data: object, error: TypeError) -> InputError:
    return InputError(f"found {data!r:.20}, but {error}")


class Texts(Column):
    def __init__(self, texts: list[bytes]) -> None:
        self.texts = texts
        self.origins: dict[int, object] = {}
        self.errors: dict[int, InputError] = {}

    def __len__(self) -> int:
        return len(self.texts)

    def size_at(self, row: int) -> int:
        return len(self.texts[row])

    def work_at(self, row: int) -> int:
        return work_in_memory(len(self.texts[row]), self.texts[row][:1])

    def hand_over(self, rows: range, cells: bytearray, solve: Solve) -> Sequence[int]:
        return solve(self.texts[rows.start : rows.stop])

    def text_at(self, row: int) -> bytes:
        if row in self.errors:
            raise self.errors[row]
        return load(self.texts[row])

    def origin_at(self, row: int) -> object:
        return self.origins.get(row)

    def fill(self, inputs: Iterator[Any], most_bytes: int, lenient: bool) -> None:
        """Each input is read at once, since the iterable may go on to reuse its buffer."""
        began, texts = perf_counter(), self.texts
        for data in inputs:
            texts.append(text := data if type(data) is bytes else self._read(data, lenient))
            if (most_bytes := most_bytes - len(text)) <= 0:
                break
        self.reading_seconds = perf_counter() - began

    def _read(self, data: Any, lenient: bool) -> bytes:
        """An InputError may stand in for an input, such as a file that could not be read."""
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


def columns_of(inputs: Iterable[Any], engine: str, lenient: bool = False) -> Iterator[Texts]:
    """If `lenient`, data of a wrong type becomes that input's error, and raises no TypeError."""
    if not (isinstance(inputs, list | tuple) or hasattr(inputs, "shape")):
        yield from read_ahead(iter(inputs), engine, lenient)
    elif set(map(type, listed := list(inputs))) == {bytes}:
        (column := Texts(listed)).is_whole = True
        yield column
    else:
        yield from read_ahead(iter(listed), engine, lenient, len(listed))


def read_ahead(
    inputs: Iterator[Any], engine: str, lenient: bool = False, count: int | None = None
) -> Iterator[Texts]:
    """Unless the `count` is known, they may come slowly, so the first columns are short."""
    length = MOST_AHEAD if count else 1
    while True:
        column = Texts([])
        try:
            column.fill(islice(inputs, length), CHUNK_WORK // WORK_OF_A_BYTE[engine], lenient)
        except Exception:
            yield column  # the inputs before the failure still get their answers
            raise
        if not column.texts:
            return
        column.is_whole, length = len(column) == count, min(2 * length, MOST_AHEAD)
        yield column
