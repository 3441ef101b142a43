"""The memory that a tuned kernel borrows. Each thread has its own, kept from call to call."""

import ctypes
import mmap
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fastaoc.runtime import protocol
from fastaoc.runtime.machine import free_memory

MOST_KEPT = 256 << 20  # a larger scratch is given back after the input that needed it
HUGE_PAGE = 2 << 20

# Anonymous maps are shared by default, and a forked child would then write into its parent's.
PRIVATE = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}


class Scratch:
    def __init__(self) -> None:
        self._replace(protocol.SMALLEST_SCRATCH)

    def grow(self) -> None:
        """Make room for what the last kernel asked for, and for slightly larger inputs to come."""
        needed = self.slots[protocol.NEEDED]
        # Linux grants more than it has, and kills the process that goes on to use it.
        if needed > MOST_KEPT and needed > free_memory():
            raise MemoryError
        self._replace(needed if needed > MOST_KEPT else min(needed + needed // 4, MOST_KEPT))

    def trim(self) -> None:
        if self.slots[protocol.CAPACITY] > MOST_KEPT:
            self._replace(protocol.SMALLEST_SCRATCH)

    def evidence(self) -> memoryview:
        """What the last kernel left behind. The next one overwrites it."""
        start, end = self.slots[protocol.EVIDENCE_START], self.slots[protocol.EVIDENCE_END]
        return memoryview(self._memory)[start:end]

    def _replace(self, size: int) -> None:
        try:
            memory = mmap.mmap(-1, size, **PRIVATE)
        except OSError:
            raise MemoryError from None
        if size > HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
            with suppress(OSError):
                memory.madvise(mmap.MADV_HUGEPAGE)
        self._memory = memory
        self.slots = (ctypes.c_int64 * protocol.SLOTS).from_buffer(memory)
        self.slots[protocol.CAPACITY] = size
        self.pointer = ctypes.byref(self.slots)  # the form that ctypes passes fastest


class Lender(threading.local):
    """`pointer` is good for one native call that leaves nothing to be read afterwards."""

    def __init__(self) -> None:
        self._idle, self._spare = [Scratch()], Scratch()
        self.pointer = self._idle[0].pointer

    @contextmanager
    def borrowed(self) -> Iterator[Scratch]:
        """For longer. A signal handler may solve something meanwhile, and gets other memory."""
        scratch = self._idle.pop() if self._idle else Scratch()
        self.pointer = self._spare.pointer
        try:
            yield scratch
        finally:
            scratch.slots[protocol.THREADS] = scratch.slots[protocol.WANTS_EVIDENCE] = 0
            scratch.trim()
            self._idle, self.pointer = [scratch], scratch.pointer


LENDER = Lender()
