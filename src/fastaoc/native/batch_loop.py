"""Run a tuned solver over many inputs in one native call.

A grid takes tens of microseconds, which is about what it costs threads to hand over the GIL. So
a batch gives it up once for a whole chunk.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from fastaoc.native.kernels import primitive
from fastaoc.native.protocol import NEEDS_SCRATCH
from fastaoc.native.spans import span_at

ARGUMENTS = (types.int64,) * 6


@primitive
def call_solver(_: Any, solver: Any, text: Any, size: Any, scratch: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape = ir.FunctionType(ir.IntType(64), [argument.type for argument in arguments[1:]])
        return builder.call(builder.inttoptr(arguments[0], shape.as_pointer()), arguments[1:])

    return types.int64(types.int64, types.int64, types.int32, types.int64), build


def solve(solver: int, texts: int, sizes: int, first: int, count: int, scratch: int) -> int:
    """Replace each size by that text's result. Stop early, and say where, to get more scratch."""
    addresses, results = span_at(texts, np.uintp, count), span_at(sizes, np.int64, count)
    for index in range(first, count):
        result = call_solver(solver, addresses[index], results[index], scratch)
        if result == NEEDS_SCRATCH:
            return index
        results[index] = result
    return count
