"""Call a tuned kernel from Python: lend it memory, and offer it threads."""

import ctypes
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import cast

from fastaoc.runtime import forks as threads
from fastaoc.runtime import protocol
from fastaoc.runtime.library import BATCH_LOOP, address_of_solve
from fastaoc.runtime.scratch import LENDER, Scratch

# Without declared argument types, ctypes skips a conversion that takes longer than a small solve.
RELEASING_THE_GIL = ctypes.CFUNCTYPE(ctypes.c_int64)
HOLDING_THE_GIL = ctypes.PYFUNCTYPE(ctypes.c_int64)


class Solver:
    """One puzzle's tuned kernel. A `brief` one takes less time than handing over the GIL."""

    def __init__(self, module_name: str, *, brief: bool) -> None:
        self.address = address_of_solve(module_name)
        self.call = (HOLDING_THE_GIL if brief else RELEASING_THE_GIL)(self.address)
        self.lender = LENDER
        self._threaded_name = None if brief else f"{module_name}.threaded"

    def run(self, text: bytes, scratch: Scratch, most_threads: int | None) -> int:
        """Packed answers, or NOT_CLEAN."""
        offered = self._threads_to_offer(len(text), most_threads)
        result = self._call_with(text, scratch, offered)
        if result == protocol.NEEDS_THREADS:
            result = self._finish_on_threads(text, scratch, offered)
        if result == protocol.CRASHED:
            raise RuntimeError("a kernel failed, which is a bug in fastaoc")
        return result

    def load_threaded(self) -> Callable[[int, int, int, int], int]:
        """The kernel that finishes on several threads. A brief solver has none."""
        threads.expect_numba()
        with threads.LOADING:
            finish = import_module(str(self._threaded_name)).finish
            if not finish.signatures:
                finish.compile("int64, int64, int64, int64")
            return cast(Callable[[int, int, int, int], int], finish)

    def _threads_to_offer(self, size: int, most_threads: int | None) -> int:
        if size < protocol.LEAST_SIZE_FOR_THREADS or self._threaded_name is None:
            return 1
        if most_threads is None:
            # Loading prange takes longer than it saves on any one input, so it waits to be asked.
            return threads.usable(threads.available()) if self._threaded_name in sys.modules else 1
        return threads.usable(most_threads)

    def _call_with(self, text: bytes, scratch: Scratch, offered: int) -> int:
        wants_evidence = scratch.slots[protocol.WANTS_EVIDENCE]
        while True:
            scratch.slots[protocol.THREADS] = offered
            scratch.slots[protocol.WANTS_EVIDENCE] = wants_evidence
            result: int = self.call(text, len(text), scratch.pointer)
            if result != protocol.NEEDS_SCRATCH:
                return result
            try:
                scratch.grow()
            except MemoryError:
                if offered == 1:
                    raise
                offered = 1  # each thread needs some memory of its own

    def _finish_on_threads(self, text: bytes, scratch: Scratch, offered: int) -> int:
        with threads.claim(offered) as granted:
            if granted == 1:
                return self._call_with(text, scratch, 1)
            finish = self.load_threaded()
            address = ctypes.cast(ctypes.c_char_p(text), ctypes.c_void_p).value or 0
            return finish(address, len(text), ctypes.addressof(scratch.slots), granted)


def run_many(addresses: Sequence[int], texts: Sequence[bytes]) -> list[int]:
    """Each text's result from the solver at its address, in one native call.

    A text for which there is no memory keeps the result NEEDS_SCRATCH.
    """
    loop, count = RELEASING_THE_GIL(address_of_solve(BATCH_LOOP)), len(texts)
    solvers, results = (ctypes.c_int64 * count)(), (ctypes.c_int64 * count)()
    pointers = (ctypes.c_char_p * count)()
    solvers[:], pointers[:], results[:] = [*addresses], [*texts], [*map(len, texts)]
    done = 0
    with LENDER.borrowed() as scratch:
        while (done := loop(solvers, pointers, results, done, count, scratch.pointer)) < count:
            try:
                scratch.grow()
            except MemoryError:
                results[done], done = protocol.NEEDS_SCRATCH, done + 1
    return list(results[:])
