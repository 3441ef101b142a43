"""Boarding passes, five at a time.

One 64-byte load holds five passes. It is compared with two patterns:

    text    FBFBBFFRLR BFFFBBFRRR ...
    ones    BBBBBBBRRR BBBBBBBRRR ...    equal here: the digit is 1
    zeros   FFFFFFFLLL FFFFFFFLLL ...    equal to neither: the text is not clean

The first comparison already is the five ids, side by side in one word. Each is *mirrored*, since a
pass starts with its highest digit, and marks its item of a table as it is. The lowest digits of an
id then choose a row of that table, and the highest choose a lane:

    seats    0  512  256  768  128 ...       Shifting the rows into one vector, in the order of
            32  544  288  800  160 ...       their first seats, gives each lane a bitmap of
            16  528  272  784  144 ...       consecutive seats.

Marking takes most of the time. The items have 32 bits, since narrower stores are slower.
"""

import numpy as np

from fastaoc.jit.arena import (
    Arena,
    add_evidence,
    finish,
    open_arena,
    require_clean,
    take,
    wants_part2,
)
from fastaoc.jit.bits import WORD, count_ones, divide, highest_one, lowest_one, ones_below
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, Text, fill, text_at
from fastaoc.jit.vectors import (
    VECTOR_BYTES,
    Vector,
    as_bits,
    load,
    load_rest,
    repeated,
    store,
    where,
)
from fastaoc.puzzles.boarding.puzzle import SEATS
from fastaoc.puzzles.scan import CR, trimmed_size
from fastaoc.runtime.protocol import NO_PART2

DIGITS = 10
PASSES_PER_LOAD = 5
LANE_BITS = 32


def _patterns(line_end: bytes) -> Text:
    """Build the pattern of ones and then that of zeros."""
    lines = (b"BBBBBBBRRR" + line_end, b"FFFFFFFLLL" + line_end)
    return np.frombuffer(b"".join((6 * line)[:VECTOR_BYTES] for line in lines), np.uint8)


LF_PATTERNS = _patterns(b"\n")
CRLF_PATTERNS = _patterns(b"\r\n")
MIRRORED = np.array([int(f"{seat:0{DIGITS}b}"[::-1], 2) for seat in range(SEATS)], np.uint16)


@kernel
def mirrored(seat: int) -> int:
    return int(MIRRORED[np.uint64(seat)])


@kernel
def take_seats(marks: Span, digits: int, stride: int, passes: int) -> None:
    for index in range(passes):
        marks[digits >> index * stride & (SEATS - 1)] = 1


@kernel
def board_five(letters: Vector, marks: Span, patterns: Text, stride: int) -> Vector:
    """Mark the seats of one load, and return a vector that is zero if the load was clean."""
    is_one = letters == load(patterns, 0)
    take_seats(marks, as_bits(is_one), stride, PASSES_PER_LOAD)
    return where(is_one, 0, letters ^ load(patterns, VECTOR_BYTES))


@kernel
def board(text: Text, marks: Span, patterns: Text, stride: int) -> bool:
    """Mark the seat of every pass, and tell whether the text was clean."""
    start, step, strays = 0, PASSES_PER_LOAD * stride, repeated(0, text)
    # Making four loads before any of their stores saves an eighth of the time.
    while start + 3 * step + VECTOR_BYTES <= len(text):
        first, second = load(text, start), load(text, start + step)
        for letters in (first, second, load(text, start + 2 * step), load(text, start + 3 * step)):
            strays = strays | board_five(letters, marks, patterns, stride)
        start += 4 * step
    while start + VECTOR_BYTES <= len(text):
        strays = strays | board_five(load(text, start), marks, patterns, stride)
        start += step

    # A load takes 64 bytes but advances by fewer, so from 1 to 63 bytes are left.
    rest, letters = len(text) - start, load_rest(text, start)
    digits = as_bits(letters == load(patterns, 0))
    clean = digits | as_bits(letters == load(patterns, VECTOR_BYTES)) | ~ones_below(rest)
    passes = divide(rest + stride - DIGITS, stride)
    take_seats(marks, digits, stride, passes)
    return clean & as_bits(strays == 0) == -1 and rest == (passes - 1) * stride + DIGITS


@kernel
def in_order(arena: Arena, marks: Span) -> Span:
    """Turn the marks into a bitmap of the seats."""
    lower = upper = repeated(0, marks)
    for seat in range(LANE_BITS - 1, -1, -1):
        lower = lower + lower + load(marks, mirrored(seat))
        upper = upper + upper + load(marks, mirrored(seat + LANE_BITS))
    store(marks, 0, lower)
    store(marks, mirrored(LANE_BITS), upper)
    seats = take(arena, np.int64, SEATS // WORD)
    for word in range(len(seats)):
        first = word * WORD
        seats[word] = marks[mirrored(first)] | marks[mirrored(first + LANE_BITS)] << LANE_BITS
    return seats


@kernel
def highest_seat(seats: Span) -> int:
    word = len(seats) - 1
    while not seats[word]:
        word -= 1
    return word * WORD + highest_one(seats[word])


@kernel
def free_seat(seats: Span) -> int:
    """Find the one free seat between two taken ones, or return NO_PART2."""
    gap, gaps, last_two = 0, 0, 0
    for word in range(len(seats)):
        taken = seats[word]
        # A taken seat, after an empty one, after a taken one.
        after_gaps = taken & ~(taken << 1 | last_two >> 1) & (taken << 2 | last_two)
        if after_gaps:
            gap, gaps = word * WORD + lowest_one(after_gaps) - 1, gaps + count_ones(after_gaps)
        last_two = taken >> (WORD - 2) & 0b11
    return gap if gaps == 1 else NO_PART2


@kernel
def solve(address: int, size: int, scratch: int) -> int:
    """Solve the list at that address, and return a status.

    The evidence is a bit for each seat, which is 1 if it is taken.
    """
    text, arena = text_at(address, trimmed_size(address, size)), open_arena(scratch)
    require_clean(len(text) >= DIGITS)
    marks = take(arena, np.uint32, SEATS)
    fill(marks, 0)
    # Two calls, so that each copy of the loop shifts by constants.
    if len(text) > DIGITS and text[DIGITS] == CR:
        require_clean(board(text, marks, CRLF_PATTERNS, DIGITS + 2))
    else:
        require_clean(board(text, marks, LF_PATTERNS, DIGITS + 1))
    seats = in_order(arena, marks)
    add_evidence(arena, seats)
    return finish(arena, highest_seat(seats), free_seat(seats) if wants_part2(arena) else NO_PART2)
