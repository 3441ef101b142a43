r"""Read a grid straight from its text, 64 bytes at a time, and check it on the way.

The text is not copied. A cell's *place* is its offset in the text, so the cell below is one
*stride* further on, whether lines end in LF or in CRLF:

    ..#.\n      width 4, stride 5
    #...\n      the marked places are 2 and 5

The text is clean if every line ends where it should, and there are width * height tiles.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, require_clean, take
from fastaoc.jit.bits import WORD, choose, count_ones, divide, lowest_one
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, Text, text_at
from fastaoc.jit.vectors import Vector, as_bits, load, load_rest
from fastaoc.puzzles.headings import DOWN, RIGHT

LF, CR, EMPTY = b"\n\r."
OFF_THE_GRID = 0  # this and the line ends have lower codes than any tile
SPARE = 16  # items after the list of places: enough for a burst, or a vector load


class Shape(NamedTuple):
    width: int
    height: int
    stride: int


class Scan(NamedTuple):
    text: Text  # without the last line end
    shape: Shape
    bitmap: Span  # one bit for each place, and for the place just after the text
    marked: int  # how many of those are set


@kernel
def is_inside(table: Text | Span, place: int) -> bool:
    """Return whether the place lies in the table.

    One comparison does, since a negative place is a huge unsigned one.
    """
    return bool(np.uint64(place) < np.uint64(len(table)))


@kernel
def tile_at(text: Text, place: int) -> int:
    return text[np.uint64(place)] if is_inside(text, place) else OFF_THE_GRID


@kernel
def step_of(stride: int, heading: int) -> int:
    """Return the distance in the text from one place to the next with that heading."""
    length = choose(heading & 1 == 1, 1, stride)  # right and left are odd
    return choose((heading == RIGHT) | (heading == DOWN), length, -length)


@kernel
def block_at(text: Text, start: int) -> Vector:
    return load(text, start) if start + WORD <= len(text) else load_rest(text, start)


@kernel
def trimmed_size(address: int, size: int) -> int:
    """Return the text's size without the last line end, and without empty lines after it."""
    text = text_at(address, size)
    while size > 0 and text[size - 1] in (LF, CR):
        size -= 1
    return size


@kernel
def first_line_feed(text: Text) -> int:
    for start in range(0, len(text), WORD):
        line_feeds = as_bits(block_at(text, start) == LF)
        if line_feeds:
            return start + lowest_one(line_feeds)
    return len(text)


@kernel
def has_every(text: Text, code: int, place: int, stride: int) -> bool:
    """Return whether that code is at the place, and at each one below it."""
    while place < len(text) and text[np.uint64(place)] == code:
        place += stride
    return place >= len(text)


@kernel
def measure(text: Text) -> Shape:
    """Work out the grid's shape from its first line, with which the others must agree."""
    line_feed = first_line_feed(text)
    crlf = 0 < line_feed < len(text) and text[line_feed - 1] == CR
    width, stride = line_feed - crlf, line_feed + 1
    ended = divide(len(text), stride)
    regular = width > 0 and len(text) == ended * stride + width
    require_clean(regular and has_every(text, LF, line_feed, stride))
    require_clean(not crlf or has_every(text, CR, width, stride))
    return Shape(width, ended + 1, stride)


@kernel
def mark_block(
    bitmap: Span, word: int, tiles: Vector, wanted: Callable[[Vector], Vector]
) -> tuple[int, int]:
    """Set the bit of each wanted tile. Returns how many there are, and how many empty ones."""
    bits = bitmap[word] = as_bits(wanted(tiles))
    return count_ones(bits), count_ones(as_bits(tiles == EMPTY))


@kernel
def mark(text: Text, bitmap: Span, wanted: Callable[[Vector], Vector]) -> tuple[int, int]:
    """Mark every block. The last, which may be empty, comes first to keep the loop plain."""
    last = len(bitmap) - 1
    marked, empty = mark_block(bitmap, last, load_rest(text, last * WORD), wanted)
    for word in range(last):
        more_marked, more_empty = mark_block(bitmap, word, load(text, word * WORD), wanted)
        marked, empty = marked + more_marked, empty + more_empty
    return marked, empty


@kernel
def scan(
    arena: Arena, address: int, size: int, wanted: Callable[[Vector], Vector], others: int
) -> Scan:
    """Mark the wanted tiles. Stops the kernel unless all but `others` tiles are empty or wanted."""
    text = text_at(address, trimmed_size(address, size))
    bitmap = take(arena, np.int64, len(text) // WORD + 1)
    marked, empty = mark(text, bitmap, wanted)
    # Measuring reads in strides, which is slow until `mark` has brought the text into the cache.
    shape = measure(text)
    require_clean(marked + empty + others == shape.width * shape.height)
    return Scan(text, shape, bitmap, marked)


@kernel
def list_places(arena: Arena, grid: Scan, burst: int) -> Span:
    """List the marked places in reading order, followed by a sentinel that lies past the last row.

    Places are written `burst` at a time, and the surplus is overwritten later. That is cheaper than
    a loop of unpredictable length, if few words have more bits than that.
    """
    bitmap, places, listed = grid.bitmap, take(arena, np.uint32, grid.marked + SPARE), 0
    for word in range(len(bitmap)):
        bits, end = bitmap[word], listed + count_ones(bitmap[word])
        while True:
            for index in range(burst):
                places[listed + index] = word * WORD + lowest_one(bits)
                bits &= bits - 1
            listed += burst
            if listed >= end:
                break
        listed = end
    places[listed] = grid.shape.height * grid.shape.stride
    return places
