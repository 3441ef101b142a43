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


class Scratch:
    def __init__(self) -> None:
        self._replace(SMALLEST)

    @property
    def used(self) -> int:
        """The bytes that the last kernel took, or tried to take."""
        return int(max(self.slots[protocol.PEAK], self.slots[protocol.CURSOR]))

    def grow(self, text_size: int) -> None:
        """Make room for what the last kernel asked for, and for what it may ask for next."""
        needed = self.used
        wanted = max(GROWTH * needed, BYTES_PER_CELL * text_size)
        if wanted > MOST_KEPT:
            from fastaoc.runtime.machine import free_memory

            self._replace(SMALLEST)
            # Linux overcommits memory: too large a map succeeds, and using it kills the process.
            wanted = min(wanted, free_memory())
        while wanted >= needed:
            try:
                return self._replace(wanted)
            except OSError:
                wanted = wanted * 3 // 4
        raise MemoryError

    def evidence(self) -> list[bytes]:
        """The tables that the last kernel added to the evidence."""
        ends = self.slots[protocol.EVIDENCE_OFFSETS :][: 2 * self.slots[protocol.EVIDENCE_COUNT]]
        return [self._memory[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)]

    def reset(self) -> None:
        self.slots[protocol.THREADS : protocol.QUERY + 1] = [0, 0, 0, 0]
        if self.used > MOST_KEPT:
            self._replace(SMALLEST)

    def _replace(self, size: int) -> None:
        self._memory = mmap.mmap(-1, size, **PRIVATE)
        self.slots = (ctypes.c_int64 * protocol.SLOTS).from_buffer(self._memory)
        self.slots[protocol.CAPACITY] = size
        self.address = ctypes.addressof(self.slots)
        if size > HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
            from contextlib import suppress

            with suppress(OSError):
                self._memory.madvise(mmap.MADV_HUGEPAGE)


class ScratchPool(_local):
    """One thread's scratch buffers.

    `address` is that of a free buffer. It is enough for one native call whose slots are not read
    afterwards. To keep a buffer for longer, use `with`. A signal handler that solves an input in
    the meantime then gets another buffer.
    """

    def __init__(self) -> None:
        self._stack, self._depth = [Scratch()], 0
        self.address = self._stack[0].address

    def __enter__(self) -> Scratch:
        if len(self._stack) == self._depth + 1:
            self._stack.append(Scratch())
        self._depth += 1
        self.address = self._stack[self._depth].address
        return self._stack[self._depth - 1]

    def __exit__(self, *_: object) -> None:
        scratch = self._stack[self._depth - 1]
        scratch.reset()
        self._depth -= 1
        self.address = scratch.address


SCRATCH_POOL = ScratchPool()
