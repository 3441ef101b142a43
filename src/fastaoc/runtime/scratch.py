"""Scratch buffers for the tuned kernels. Each thread has its own, and reuses them."""

import ctypes
import mmap
from _thread import _local  # `threading` would add a twentieth to a whole run

from fastaoc.runtime import protocol

SMALLEST = 1 << 20  # enough for any input of the official size
MOST_KEPT = 256 << 20  # a buffer of which a kernel has used more is freed after the call
HUGE_PAGE = 2 << 20
# The buffer grows in large steps, because a kernel that runs out must start again, while pages that
# are never touched cost nothing.
GROWTH, BYTES_PER_CELL = 4, 32

# Anonymous maps are shared by default, and a forked child would then write into its parent's.
PRIVATE = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}


class Address(int):
    """A buffer's address, which keeps the buffer alive.

    At exit, Python frees a daemon thread's thread-local data while that thread may still be in a
    kernel. The address that the kernel was called with is not freed.
    """

    memory: mmap.mmap
    slots: "ctypes.Array[ctypes.c_int64]"


NO_BUFFER = Address(0)


def _allocate(size: int) -> Address:
    memory = mmap.mmap(-1, size, **PRIVATE)
    slots = (ctypes.c_int64 * protocol.SLOTS).from_buffer(memory)
    slots[protocol.CAPACITY] = size
    if size > HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
        from contextlib import suppress

        with suppress(OSError):
            memory.madvise(mmap.MADV_HUGEPAGE)
    address = Address(ctypes.addressof(slots))
    address.memory, address.slots = memory, slots
    return address


class FreeBuffer(_local):
    """Each thread's idle buffer.

    `solve_one` takes it in place of a `Scratch`, for a call whose slots are not read afterwards.
    """

    address = NO_BUFFER


FREE_BUFFER = FreeBuffer()


class Scratch:
    """Borrows this thread's free buffer, and gives it back at the end of a `with` block.

    A signal handler that solves an input in the meantime gets a new buffer. One that is never given
    back, as after Ctrl-C, is freed like any other object.
    """

    def __init__(self) -> None:
        free, FREE_BUFFER.address = FREE_BUFFER.address, NO_BUFFER
        self.address = free or _allocate(SMALLEST)

    def __enter__(self) -> "Scratch":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        # After an error, a kernel in another thread may still be using the buffer.
        if error is None and self.used <= MOST_KEPT:
            self.slots[protocol.THREADS : protocol.PATIENCE + 1] = [0, 0, 0, 0, 0]
            FREE_BUFFER.address = self.address

    @property
    def slots(self) -> "ctypes.Array[ctypes.c_int64]":
        return self.address.slots

    @property
    def used(self) -> int:
        """Return how many bytes the last kernel took, or tried to take."""
        return int(max(self.slots[protocol.PEAK], self.slots[protocol.CURSOR]))

    def grow(self, text_size: int) -> None:
        """Make room for what the last kernel asked for, and for what it may ask for next."""
        needed = self.used
        wanted = max(GROWTH * needed, BYTES_PER_CELL * text_size)
        if wanted > MOST_KEPT:
            from fastaoc.runtime.machine import free_memory

            self.address = _allocate(SMALLEST)
            # Linux overcommits memory: too large a map succeeds, and using it kills the process.
            wanted = min(wanted, free_memory())
        while wanted >= needed:
            try:
                self.address = _allocate(wanted)
                return
            except OSError:
                wanted = wanted * 3 // 4
        raise MemoryError

    def evidence(self) -> list[bytes]:
        """Return the tables that the last kernel added to the evidence."""
        ends = self.slots[protocol.EVIDENCE_OFFSETS :][: 2 * self.slots[protocol.EVIDENCE_COUNT]]
        memory = self.address.memory
        return [memory[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)]
