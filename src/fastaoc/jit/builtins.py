"""The two built-in functions through which Python reaches the solvers, for one input or for many.

In a clean input, the first tile other than `.` identifies the puzzle. The dispatch table of
`runtime.callables` maps that tile to the puzzle's solver, which then validates the whole input.

Both functions build their Python results by calling the interpreter's C functions, whose addresses
are in the table too. They do not check their arguments, so the caller must pass the right types.
"""

# mypy: warn-return-any=False

import numpy as np
from llvmlite import ir
from numba.core.cgutils import unpack_tuple
from numba.core.types import UniTuple, int64

from fastaoc.jit.decorators import kernel
from fastaoc.jit.primitives import I64, Code, Value, primitive
from fastaoc.jit.spans import Span, span_at, subspan, text_at
from fastaoc.runtime import callables, protocol
from fastaoc.runtime.callables import BRIEF, LENGTH, NAME, NONE, RECORD, SOLVER, TABLE_IN_SELF
from fastaoc.runtime.protocol import (
    NO_PART2,
    NOT_CLEAN,
    PART1,
    PART2,
    PUZZLE,
    ROW,
    SOLVED,
    STATUS,
    UNANSWERED,
)

FUNCTIONS = range(callables.FIRST_FUNCTION, callables.FIRST_RECORD)
BYTES_DATA, BYTES_SIZE, BYTEARRAY_DATA, INT_AS_POINTER, NEW_INT, INCREF = FUNCTIONS[:6]
NEW_TUPLE, TUPLE_SET, BYTEARRAY_SIZE, LIST_GET, LIST_SET, RELEASE_GIL, TAKE_GIL = FUNCTIONS[6:]
FAILED = 0  # NULL: the interpreter is out of memory, and has raised that
EMPTY, CR, LF = b".\r\n"


@primitive(lambda function, arguments: int64(int64, UniTuple(int64, len(arguments))))
def call_c(code: Code, function: Value, arguments: Value) -> int:
    """Call the C function at that address with a tuple of integers or pointers."""
    values = unpack_tuple(code.builder, arguments)
    shape = ir.FunctionType(I64, [I64] * len(values))
    return code.builder.call(code.builder.inttoptr(function, shape.as_pointer()), values)


@kernel
def _dispatch_table(self_object: int) -> Span:
    address = span_at(self_object, np.int64, TABLE_IN_SELF + 1)[TABLE_IN_SELF]
    return span_at(address, np.int64, span_at(address, np.int64, LENGTH + 1)[LENGTH])


@kernel
def _puzzle_of(table: Span, address: int, size: int) -> int:
    text, tile, place = text_at(address, size), EMPTY, 0
    while place < size and (tile == EMPTY) | (tile == CR) | (tile == LF):
        tile, place = text[place], place + 1
    return table[tile]


@kernel
def _begin(table: Span, scratch_object: int, part_object: int) -> int:
    """Reset the slots for a call, and return the scratch buffer's address.

    Returns 0 if there is no buffer, or if the part is not None, 1 or 2.
    """
    scratch, part1_only = (
        call_c(table[INT_AS_POINTER], (scratch_object,)),
        part_object == table[callables.ONE],
    )
    if not scratch or not (
        part_object == table[NONE] or part1_only or part_object == table[callables.TWO]
    ):
        return 0
    slots = span_at(scratch, np.int64, protocol.SLOTS)
    slots[protocol.PART1_ONLY], slots[protocol.EFFORT] = part1_only, 0
    return scratch


@kernel
def _solve(table: Span, puzzle: int, address: int, size: int, scratch: int) -> tuple[int, int]:
    """Call the puzzle's solver, and return both parts.

    Part 1 is UNANSWERED if a wanted part is missing, and the STATUS slot says why.
    """
    slots, solver = span_at(scratch, np.int64, protocol.SLOTS), table[SOLVER + RECORD * puzzle]
    status = call_c(solver, (address, size, scratch)) if solver else NOT_CLEAN
    slots[STATUS], slots[PUZZLE] = status, puzzle
    answered = status == SOLVED and (slots[PART2] != NO_PART2 or slots[protocol.PART1_ONLY] != 0)
    return slots[PART1] if answered else UNANSWERED, slots[PART2]


@kernel
def _new_reference(table: Span, slot: int) -> int:
    """Return a new reference to the object in that slot."""
    call_c(table[INCREF], (table[slot],))
    return table[slot]


