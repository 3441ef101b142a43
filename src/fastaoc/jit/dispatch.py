"""Run the tuned solvers over many inputs in one native call, and so without the GIL."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from fastaoc.jit.decorators import primitive
from fastaoc.jit.spans import span_at
from fastaoc.runtime.protocol import NEEDS_SCRATCH, NOT_CLEAN

ARGUMENTS = (types.int64, types.int64, types.int64, types.int32, types.int32, types.int64)


@primitive
def call_solver(_: Any, solver: Any, text: Any, size: Any, scratch: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape = ir.FunctionType(ir.IntType(64), [argument.type for argument in arguments[1:]])
        return builder.call(builder.inttoptr(arguments[0], shape.as_pointer()), arguments[1:])

    return types.int64(types.int64, types.int64, types.int32, types.int64), build


def solve(solvers: int, texts: int, sizes: int, first: int, count: int, scratch: int) -> int:
    """Replace each size by that text's result. Stop early, and say where, to get more scratch."""
    solver_of, text_of = span_at(solvers, np.int64, count), span_at(texts, np.uintp, count)
    results = span_at(sizes, np.int64, count)
    for index in range(first, count):
        result = NOT_CLEAN
        if solver_of[index]:
            result = call_solver(solver_of[index], text_of[index], results[index], scratch)
        if result == NEEDS_SCRATCH:
            return index
        results[index] = result
    return count
