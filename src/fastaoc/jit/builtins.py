"""The two built-in functions through which Python reaches the solvers, for one input or for many.

In a clean input, the first tile other than `.` identifies the puzzle. The dispatch table of
`runtime.callables` maps that tile, or the puzzle's name, to a solver, which validates the input.

Both functions build their Python results by calling the interpreter's C functions, whose addresses
are in the table too. A text, a puzzle or a part may be any object, and one that they do not know
is left to Python. The other arguments are not checked.
"""

# mypy: warn-return-any=False

import sys

import numpy as np
from llvmlite import ir
from numba.core.cgutils import unpack_tuple
from numba.core.types import UniTuple, float64, int64

from fastaoc.jit.arena import CACHE_LINE
from fastaoc.jit.decorators import kernel
from fastaoc.jit.primitives import I64, Code, Value, primitive
from fastaoc.jit.spans import Span, fill, span_at, subspan, text_at
from fastaoc.runtime import callables, protocol
from fastaoc.runtime.callables import BRIEF, NAME, NONE, ONE, RECORD, SOLVER, TWO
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
SIZE_OF, BYTES_DATA, STR_DATA, BYTEARRAY_DATA, INT_AS_POINTER, NEW_INT, INCREF = FUNCTIONS[:7]
DECREF, CLEAR_ERROR, GET_ATTRIBUTE, DICT_GET, NEW_TUPLE, TUPLE_SET, LIST_GET = FUNCTIONS[7:14]
LIST_SET, RELEASE_GIL, TAKE_GIL = FUNCTIONS[14:]
ANY_PUZZLE, UNKNOWN = 0, -1  # in place of a puzzle's number
FAILED = 0  # NULL: the interpreter is out of memory, and has raised that
STACK_SCRATCH = 1 << 13  # bytes; a brief kernel that wants more is left to Python
EMPTY, CR, LF = b".\r\n"


@primitive(lambda function, arguments: int64(int64, UniTuple(int64, len(arguments))))
def call_c(code: Code, function: Value, arguments: Value) -> int:
    """Call the C function at that address with a tuple of integers or pointers."""
    values = unpack_tuple(code.builder, arguments)
    shape = ir.FunctionType(I64, [I64] * len(values))
    return code.builder.call(code.builder.inttoptr(function, shape.as_pointer()), values)


@primitive(float64(int64, int64))
def _call_for_double(code: Code, function: Value, argument: Value) -> float:
    shape = ir.FunctionType(ir.DoubleType(), [I64])
    return code.builder.call(code.builder.inttoptr(function, shape.as_pointer()), [argument])


@primitive(int64())
def _room_on_stack(code: Code) -> int:
    """Return the address of memory that lasts until the calling kernel returns, inlined or not."""
    with code.builder.goto_entry_block():
        room = code.builder.alloca(ir.ArrayType(ir.IntType(8), STACK_SCRATCH))
    room.align = CACHE_LINE
    return code.builder.ptrtoint(room, I64)


@kernel
def call_back(callback: int) -> float:
    """Call the function of a `callables.callback`, with the GIL held. Returns -1 if it raises."""
    words = span_at(callback, np.int64, 4)
    function, call, as_double, release = words[0], words[1], words[2], words[3]
    result = call_c(call, (function,))
    number = _call_for_double(as_double, result)
    call_c(release, (result,))
    return number


@kernel
def _dispatch_table(self_object: int) -> Span:
    word, length = callables.TABLE_IN_SELF, callables.LENGTH
    address = span_at(self_object, np.int64, word + 1)[word]
    return span_at(address, np.int64, span_at(address, np.int64, length + 1)[length])


@kernel
def _type_of(table: Span, given: int) -> Span:
    """Return the one word of the object that holds its type."""
    return span_at(given + 8 * table[callables.TYPE_IN_OBJECT], np.int64, 1)


@kernel
def _text_in(table: Span, given: int, most: int) -> tuple[int, int]:
    """Return the address and size of bytes or a str, or zeros for another or too long an object.

    An ASCII str is read where it lies. Any other is cut short as UTF-8, but never before its first
    byte beyond ASCII, which no solver accepts.
    """
    kind = _type_of(table, given)[0]
    is_str = kind == table[callables.STR]
    if not is_str and kind != table[callables.BYTES]:
        return 0, 0
    size = call_c(table[SIZE_OF], (given,))
    if size > most:
        return 0, 0
    address = call_c(table[STR_DATA], (given, 0)) if is_str else call_c(table[BYTES_DATA], (given,))
    if address == FAILED:  # the str has a lone surrogate
        call_c(table[CLEAR_ERROR], (0,))
        return 0, 0
    return address, size


@kernel
def _puzzle_named(table: Span, name: int) -> int:
    if name == table[NONE]:
        return ANY_PUZZLE
    is_str = _type_of(table, name)[0] == table[callables.STR]
    number = call_c(table[DICT_GET], (table[callables.NUMBERS], name)) if is_str else 0
    return call_c(table[INT_AS_POINTER], (number,)) if number else UNKNOWN


@kernel
def _puzzle_of(table: Span, address: int, size: int) -> int:
    text, tile, place = text_at(address, size), EMPTY, 0
    while place < size and (tile == EMPTY) | (tile == CR) | (tile == LF):
        tile, place = text[place], place + 1
    return table[tile]


@kernel
def _as_scratch(room: int) -> int:
    slots = span_at(room, np.int64, protocol.SLOTS)
    fill(slots, 0)
    slots[protocol.CAPACITY] = STACK_SCRATCH
    return room


