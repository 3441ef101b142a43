"""Read a chunk's files into this thread's buffer, without the GIL."""

import ctypes
import mmap
import os
from _thread import _local
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from fastaoc.engine.kernels import READ_EACH
from fastaoc.puzzles.catalogue import address_of
from fastaoc.runtime import protocol
from fastaoc.runtime.callables import address_in
from fastaoc.runtime.library import Library, find_library
from fastaoc.runtime.scratch import PRIVATE

LARGEST_FILE, ROOM = 1 << 17, 1 << 23  # Python's cost does not show on a larger file


class Room(_local):
    memory: mmap.mmap | None = None


THIS_THREADS = Room()


def _start_of(buffer: bytearray | mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(buffer))


@cache
def _reader() -> tuple[Callable[..., int], dict[int, int]] | None:
    """Return the kernel and its settings by word, or None: it is not worth starting the JIT for."""
    if os.name != "posix" or not isinstance(find_library(), Library):
        return None
    system, word = ctypes.CDLL(None), ctypes.c_int64
    kernel = ctypes.CFUNCTYPE(word, ctypes.c_void_p, ctypes.c_char_p, word, word)
    return kernel(address_of(READ_EACH)), {
        protocol.OPEN: address_in(system.open),
        protocol.OPEN_FLAGS: os.O_RDONLY | os.O_CLOEXEC | os.O_NONBLOCK,
        protocol.READ: address_in(system.read),
        protocol.CLOSE: address_in(system.close),
        protocol.ROOM_SIZE: ROOM,
        protocol.LARGEST_FILE: LARGEST_FILE,
    }


@contextmanager
def reading_into(cells: bytearray, paths: list[str]) -> Iterator[None]:
    """Read the files, and put their addresses and sizes into a batch's table, for the block.

    A file that is left unread has the size 0. Python reads that one later, and words any error.
    """
    if not (reader := _reader()):
        yield
        return
    # The buffer is borrowed, since a signal handler may solve another folder meanwhile.
    memory, THIS_THREADS.memory = THIS_THREADS.memory or mmap.mmap(-1, ROOM, **PRIVATE), None
    kernel, words = reader[0], reader[1] | {protocol.ROOM: _start_of(memory)}
    settings = (ctypes.c_int64 * len(words))(*(words[index] for index in range(len(words))))
    kernel(settings, os.fsencode("\0".join(paths)), _start_of(cells), len(paths))
    yield
    THIS_THREADS.memory = memory
