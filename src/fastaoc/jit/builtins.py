"""The two built-in functions through which Python reaches the solvers at the least cost.

They make the interpreter's objects themselves, by its C functions. `runtime.callables` puts the
addresses of those into the table. Nothing is checked, so the caller must pass the right types.
"""

import numpy as np

from fastaoc.jit.decorators import ADDRESS, export, kernel
from fastaoc.jit.dispatch import call_c, puzzle_of, solve_by_table, table_at
from fastaoc.jit.spans import Span, span_at
from fastaoc.runtime import protocol
from fastaoc.runtime.protocol import FIRST_OF_INTERPRETER, OWN_TABLE

SLOTS = range(FIRST_OF_INTERPRETER, protocol.TABLE_LENGTH)
BYTES_OF, SIZE_OF, ADDRESS_IN, NEW_INT, HOLD, NEW_TUPLE, SET_FIELD = SLOTS[:7]
LENGTH_OF, GET_ITEM, SET_ITEM, RELEASE_GIL, TAKE_GIL = SLOTS[7:]
FAILED = 0  # NULL: the interpreter is out of memory, and has raised that


@kernel
def _own_table(own: int) -> Span:
    return table_at(span_at(own, np.int64, OWN_TABLE + 1)[OWN_TABLE])


@kernel
def _held(table: Span, slot: int) -> int:
    """A new reference to the object in that slot."""
    call_c(table[HOLD], (table[slot],))
    return table[slot]


@kernel
def _unpack(table: Span, result: int) -> tuple[int, int, int]:
    """New objects for the puzzle's name and both parts."""
    name = protocol.FIRST_NAME + (result >> protocol.PUZZLE_SHIFT & protocol.PUZZLE_MASK)
    part1 = call_c(table[NEW_INT], (result & protocol.PART1_MASK,))
    part2 = call_c(table[NEW_INT], ((result >> protocol.PART2_SHIFT) - protocol.PART2_BIAS,))
    return _held(table, name), part1, part2


@export(ADDRESS, ADDRESS, ADDRESS)
def solve_one(own: int, arguments: int, count: int) -> int:
    """`solve_one(text, scratch)` returns an Answer's fields if it is that easy, or else None."""
    table, given = _own_table(own), span_at(arguments, np.int64, count)
    address, size = call_c(table[BYTES_OF], (given[0],)), call_c(table[SIZE_OF], (given[0],))
    scratch = call_c(table[ADDRESS_IN], (given[1],))
    # A brief kernel takes less time than handing over the GIL.
    brief = table[protocol.FIRST_BRIEF + puzzle_of(table, address, size)]
    thread = 0 if brief else call_c(table[RELEASE_GIL], (0,))
    result = solve_by_table(table, address, size, scratch)
    if not brief:
        call_c(table[TAKE_GIL], (thread,))
    if result < protocol.LEAST_FULL_ANSWER:
        return _held(table, protocol.NONE)
    (name, part1, part2), fields = _unpack(table, result), call_c(table[NEW_TUPLE], (4,))
    if FAILED in (part1, part2, fields):
        return FAILED
    for index, field in enumerate((name, part1, part2, _held(table, protocol.NO_NOTES))):
        call_c(table[SET_FIELD], (fields, index, field))
    return int(fields)


@kernel
def _solve_without_gil(table: Span, texts: int, cells: Span, scratch: int) -> None:
    """The cells hold each text's address and then its result, and behind those the sizes."""
    rows = len(cells) // 2
    for row in range(rows):
        text = call_c(table[GET_ITEM], (texts, row))
        cells[row] = call_c(table[BYTES_OF], (text,))
        cells[rows + row] = call_c(table[SIZE_OF], (text,))
    thread = call_c(table[RELEASE_GIL], (0,))
    for row in range(rows):
        cells[row] = solve_by_table(table, cells[row], cells[rows + row], scratch)
    call_c(table[TAKE_GIL], (thread,))


@export(ADDRESS, ADDRESS, ADDRESS)
def solve_each(own: int, arguments: int, count: int) -> int:
    """`solve_each(texts, scratch, room, puzzles, parts1, parts2)` fills in the last three lists.

    `room` is the address of 16 bytes for each text. It returns how many rows it left alone.
    """
    table, given = _own_table(own), span_at(arguments, np.int64, count)
    rows, left = call_c(table[LENGTH_OF], (given[0],)), 0
    cells = span_at(call_c(table[ADDRESS_IN], (given[2],)), np.int64, 2 * rows)
    _solve_without_gil(table, given[0], cells, call_c(table[ADDRESS_IN], (given[1],)))
    for row in range(rows):
        if cells[row] < protocol.LEAST_FULL_ANSWER:
            left += 1
            continue
        for column, cell in enumerate(_unpack(table, cells[row])):
            if cell == FAILED:
                return FAILED
            call_c(table[SET_ITEM], (given[3 + column], row, cell))
    return int(call_c(table[NEW_INT], (left,)))