@kernel
def _begin(table: Span, scratch: int, part: int) -> None:
    slots = span_at(scratch, np.int64, protocol.SLOTS)
    slots[protocol.PART1_ONLY], slots[protocol.EFFORT] = part == table[ONE], 0


@kernel
def _solve(table: Span, puzzle: int, address: int, size: int, scratch: int) -> tuple[int, int]:
    """Call the puzzle's solver, and return both parts.

    Part 1 is UNANSWERED if a wanted part is missing, and the STATUS slot says why.
    """
    slots, solver = span_at(scratch, np.int64, protocol.SLOTS), table[SOLVER + RECORD * puzzle]
    status = call_c(solver, (address, size, scratch)) if solver and size else NOT_CLEAN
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
def _new_answer(table: Span, puzzle: int, part1: int, part2: int) -> int:
    """Make an Answer. That is a tuple with another type, and calling the type takes much longer."""
    objects, answer = _as_objects(table, puzzle, part1, part2), call_c(table[NEW_TUPLE], (4,))
    if FAILED in (objects[1], objects[2], answer):
        return FAILED
    for index, field in enumerate((*objects, _new_reference(table, callables.NO_NOTES))):
        call_c(table[TUPLE_SET], (answer, index, field))
    _type_of(table, answer)[0] = _new_reference(table, callables.ANSWER)
    return answer


@kernel
def _answer(table: Span, puzzle: int, text: tuple[int, int], part: int, scratch: int) -> int:
    """Solve the text, and return an Answer or None."""
    if not scratch:
        return _new_reference(table, NONE)
    _begin(table, scratch, part)
    # A brief kernel takes less time than releasing the GIL.
    brief = table[BRIEF + RECORD * puzzle]
    thread = 0 if brief else call_c(table[RELEASE_GIL], (0,))
    part1, part2 = _solve(table, puzzle, text[0], text[1], scratch)
    if not brief:
        call_c(table[TAKE_GIL], (thread,))
    if part1 == UNANSWERED:
        return _new_reference(table, NONE)
    return _new_answer(table, puzzle, part1, part2)


@kernel
def solve_one(self_object: int, arguments: int, count: int) -> int:
    """Solve one text, as `solve_one(holder, puzzle, part, text)`.

    Python gets an Answer, or None if the call must go the long way.

    The holder's `address` is the scratch buffer. With FREE_BUFFER, a text that is large enough for
    threads is left to the caller, and a brief kernel works on the stack, which is quicker to reach.
    """
    table, given = _dispatch_table(self_object), span_at(arguments, np.int64, count)
    holder, named, part = given[0], _puzzle_named(table, given[1]), given[2]
    if named == UNKNOWN or part not in (table[NONE], table[ONE], table[TWO]):
        return _new_reference(table, NONE)
    is_free = holder == table[callables.FREE_HOLDER]
    text = _text_in(table, given[3], protocol.LEAST_FOR_THREADS - 1 if is_free else sys.maxsize)
    puzzle = named or _puzzle_of(table, text[0], text[1])
    if is_free and table[BRIEF + RECORD * puzzle]:
        return _answer(table, puzzle, text, part, _as_scratch(_room_on_stack()))
    buffer = call_c(table[GET_ATTRIBUTE], (holder, table[callables.ADDRESS]))
    if buffer == FAILED:
        return FAILED
    answer = _answer(table, puzzle, text, part, call_c(table[INT_AS_POINTER], (buffer,)))
    call_c(table[DECREF], (buffer,))
    return answer


@kernel
def _locate(table: Span, texts: int, cells: Span) -> None:
    for row in range(len(cells) // ROW):
        text = call_c(table[LIST_GET], (texts, row))
        cells[ROW * row], cells[ROW * row + 1] = _text_in(table, text, protocol.MOST_BYTES_A_CALL)


@kernel
def _solve_without_gil(table: Span, cells: Span, named: int, scratch: int) -> int:
    """Solve each row of the table, and return how many are left unanswered."""
    thread, allowance, left = call_c(table[RELEASE_GIL], (0,)), protocol.MOST_BYTES_A_CALL, 0
    for first in range(0, len(cells), ROW):
        address, size = cells[first], cells[first + 1]
        cells[first + 1] = UNANSWERED
        if 0 < size <= allowance:
            allowance -= size
            puzzle = cells[first] = named or _puzzle_of(table, address, size)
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
    """Solve a batch, as `solve_each(scratch, puzzle, part, texts, cells, *lists)`.

    Python gets the number of rows that are left unanswered.

    `cells` is a bytearray with a ROW for each text. Its addresses and sizes are taken from `texts`,
    unless that is None. If there are lists, they get the puzzles and both parts as objects. The
    puzzle and the part must be known ones.
    """
    table, given = _dispatch_table(self_object), span_at(arguments, np.int64, count)
    words = call_c(table[SIZE_OF], (given[4],)) >> 3
    cells = span_at(call_c(table[BYTEARRAY_DATA], (given[4],)), np.int64, words)
    if given[3] != table[NONE]:
        _locate(table, given[3], cells)
    scratch, named = call_c(table[INT_AS_POINTER], (given[0],)), _puzzle_named(table, given[1])
    _begin(table, scratch, given[2])
    left = _solve_without_gil(table, cells, named, scratch)
    if count > 5 and not _fill_lists(table, cells, subspan(given, 5, count - 5)):
        return FAILED
    return call_c(table[NEW_INT], (left,))
