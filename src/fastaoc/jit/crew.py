"""prange, for whichever kernel has work to share out.

One small prange loop serves every puzzle: it calls a function pointer once for each share. So a
library that was compiled ahead of time can use Numba's threads, and a first threaded call compiles
nothing but that loop.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from fastaoc.jit.arena import Arena, bookmark, give_back, stop, take
from fastaoc.jit.bits import signed
from fastaoc.jit.decorators import Entry, kernel, prange, primitive
from fastaoc.jit.spans import address_of, span_at
from fastaoc.runtime import forks, protocol

Work = TypeVar("Work")

_in_prange = threading.Lock()


@primitive
def _bind(typing: Any, task: Any, work: Any) -> Any:
    """The addresses of a function that calls `task(work, share)`, and of a copy of `work`."""
    task_signature = typing.resolve_function_type(task, (work, types.int64), {})
    addresses = types.UniTuple(types.int64, 2)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"{builder.function.name}.{builder.module.get_unique_name('task')}"
        function = ir.Function(builder.module, _shape_of_task(context), name)
        function.linkage = "internal"
        inner = ir.IRBuilder(function.append_basic_block())
        parcel, share = context.call_conv.get_arguments(function)
        unpacked = inner.load(inner.inttoptr(parcel, arguments[1].type.as_pointer()))
        context.get_function(task, task_signature)(inner, (unpacked, share))
        context.call_conv.return_value(inner, context.get_dummy_value())
        pointers = (function, cgutils.alloca_once_value(builder, arguments[1]))
        values = [builder.ptrtoint(pointer, ir.IntType(64)) for pointer in pointers]
        return context.make_tuple(builder, addresses, values)

    return addresses(task, work), build


def _shape_of_task(context: Any) -> Any:
    return context.call_conv.get_function_type(types.none, (types.int64, types.int64))


@primitive
def _call(_: Any, address: Any, first: Any, second: Any) -> Any:
    """Call a function of two integers, in Numba's convention. Returns its status."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape = _shape_of_task(context)
        outputs = [cgutils.alloca_once(builder, kind.pointee) for kind in shape.args[:2]]
        function = builder.inttoptr(arguments[0], shape.as_pointer())
        return builder.sext(builder.call(function, [*outputs, *arguments[1:]]), ir.IntType(64))

    return types.int64(types.int64, types.int64, types.int64), build


@kernel
def _run_share(job: int, share: int) -> int:
    """A job is the address of the pair that `_bind` returns."""
    pair = span_at(job, np.int64, 2)
    return int(_call(pair[0], pair[1], share))


def _run_together(job: int, shares: int) -> None:
    """An exception inside prange would vanish, so a share's status is passed on afterwards."""
    lowest = highest = 0
    for share in prange(shares):
        status = _run_share(job, signed(share))
        lowest, highest = min(lowest, status), max(highest, status)
    if highest or lowest:
        stop(highest or lowest)


@kernel
def crew_size(arena: Arena) -> int:
    """How many threads the kernel may count on. Ask before any long work: it may start again."""
    if arena[protocol.THREADS] > 1 and not arena[protocol.CREW]:
        stop(protocol.NEEDS_CREW)
    return max(1, arena[protocol.THREADS])


@kernel
def share_out(arena: Arena, task: Callable[[Work, int], None], work: Work, shares: int) -> None:
    """Call `task(work, share)` for each share: under prange if there is a crew, or else in turn.

    The tables that the shares take are given back afterwards.
    """
    before, job = bookmark(arena), take(arena, np.int64, 2)
    job[0], job[1] = _bind(task, work)
    together = arena[protocol.CREW] != 0 and shares > 1
    for share in range(1 if together else shares):
        if together:
            status = _call(arena[protocol.CREW], address_of(job, 0), shares)
        else:
            status = _call(job[0], job[1], share)
        if status:
            stop(status)
    give_back(arena, before)


@cache
def address_of_loop() -> int:
    """What goes into the CREW slot. Call it only inside `claim`."""
    kinds = (types.int64, types.int64)
    compiled = _LOOP.compile(*kinds).overloads[kinds]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


_LOOP = Entry(_run_together, parallel=True)


@contextmanager
def claim(wanted: int | None) -> Iterator[int]:
    """Yield how many threads prange has for this block. On 1, run the serial kernel.

    Under the workqueue layer, two threads in prange at once abort the process. Hence the lock.
    """
    wanted = forks.usable_threads(wanted)
    if wanted == 1 or not _in_prange.acquire(blocking=False):
        yield 1
        return
    try:
        with _numba_threads(wanted) as granted:
            yield granted
    finally:
        _in_prange.release()


@contextmanager
def _numba_threads(wanted: int) -> Iterator[int]:
    threads: Any = numba
    try:
        with forks.LOADING:
            before = threads.get_num_threads()
    except ValueError:  # the threading layer that the user chose is not installed
        yield 1
        return
    threads.set_num_threads(granted := min(wanted, threads.config.NUMBA_NUM_THREADS))
    try:
        yield granted
    finally:
        threads.set_num_threads(before)
