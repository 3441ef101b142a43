"""The decorators that make kernels, and the compiler options that they all share."""

import pickle
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.ccallback import CFunc
from numba.core.compiler import CompileResult
from numba.extending import intrinsic, lower_builtin, register_jitable

from fastaoc.jit import cache, notice
from fastaoc.jit.pipeline import PlainLoops
from fastaoc.runtime.fingerprint import digest

Function = TypeVar("Function", bound=Callable[..., Any])

# NumPy's error model drops the check before each division, which would be a way to raise.
OPTIONS: dict[str, Any] = {"error_model": "numpy"}
# A C wrapper would be a second copy of the body to compile, and nothing would call it.
INLINED: dict[str, Any] = {"_nrt": False, "forceinline": True, "no_cfunc_wrapper": True, **OPTIONS}
# Numba cannot see what a kernel does through a span, so it must not fuse or reorder the loops.
PRANGE_ONLY = {"fusion": False, "numpy": False}

prange = cast(Callable[[int], range], numba.prange)


def kernel(function: Function) -> Function:
    """A function that other kernels call, and that is inlined into them.

    Reference counting is off, so allocating in one is a compile error.
    """
    return register_jitable(pipeline_class=PlainLoops, **INLINED)(function)


def bulk_kernel(function: Function) -> Function:
    """A kernel with one long and simple loop, which LLVM is left to vectorise."""
    return register_jitable(**INLINED)(function)


def entry(function: Function) -> Function:
    """A kernel that Python calls. It releases the GIL, and is compiled on first use."""
    return _dispatcher(function, parallel=False)


def parallel_entry(function: Function) -> Function:
    """An entry with a prange loop. Call it only inside `threads.claim`."""
    return _dispatcher(function, parallel=True)


def primitive(definition: Callable[..., Any]) -> Callable[..., Any]:
    """An operation written in LLVM IR: Numba's `intrinsic`, typed as something to call."""
    return cast(Callable[..., Any], intrinsic(definition))


def lowering(operation: Any, *operands: Any) -> Callable[[Function], Function]:
    """An operator's LLVM IR for these types: Numba's `lower_builtin`, with annotations."""
    return cast(Callable[[Function], Function], cast(Any, lower_builtin)(operation, *operands))


def compile_for_c(function: Callable[..., int], arguments: tuple[Any, ...]) -> Any:
    """Compile a function of integers, now, so that ctypes can call it."""
    compiled: Any = CFunc(function, (arguments, numba.int64), {}, {"_nrt": False, **OPTIONS})
    compiled._cache = CheckedCache(function, parallel=False)
    compiled.compile()
    return compiled


def _dispatcher(function: Function, *, parallel: bool) -> Function:
    options: dict[str, Any] = {"parallel": parallel and {**PRANGE_ONLY}, **OPTIONS}
    dispatcher: Any = numba.njit(nogil=True, **options)(function)
    dispatcher._cache = CheckedCache(function, parallel=parallel)
    return cast(Function, dispatcher)


class CheckedCache(NullCache):
    """Keeps a kernel's compilations in `native.cache`, in place of `cache=True`."""

    def __init__(self, function: Callable[..., Any], *, parallel: bool) -> None:
        # One function can be built both ways, and Numba's own key would not tell them apart.
        self.name = f"{function.__module__}.{function.__qualname__}{'.parallel' * parallel}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        stored = cache.read(self._entry_name(sig, target_context))
        if stored is None:
            notice.announce_compiling()
            return None
        target_context.refresh()
        return CompileResult._rebuild(target_context, *pickle.loads(stored))

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:  # those hold addresses of this process
            stored = serialize.dumps(cres._reduce())
            cache.write(self._entry_name(sig, cres.target_context), stored)

    def _entry_name(self, signature: Any, context: Any) -> str:
        # A program can set these in `numba.config`, where the fingerprint does not see them.
        variant = (
            str(signature),
            context.codegen().magic_tuple(),
            vars(numba.config)["BOUNDSCHECK"],
        )
        return f"{self.name}-{digest(repr(variant).encode()).hex()[:8]}"
