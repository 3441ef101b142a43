r"""Count how many words have each of their 64 bits set, without looking at single bits.

The counts are binary numbers that lie across *planes*: plane n holds digit n of them all. Adding
two vectors of words to a plane is a full adder, and its carry goes on to the next plane:

    words     a b   c d   e f   g h
    plane 0    \/    \/    \/    \/
    plane 1     '--.--'     '--.--'
    plane 2        '-----.-----'
"""

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.bits import highest_one
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span
from fastaoc.jit.vectors import load, repeated, store, sum_of_lanes

WORDS = 8  # in a vector
PADDING = 2 * WORDS  # room that a table needs behind the words to be added


@kernel
def take_planes(arena: Arena, most_words: int) -> Span:
    """Each of a vector's words has counts of its own, and gets an eighth of the words."""
    return take(arena, np.int64, WORDS * (highest_one(most_words) + 1))


@kernel
def add_words(planes: Span, words: Span, count: int) -> None:
    """The carries overwrite the words."""
    for plane in range(0, len(planes), WORDS):
        store(words, count, 0)
        store(words, count + WORDS, 0)
        digits, carried = load(planes, plane), 0
        while 2 * carried < count:
            one, other = load(words, 2 * carried), load(words, 2 * carried + WORDS)
            odd = one ^ other
            store(words, carried, (one & other) | (odd & digits))
            digits, carried = digits ^ odd, carried + WORDS
        store(planes, plane, digits)
        count = carried


@kernel
def count_of(planes: Span, bit: int) -> int:
    counts = repeated(0, planes)
    for plane in range(len(planes) - WORDS, -1, -WORDS):
        counts = counts + counts + (load(planes, plane) >> bit & 1)
    return int(sum_of_lanes(counts))
