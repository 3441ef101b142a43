"""Read many small files in one native call, so that threads need no GIL for that."""

import numpy as np

from fastaoc.jit.builtins import call_c
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, span_at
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
    """The file's size, or 0 if it does not fit or anything else goes wrong."""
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
