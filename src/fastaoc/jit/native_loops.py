"""Loops that call C functions for each row of a table, with no Python and no GIL in between."""

import numpy as np

from fastaoc.jit.builtins import call_c
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, address_of, span_at
from fastaoc.runtime import protocol
from fastaoc.runtime.protocol import (
    CLOSE,
    LARGEST_FILE,
    OPEN,
    OPEN_FLAGS,
    READ,
    ROOM,
    ROOM_SIZE,
    ROW,
)


@kernel
def _read(reader: Span, path: int, target: int, room: int) -> int:
    """Read a file, and return its size, or 0 if it does not fit or anything else goes wrong."""
    file = np.int64(np.int32(call_c(reader[OPEN], (path, reader[OPEN_FLAGS]))))
    if file < 0:
        return 0
    size, got = 0, 1
    while got > 0 and size < room:
        got = call_c(reader[READ], (file, target + size, room - size))
        size += got
    call_c(reader[CLOSE], (file,))
    return size if got == 0 else 0


@kernel
def _after_zero(path: int) -> int:
    while span_at(path, np.uint8, 1)[0]:
        path += 1
    return path + 1


@kernel
def read_each(settings: int, path: int, table: int, rows: int) -> int:
    """Give each row of a batch's table the file at the next path. Each path ends in a zero byte."""
    reader = span_at(settings, np.int64, protocol.READER_WORDS)
    cells, used = span_at(table, np.int64, ROW * rows), 0
    for first in range(0, len(cells), ROW):
        target, room = reader[ROOM] + used, min(reader[LARGEST_FILE], reader[ROOM_SIZE] - used)
        cells[first], cells[first + 1] = target, _read(reader, path, target, room)
        used, path = used + cells[first + 1], _after_zero(path)
    return used


@kernel
def call_each(function: int, table: int, rows: int) -> int:
    """Call someone else's C function on each row, so that `bench` times only its own work.

    A row has a text's address, its size, and room for both parts.
    """
    cells = span_at(table, np.int64, protocol.FOREIGN_ROW * rows)
    for first in range(0, len(cells), protocol.FOREIGN_ROW):
        call_c(function, (cells[first], cells[first + 1], address_of(cells, first + 2)))
    return rows
