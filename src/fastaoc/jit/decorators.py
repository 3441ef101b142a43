"""The decorators that make kernels, and the compiler options that they all share."""

import inspect
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core import compiler, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.extending import register_jitable

from fastaoc.jit import cache
from fastaoc.jit.pipeline import IrOnlyCompiler, PhaseCompiler, PlainLoopCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# NumPy's error model drops the check before each division.
OPTIONS: dict[str, Any] = {"error_model": "numpy"}
# With reference counting off, allocating is a compile error. Only other kernels call these
# functions, so they need no wrappers for Python or C.
INLINED: dict[str, Any] = OPTIONS | {
    "_nrt": False,
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}
# Numba cannot see what a kernel does through a span, so it must not fuse or reorder the loops.
PRANGE_ONLY = {"fusion": False, "numpy": False}

prange = cast(Callable[[int], range], numba.prange)


def kernel(function: Function) -> Function:
    """Make a function that other kernels call, and that is inlined into them."""
    return register_jitable(pipeline_class=PlainLoopCompiler, **INLINED)(function)


def phase(function: Function) -> Function:
    """Make a kernel that is not inlined, so that its loops have all the registers to themselves."""
    return register_jitable(pipeline_class=PhaseCompiler, **INLINED)(function)


def bulk_kernel(function: Function) -> Function:
    """Make a kernel with one long and simple loop, which LLVM is left to vectorise."""
    return register_jitable(pipeline_class=IrOnlyCompiler, **INLINED)(function)


def cached_parallel_njit(function: Callable[..., Any]) -> "CachedNjit":
    """Make a CachedNjit with a prange loop. Call it only inside `reserve_threads`."""
    return CachedNjit(function, parallel=True)


@contextmanager
def compiling() -> Iterator[None]:
    """Hold Numba's compiler lock, and ignore NUMBA_DISABLE_JIT meanwhile.

    That setting is meant for the user's own code. Our primitives cannot run as plain Python.
    """
    config: Any = numba.config
    with global_compiler_lock:
        config.reload_config()
        disabled, config.DISABLE_JIT = config.DISABLE_JIT, 0
        try:
            yield
        finally:
            config.DISABLE_JIT = disabled


class CachedNjit:
    """An njit function that is kept in `cache`, in place of Numba's `cache=True`.

    It releases the GIL, and is compiled on first use.
    """

    def __init__(
        self, function: Callable[..., Any], *, parallel: bool = False, source: str = ""
    ) -> None:
        """Wrap the function.

        `source` is the code that it depends on, if `runtime.fingerprint` does not cover that.
        """
        self.function, self.parallel, self.source = function, parallel, source
        self.dispatcher: Any = None

    def __call__(self, *arguments: Any) -> Any:
        return (self.dispatcher or self.compile(*map(numba.typeof, arguments)))(*arguments)

    def compile(self, *kinds: Any) -> Any:
        name = repr(
            (self.function.__module__, self.function.__name__, kinds, self.parallel, self.source)
        )
        options: dict[str, Any] = {"parallel": self.parallel and {**PRANGE_ONLY}, **OPTIONS}
        with compiling():
            if self.dispatcher is None:
                dispatcher: Any = numba.njit(nogil=True, **options)(self.function)
                if not _restore(dispatcher, name):
                    dispatcher.compile(kinds)
                    _store(dispatcher.overloads[kinds], name)
                self.dispatcher = dispatcher
        return self.dispatcher


def with_stand_ins(function: Function, for_prange: Callable[[Any, str], object]) -> Function:
    """Copy a Python function so that it calls stand-ins for the njit functions of its module.

    A serial one becomes a CachedNjit, and a parallel one `for_prange(python_function, source)`. The
    module stays as it is: its Python functions are rebound to a copy of its globals.
    """
    module = sys.modules[function.__module__]
    names, source = dict(vars(module)), inspect.getsource(module)
    for name, value in names.items():
        if isinstance(value, Dispatcher) and value.targetoptions.get("parallel"):
            names[name] = for_prange(value.py_func, source)
        elif isinstance(value, Dispatcher):
            names[name] = CachedNjit(value.py_func, source=source)
        elif isinstance(value, FunctionType) and value.__module__ == module.__name__:
            names[name] = FunctionType(value.__code__, names, name, value.__defaults__)
    return cast(Function, names[function.__name__])


def _restore(dispatcher: Any, name: str) -> bool:
    """Load the function from the cache, and return whether it was there.

    This and `_store` use private methods of Numba. If a version lacks them, nothing is cached.
    """
    with suppress(AttributeError, TypeError):
        if stored := cache.read(name):
            context = dispatcher.targetctx
            context.refresh()
            compiled = compiler.CompileResult._rebuild(context, *pickle.loads(stored))
            dispatcher.add_overload(compiled)
            return True
    return False


def _store(compiled: Any, name: str) -> None:
    with suppress(AttributeError, TypeError):
        if not compiled.library.has_dynamic_globals:  # those hold addresses of this process
            cache.write(name, serialize.dumps(compiled._reduce()))
