"""Hand each input to the solver that can take it, in native code and so without the GIL.

A clean input's first tile other than `.` belongs to one puzzle only. The caller's table says which,
and where that puzzle's solver is. The solver then checks all the rest.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from fastaoc.jit.decorators import ADDRESS, COUNT, export, primitive
from fastaoc.jit.spans import span_at, text_at
from fastaoc.runtime import protocol
from fastaoc.runtime.protocol import FIRST_SOLVER, NOT_CLEAN, PART2_SHIFT, PUZZLE_SHIFT

EMPTY, CR, LF = b".\r\n"


@primitive
def _call_solver(_: Any, solver: Any, text: Any, size: Any, scratch: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape = ir.FunctionType(ir.IntType(64), [argument.type for argument in arguments[1:]])
        return builder.call(builder.inttoptr(arguments[0], shape.as_pointer()), arguments[1:])

    return types.int64(types.int64, types.int64, types.int32, types.int64), build


@export(ADDRESS, ADDRESS, COUNT, ADDRESS)
def solve_any(table_address: int, address: int, size: int, scratch: int) -> int:
    table, text = span_at(table_address, np.int64, protocol.TABLE_LENGTH), text_at(address, size)
    tile, place = EMPTY, 0
    while place < size and (tile == EMPTY) | (tile == CR) | (tile == LF):
        tile, place = text[place], place + 1
    solver = table[FIRST_SOLVER + table[tile]]
    return int(_call_solver(solver, address, size, scratch)) if solver else NOT_CLEAN


@export(ADDRESS, ADDRESS, ADDRESS, COUNT, COUNT, ADDRESS)
def solve_each(table: int, texts: int, columns: int, first: int, count: int, scratch: int) -> int:
    """Fill in three columns: the puzzle's number, part 1 and part 2. The first holds the sizes.

    An input that does not get both answers has a negative part 2. Returns how many are done, which
    is fewer than all if the next needs more scratch.
    """
    addresses, cells = span_at(texts, np.uintp, count), span_at(columns, np.int64, 3 * count)
    for index in range(first, count):
        result = solve_any(table, addresses[index], cells[index], scratch)
        if result == protocol.NEEDS_SCRATCH:
            return index
        cells[index] = result >> PUZZLE_SHIFT & protocol.PUZZLE_MASK
        cells[count + index] = result & protocol.PART1_MASK
        cells[2 * count + index] = (result >> PART2_SHIFT) - protocol.PART2_BIAS
    return count
