"""Hand each input to the solver that can take it, in native code.

A clean input's first tile other than `.` belongs to one puzzle only. The caller's table says which,
and where that puzzle's solver is. The solver then checks all the rest.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from fastaoc.jit.decorators import ADDRESS, COUNT, export, kernel, primitive
from fastaoc.jit.spans import Span, span_at, text_at
from fastaoc.runtime import protocol
from fastaoc.runtime.protocol import FIRST_SOLVER, NOT_CLEAN

EMPTY, CR, LF = b".\r\n"


@primitive
def call_c(_: Any, function: Any, arguments: Any) -> Any:
    """Call the C function at that address with a tuple of integers or pointers."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        shape = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * len(arguments))
        unpacked = [builder.extract_value(values[1], n) for n in range(len(arguments))]
        return builder.call(builder.inttoptr(values[0], shape.as_pointer()), unpacked)

    return types.int64(types.int64, types.UniTuple(types.int64, len(arguments))), build


@kernel
def table_at(address: int) -> Span:
    return span_at(address, np.int64, protocol.TABLE_LENGTH)  # type: ignore[no-any-return]


@kernel
def puzzle_of(table: Span, address: int, size: int) -> int:
    text, tile, place = text_at(address, size), EMPTY, 0
    while place < size and (tile == EMPTY) | (tile == CR) | (tile == LF):
        tile, place = text[place], place + 1
    return table[tile]


@kernel
def solve_by_table(table: Span, address: int, size: int, scratch: int) -> int:
    solver = table[FIRST_SOLVER + puzzle_of(table, address, size)]
    return int(call_c(solver, (address, size, scratch))) if solver else NOT_CLEAN


@export(ADDRESS, ADDRESS, COUNT, ADDRESS)
def solve_any(table: int, address: int, size: int, scratch: int) -> int:
    return solve_by_table(table_at(table), address, size, scratch)
