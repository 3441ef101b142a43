"""Run a kernel's tasks on several threads, with Numba's prange.

One small prange loop serves every puzzle: it calls a function pointer once for each task. So a
library that was compiled ahead of time can use Numba's threads, and a first threaded call compiles
nothing but that loop.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.types import UniTuple, int64, none

from fastaoc.jit.arena import Arena, checkpoint, roll_back, stop
from fastaoc.jit.decorators import cached_parallel_njit, kernel, prange
from fastaoc.jit.primitives import I64, Code, Value, primitive
from fastaoc.runtime import forks, protocol

Work = TypeVar("Work")

_in_prange = threading.Lock()


def _shape(code: Code, arguments: int) -> Any:
    """Return the LLVM type of a function with so many integer arguments, in Numba's convention."""
    return code.context.call_conv.get_function_type(none, (int64,) * arguments)


@primitive(lambda task, work: UniTuple(int64, 2)(task, work))
def _bind(code: Code, task: Value, work: Value) -> Value:
    """Return the addresses of a function that calls `task(work, index)`, and of `work`'s copy."""
    context, builder, _ = code
    task_type, work_type = code.signature.args
    name = f"{builder.function.name}.{builder.module.get_unique_name('task')}"
    function = ir.Function(builder.module, _shape(code, 2), name)
    function.linkage = "internal"
    function.attributes.add("noinline")  # a second copy would only take time to compile
    inner = ir.IRBuilder(function.append_basic_block())
    work_address, index = context.call_conv.get_arguments(function)
    unpacked = inner.load(inner.inttoptr(work_address, work.type.as_pointer()))
    signature = context.typing_context.resolve_function_type(task_type, (work_type, int64), {})
    context.get_function(task_type, signature)(inner, (unpacked, index))
    context.call_conv.return_value(inner, context.get_dummy_value())
    pointers = (function, cgutils.alloca_once_value(builder, work))
    return cgutils.pack_array(builder, [builder.ptrtoint(pointer, I64) for pointer in pointers])


@primitive(lambda address, arguments: int64(int64, UniTuple(int64, len(arguments))))
def _call(code: Code, address: Value, arguments: Value) -> Value:
    """Call a function in Numba's convention with a tuple of integers. Returns its status."""
    builder, values = code.builder, cgutils.unpack_tuple(code.builder, arguments)
    shape = _shape(code, len(values))
    outputs = [cgutils.alloca_once(builder, kind.pointee) for kind in shape.args[:2]]
    function = builder.inttoptr(address, shape.as_pointer())
    return builder.sext(builder.call(function, [*outputs, *values]), I64)


@cached_parallel_njit
def _prange_loop(task: int, work: int, count: int) -> None:
    """Run the tasks under prange.

    Numba drops an exception raised there, so a failure is passed on after the loop.
    """
    lowest = highest = 0
    for index in prange(count):
        status = _call(task, (work, index))
        lowest, highest = min(lowest, status), max(highest, status)
    if highest or lowest:
        stop(highest or lowest)


@kernel
def thread_count(arena: Arena) -> int:
    """Return how many threads the kernel may use.

    Call this before any long work. If the prange loop is not loaded yet, it stops the kernel, and
    the caller loads the loop and starts the kernel again.
    """
    if arena[protocol.THREADS] > 1 and not arena[protocol.PRANGE_LOOP]:
        stop(protocol.NEEDS_PRANGE_LOOP)
    return max(1, arena[protocol.THREADS])


@kernel
def parallel_for(arena: Arena, task: Callable[[Work, int], None], work: Work, count: int) -> None:
    """Call `task(work, index)` for each index below `count`, under prange if there are threads.

    The tables that the tasks take are freed afterwards.
    """
    before = checkpoint(arena)
    function, work_address = _bind(task, work)
    threaded = arena[protocol.PRANGE_LOOP] != 0 and count > 1
    for index in range(1 if threaded else count):
        if threaded:
            status = _call(arena[protocol.PRANGE_LOOP], (function, work_address, count))
        else:
            status = _call(function, (work_address, index))
        if status:
            stop(status)
    roll_back(arena, before)


@cache
def address_of_loop() -> int:
    """Return what goes into the PRANGE_LOOP slot. Call it only inside `reserve_threads`."""
    kinds = (int64,) * 3
    compiled = _prange_loop.compile(*kinds).overloads[kinds]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@contextmanager
def reserve_threads(wanted: int | None) -> Iterator[int]:
    """Yield how many threads prange has for this block. On 1, run the serial kernel.

    Under the workqueue layer, two threads in prange at once abort the process. Hence the lock.
    """
    threads: Any = numba
    wanted, granted = forks.usable_threads(wanted), 1
    with ExitStack() as afterwards:
        if wanted > 1 and _in_prange.acquire(blocking=False):
            afterwards.callback(_in_prange.release)
            with forks.LOADING, suppress(ValueError):  # the user's threading layer is not installed
                afterwards.callback(threads.set_num_threads, threads.get_num_threads())
                threads.set_num_threads(granted := min(wanted, threads.config.NUMBA_NUM_THREADS))
        yield granted
