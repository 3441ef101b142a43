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
from fastaoc.runtime.protocol import FIRST_SOLVER, NOT_CLEAN, PART2_SHIFT, PUZZLE_SHIFT

EMPTY, CR, LF = b".\r\n"
(BYTES_OF, SIZE_OF, ADDRESS_IN, NEW_INT, NEW_TUPLE, SET_ITEM, HOLD, RELEASE_GIL, TAKE_GIL) = range(
    protocol.FIRST_OF_INTERPRETER, protocol.TABLE_LENGTH
)


@primitive
def _call_c(_: Any, function: Any, arguments: Any) -> Any:
    """Call the C function at that address with a tuple of integers or pointers."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        shape = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * len(arguments))
        unpacked = [builder.extract_value(values[1], n) for n in range(len(arguments))]
        return builder.call(builder.inttoptr(values[0], shape.as_pointer()), unpacked)

    return types.int64(types.int64, types.UniTuple(types.int64, len(arguments))), build


@kernel
def _table_at(address: int) -> Span:
    return span_at(address, np.int64, protocol.TABLE_LENGTH)  # type: ignore[no-any-return]


@kernel
def _puzzle_of(table: Span, address: int, size: int) -> int:
    text, tile, place = text_at(address, size), EMPTY, 0
    while place < size and (tile == EMPTY) | (tile == CR) | (tile == LF):
        tile, place = text[place], place + 1
    return table[tile]


@kernel
def _unpack(result: int) -> tuple[int, int, int]:
    """The puzzle's number and both parts. Part 2 is negative unless there are both answers."""
    puzzle, part1 = result >> PUZZLE_SHIFT & protocol.PUZZLE_MASK, result & protocol.PART1_MASK
    return puzzle, part1, (result >> PART2_SHIFT) - protocol.PART2_BIAS


@export(ADDRESS, ADDRESS, COUNT, ADDRESS)
def solve_any(table_address: int, address: int, size: int, scratch: int) -> int:
    table = _table_at(table_address)
    solver = table[FIRST_SOLVER + _puzzle_of(table, address, size)]
    return int(_call_c(solver, (address, size, scratch))) if solver else NOT_CLEAN


@export(ADDRESS, ADDRESS, COUNT, COUNT, COUNT, ADDRESS)
def solve_each(table: int, columns: int, header: int, first: int, count: int, scratch: int) -> int:
    """Turn two columns, of bytes objects and their sizes, into three: as `_unpack` returns them.

    A text lies so many bytes behind its object. Returns how many are done, which is fewer than all
    if the next needs more scratch.
    """
    cells = span_at(columns, np.int64, 3 * count)
    for row in range(first, count):
        result = solve_any(table, cells[row] + header, cells[count + row], scratch)
        if result == protocol.NEEDS_SCRATCH:
            return row
        cells[row], cells[count + row], cells[2 * count + row] = _unpack(result)
    return count


@kernel
def _held(table: Span, slot: int) -> int:
    """A new reference to the object in that slot."""
    _call_c(table[HOLD], (table[slot],))
    return table[slot]


@kernel
def _as_fields(table: Span, puzzle: int, part1: int, part2: int) -> int:
    """A tuple of an Answer's fields, or NULL if the interpreter is out of memory."""
    one, two = _call_c(table[NEW_INT], (part1,)), _call_c(table[NEW_INT], (part2,))
    fields = _call_c(table[NEW_TUPLE], (4,)) if one and two else 0
    if fields:
        _call_c(table[SET_ITEM], (fields, 0, _held(table, protocol.FIRST_NAME + puzzle)))
        _call_c(table[SET_ITEM], (fields, 1, one))
        _call_c(table[SET_ITEM], (fields, 2, two))
        _call_c(table[SET_ITEM], (fields, 3, _held(table, protocol.NO_NOTES)))
    return int(fields)


@export(ADDRESS, ADDRESS, ADDRESS)
def shortcut(own: int, arguments: int, count: int) -> int:
    """The built-in `shortcut(text, scratch)`: an Answer's fields if it is that easy, or None."""
    table_address = span_at(own, np.int64, protocol.OWN_TABLE + 1)[protocol.OWN_TABLE]
    table, given = _table_at(table_address), span_at(arguments, np.int64, count)
    address, size = _call_c(table[BYTES_OF], (given[0],)), _call_c(table[SIZE_OF], (given[0],))
    scratch = _call_c(table[ADDRESS_IN], (given[1],))
    # A brief kernel takes less time than handing over the GIL.
    brief = table[protocol.FIRST_BRIEF + _puzzle_of(table, address, size)]
    thread = 0 if brief else _call_c(table[RELEASE_GIL], (0,))
    puzzle, part1, part2 = _unpack(solve_any(table_address, address, size, scratch))
    if not brief:
        _call_c(table[TAKE_GIL], (thread,))
    return _held(table, protocol.NONE) if part2 < 0 else _as_fields(table, puzzle, part1, part2)
