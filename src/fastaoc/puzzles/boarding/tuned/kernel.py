"""Boarding passes, five at a time.

One 64-byte load holds five passes. It is compared with two patterns:

    text    FBFBBFFRLR BFFFBBFRRR ...
    ones    BBBBBBBRRR BBBBBBBRRR ...    equal here: the digit is 1
    zeros   FFFFFFFLLL FFFFFFFLLL ...    equal to neither: the text is not clean

The first comparison already is the five ids, side by side in one word. The bytes are reversed
beforehand, since a pass starts with its highest digit.
"""

import numpy as np

from fastaoc.jit.arena import add_evidence, finish, open_arena, require_clean, take, wants_part2
from fastaoc.jit.bits import WORD, count_ones, divide, highest_one, lowest_one, ones_below
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, Text, text_at
from fastaoc.jit.vectors import (
    VECTOR_BYTES,
    as_bits,
    load,
    load_rest,
    repeated,
    reverse,
    store,
    where,
)
from fastaoc.puzzles.boarding.puzzle import SEATS
from fastaoc.runtime.protocol import NO_PART2

DIGITS = 10
PASSES_PER_LOAD = 5
CR = ord("\r")


def _patterns(line_end: bytes) -> Text:
    """Build the pattern of ones and then that of zeros, each reversed."""
    lines = (b"BBBBBBBRRR" + line_end, b"FFFFFFFLLL" + line_end)
    return np.frombuffer(b"".join((6 * line)[:VECTOR_BYTES][::-1] for line in lines), np.uint8)


LF_PATTERNS = _patterns(b"\n")
CRLF_PATTERNS = _patterns(b"\r\n")


@kernel
def take_seats(seats: Span, digits: int, stride: int, passes: int) -> None:
    for index in range(passes):
        seats[digits >> (WORD - DIGITS - index * stride) & (SEATS - 1)] = 1


@kernel
def board(text: Text, seats: Span, patterns: Text, stride: int) -> bool:
    """Mark the seat of every pass, and tell whether the text was clean."""
    ones, zeros = load(patterns, 0), load(patterns, VECTOR_BYTES)
    start, strays = 0, repeated(0, text)
    while start + VECTOR_BYTES <= len(text):
        letters = reverse(load(text, start))
        strays = strays | where(letters == ones, 0, letters ^ zeros)
        take_seats(seats, as_bits(letters == ones), stride, PASSES_PER_LOAD)
        start += PASSES_PER_LOAD * stride

    # Each round loads 64 bytes but advances by fewer, so from 1 to 63 bytes are left.
    rest = len(text) - start
    letters = reverse(load_rest(text, start))
    digits = as_bits(letters == ones)
    clean = (digits | as_bits(letters == zeros) | ones_below(WORD - rest)) & as_bits(strays == 0)
    passes = divide(rest + stride - DIGITS, stride)
    take_seats(seats, digits, stride, passes)
    return clean == -1 and rest in (passes * stride, (passes - 1) * stride + DIGITS)


@kernel
def highest_seat(seats: Span) -> int:
    for first in range(SEATS - VECTOR_BYTES, -1, -VECTOR_BYTES):
        taken = as_bits(load(seats, first) != 0)
        if taken:
            return first + highest_one(taken)
    return 0


@kernel
def free_seat(seats: Span) -> int:
    """Find the one free seat between two taken ones, or return NO_PART2.

    Neighbours come from shifted loads, which cross the edges of words.
    """
    gap, gaps = 0, 0
    for first in range(0, SEATS, VECTOR_BYTES):
        # A taken seat, then an empty one, then a taken one.
        before_gaps = as_bits(
            load(seats, first + 1) < (load(seats, first) & load(seats, first + 2))
        )
        gap = first + 1 + lowest_one(before_gaps) if before_gaps else gap
        gaps += count_ones(before_gaps)
    return gap if gaps == 1 else NO_PART2


@kernel
def solve(address: int, size: int, scratch: int) -> int:
    """Solve the list at that address, and return a status.

    The evidence is a byte for each seat, which is 1 if it is taken.
    """
    require_clean(size >= DIGITS)
    text, arena = text_at(address, size), open_arena(scratch)
    seats = take(arena, np.uint8, SEATS + VECTOR_BYTES)
    for first in range(0, len(seats), VECTOR_BYTES):
        store(seats, first, 0)
    # Two calls, so that each copy of the loop shifts by constants.
    if size > DIGITS and text[DIGITS] == CR:
        require_clean(board(text, seats, CRLF_PATTERNS, DIGITS + 2))
    else:
        require_clean(board(text, seats, LF_PATTERNS, DIGITS + 1))
    add_evidence(arena, seats)
    return finish(arena, highest_seat(seats), free_seat(seats) if wants_part2(arena) else NO_PART2)
