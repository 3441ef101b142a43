"""An Arrow column of text as a batch's source. The text is read where it lies."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fastaoc.engine.batches import PICK_A_COLUMN
from fastaoc.engine.data import load, refuse_if_large
from fastaoc.engine.sources import Solve, Source, work_in_memory, wrong_type
from fastaoc.model import InputError
from fastaoc.runtime.protocol import ROW

# Types are told apart by their ids, since an extension type may have no hash.
OFFSETS = {pa.string().id: np.int32, pa.binary().id: np.int32}
OFFSETS |= {pa.large_string().id: np.int64, pa.large_binary().id: np.int64}
VIEWS = (pa.string_view().id, pa.binary_view().id)
STRINGS = (pa.string().id, pa.large_string().id, pa.string_view().id)
# A view is four int32: the size, then either the text itself, or a prefix, a buffer and an offset.
VIEW_BYTES, LONGEST_INLINE = 16, 12
MISSING = -1  # in place of a size
LONGEST_FILE_NAME = 1024

Places = NDArray[np.int64]  # for each row, its address and its size


def value_type(kind: Any) -> Any:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def holds_text(kind: Any) -> bool:
    kind = value_type(kind)
    return kind.id in OFFSETS or kind.id in VIEWS or pa.types.is_fixed_size_binary(kind)


def as_chunked_array(column: Any) -> Any:
    """Return the column as pyarrow's. Raises TypeError for anything but a column of text."""
    if str(getattr(column, "dtype", "")) == "Object":  # polars would give the objects' addresses
        raise TypeError("column must hold strings or bytes, not Python objects; use solve_table")
    try:
        array = _converted(column)
    except (pa.ArrowException, UnicodeError) as error:
        raise TypeError(f"column must hold strings or bytes: {error}") from None
    if pa.types.is_struct(array.type):
        raise TypeError(PICK_A_COLUMN)
    if not holds_text(array.type) and array.null_count < len(array):
        raise TypeError(f"column must hold strings or bytes, not {array.type}")
    return array


def _converted(column: Any) -> Any:
    if hasattr(column, "iloc"):  # a Series, which has no PyCapsule interface before pandas 3
        column = pa.array(column)
    if isinstance(column, pa.ChunkedArray):
        return column
    if hasattr(column, "__arrow_c_stream__") or hasattr(column, "__arrow_c_array__"):
        return pa.chunked_array([column] if isinstance(column, pa.Array) else column)
    raise TypeError(f"column must be an Arrow column, not {type(column).__name__}; use solve_table")


def _places_in(array: Any) -> Places:
    places = np.full((len(array), 2), MISSING, np.int64)
    is_dictionary = pa.types.is_dictionary(array.type)
    own = array.indices if is_dictionary else array  # a dictionary's values have nulls of their own
    if own.null_count == len(array):
        return places
    rows = np.flatnonzero(own.is_valid().to_numpy(False)) if own.null_count else slice(None)
    if is_dictionary:
        places[rows] = _places_in(array.dictionary)[own.drop_null().to_numpy()]
    elif array.type.id in OFFSETS:
        places[rows, 0], places[rows, 1] = _by_offsets(array, rows)
    elif array.type.id in VIEWS:
        places[rows, 0], places[rows, 1] = _by_views(array, rows)
    else:
        places[rows, 0], places[rows, 1] = _by_width(array, rows)
    return places


def _items(array: Any, kind: Any, count: int) -> Any:
    """Return the items of the array's second buffer, from the array's own start."""
    skipped = array.offset * np.dtype(kind).itemsize
    return np.frombuffer(array.buffers()[1], kind, count, skipped)


def _address(buffer: Any) -> int:
    return 0 if buffer is None else int(buffer.address)


def _by_offsets(array: Any, rows: Any) -> tuple[Places, Places]:
    offsets = _items(array, OFFSETS[array.type.id], len(array) + 1).astype(np.int64)
    return _address(array.buffers()[2]) + offsets[:-1][rows], np.diff(offsets)[rows]


def _by_views(array: Any, rows: Any) -> tuple[Places, Places]:
    views = _items(array, np.dtype((np.int32, 4)), len(array))
    addresses = views.ctypes.data + 4 + VIEW_BYTES * np.arange(len(array))[rows]
    sizes, _, buffers, offsets = views[rows].T
    starts = np.array(list(map(_address, array.buffers()[2:])), np.int64)
    is_long = sizes > LONGEST_INLINE
    addresses[is_long] = starts[buffers[is_long]] + offsets[is_long]
    return addresses, sizes


def _by_width(array: Any, rows: Any) -> tuple[Places, int]:
    width, numbers = array.type.byte_width, array.offset + np.arange(len(array))[rows]
    return _address(array.buffers()[1]) + width * numbers, width


class ArrowSource(Source):
    def __init__(self, array: Any, missing: object = None) -> None:
        """Locate each row's text. `missing` is the value that a null stands for, or its error."""
        self.array, self.missing = array, missing  # the array keeps the text alive
        self.places = np.concatenate([np.empty((0, 2), np.int64), *map(_places_in, array.chunks)])

    def __len__(self) -> int:
        return len(self.places)

    def size_at(self, row: int) -> int:
        return max(int(self.places[row, 1]), 0)

    def work_at(self, row: int) -> int:
        return work_in_memory(self.size_at(row), self._opening(row, 1))

    def solve_natively(self, rows: range, cells: bytearray, solve: Solve) -> Sequence[int]:
        np.frombuffer(cells, np.int64).reshape(-1, ROW)[:, :2] = self.places[rows.start : rows.stop]
        return solve(None)

    def text_at(self, row: int) -> bytes:
        if self.places[row, 1] == MISSING:
            if isinstance(self.missing, InputError):
                raise InputError(self.missing.reason)
            try:
                load(self.missing)  # type: ignore[arg-type]
            except TypeError as error:
                raise wrong_type(self.missing, error) from None
        refuse_if_large(self.size_at(row))
        return self._opening(row, self.size_at(row))

    def texts(self) -> list[bytes]:
        """Return a copy of every text that is not empty."""
        return [ctypes.string_at(*place) for place in self.places.tolist() if place[1] > 0]

    def origin_at(self, row: int) -> object:
        """Return a short string, which may be a file's name that its error should point out."""
        is_short = 0 < self.size_at(row) <= LONGEST_FILE_NAME
        if is_short and value_type(self.array.type).id in STRINGS:
            return self._opening(row, LONGEST_FILE_NAME).decode(errors="replace")
        return None

    def _opening(self, row: int, most: int) -> bytes:
        size = min(self.size_at(row), most)
        return ctypes.string_at(int(self.places[row, 0]), size) if size else b""
