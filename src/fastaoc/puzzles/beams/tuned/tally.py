r"""Count how many words have each of their bits set, without looking at single bits.

The counts are binary numbers that lie across *planes*: plane n holds digit n of them all. Adding
two vectors of words to a plane is a full adder, and its carry goes on to the next plane:

    words     a b   c d   e f   g h
    plane 0    \/    \/    \/    \/
    plane 1     '--.--'     '--.--'
    plane 2        '-----.-----'
"""

from typing import Any

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.bits import count_ones, highest_one
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span
from fastaoc.jit.vectors import as_bits, lanes_of, load, store

PADDING = 64  # spare words that a table needs after those to be added: two vectors


@kernel
def take_planes(arena: Arena, word: Any, most_words: int) -> Span:
    """Take one vector for each binary digit of the counts.

    A vector has at least 8 elements that count separately, so each counts about an eighth of the
    words at most.
    """
    digits = highest_one(most_words // 8 + 1) + 2
    return take(arena, word, digits * lanes_of(take(arena, word, 0)))


@kernel
def add_words(planes: Span, words: Span, count: int) -> None:
    """Add the first `count` words to the planes. The words are overwritten with the carries."""
    step = lanes_of(words)
    for plane in range(0, len(planes), step):
        store(words, count, 0)
        store(words, count + step, 0)
        digits, carried = load(planes, plane), 0
        while 2 * carried < count:
            one, other = load(words, 2 * carried), load(words, 2 * carried + step)
            odd = one ^ other
            store(words, carried, (one & other) | (odd & digits))
            digits, carried = digits ^ odd, carried + step
        store(planes, plane, digits)
        count = carried


@kernel
def count_of(planes: Span, bit: int) -> int:
    count, step = 0, lanes_of(planes)
    for plane in range(len(planes) - step, -1, -step):
        count = 2 * count + count_ones(as_bits(load(planes, plane) & 1 << bit != 0))
    return count