@kernel
def _as_objects(table: Span, puzzle: int, part1: int, part2: int) -> tuple[int, int, int]:
    name = _new_reference(table, NAME + RECORD * puzzle)
    second = _new_reference(table, NONE) if part2 == NO_PART2 else call_c(table[NEW_INT], (part2,))
    return name, call_c(table[NEW_INT], (part1,)), second


@kernel
def _is_too_large(size: int, scratch: int) -> bool:
    """Return whether the caller must first decide on threads. Python would check more slowly."""
    slots = span_at(scratch, np.int64, protocol.SLOTS)
    return size >= protocol.LEAST_FOR_THREADS and not slots[protocol.THREADS]


@kernel
def solve_one(self_object: int, arguments: int, count: int) -> int:
    """Solve one text, as `solve_one(text, scratch, part)`.

    Python gets an Answer's fields, or None if the call must go the long way.
    """
    table, given = _dispatch_table(self_object), span_at(arguments, np.int64, count)
    address, size = call_c(table[BYTES_DATA], (given[0],)), call_c(table[BYTES_SIZE], (given[0],))
    puzzle, scratch = _puzzle_of(table, address, size), _begin(table, given[1], given[2])
    if not scratch or _is_too_large(size, scratch):
        return _new_reference(table, NONE)
    # A brief kernel takes less time than releasing the GIL.
    brief = table[BRIEF + RECORD * puzzle]
    thread = 0 if brief else call_c(table[RELEASE_GIL], (0,))
    part1, part2 = _solve(table, puzzle, address, size, scratch)
    if not brief:
        call_c(table[TAKE_GIL], (thread,))
    if part1 == UNANSWERED:
        return _new_reference(table, NONE)
    objects, fields = _as_objects(table, puzzle, part1, part2), call_c(table[NEW_TUPLE], (4,))
    if FAILED in (objects[1], objects[2], fields):
        return FAILED
    for index, field in enumerate((*objects, _new_reference(table, callables.NO_NOTES))):
        call_c(table[TUPLE_SET], (fields, index, field))
    return fields


@kernel
def _locate(table: Span, texts: int, cells: Span) -> None:
    for row in range(len(cells) // ROW):
        text = call_c(table[LIST_GET], (texts, row))
        cells[ROW * row] = call_c(table[BYTES_DATA], (text,))
        cells[ROW * row + 1] = call_c(table[BYTES_SIZE], (text,))


@kernel
def _solve_without_gil(table: Span, cells: Span, scratch: int) -> int:
    """Solve each row of the table, and return how many are left unanswered."""
    thread, allowance, left = call_c(table[RELEASE_GIL], (0,)), protocol.MOST_BYTES_A_CALL, 0
    for first in range(0, len(cells), ROW):
        address, size = cells[first], cells[first + 1]
        cells[first + 1] = UNANSWERED
        if 0 < size <= allowance:
            allowance -= size
            puzzle = cells[first] = _puzzle_of(table, address, size)
            cells[first + 1], cells[first + 2] = _solve(table, puzzle, address, size, scratch)
        left += cells[first + 1] == UNANSWERED
    call_c(table[TAKE_GIL], (thread,))
    return left


@kernel
def _fill_lists(table: Span, cells: Span, lists: Span) -> bool:
    for row in range(len(cells) // ROW):
        puzzle, part1, part2 = cells[ROW * row], cells[ROW * row + 1], cells[ROW * row + 2]
        if part1 != UNANSWERED:
            for column, cell in enumerate(_as_objects(table, puzzle, part1, part2)):
                if cell == FAILED:
                    return False
                call_c(table[LIST_SET], (lists[column], row, cell))
    return True


@kernel
def solve_each(self_object: int, arguments: int, count: int) -> int:
    """Solve a batch, as `solve_each(cells, scratch, part, texts, *lists)`.

    Python gets the number of rows that are left unanswered.

    `cells` is a bytearray with a ROW for each text. Its addresses and sizes are taken from `texts`,
    unless that is None. If there are lists, they get the puzzles and both parts as objects.
    """
    table, given = _dispatch_table(self_object), span_at(arguments, np.int64, count)
    words = call_c(table[BYTEARRAY_SIZE], (given[0],)) >> 3
    cells = span_at(call_c(table[BYTEARRAY_DATA], (given[0],)), np.int64, words)
    if given[3] != table[NONE]:
        _locate(table, given[3], cells)
    left = _solve_without_gil(table, cells, _begin(table, given[1], given[2]))
    if count > 4 and not _fill_lists(table, cells, subspan(given, 4, count - 4)):
        return FAILED
    return call_c(table[NEW_INT], (left,))
