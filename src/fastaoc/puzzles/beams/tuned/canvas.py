"""A canvas of one bit for each tile, which counts lit tiles and can undo its latest strokes.

Each word covers 8 x 8 tiles, so that a straight along either axis lights up to eight at a time.
A tile's *spot* is the number of its bit.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.bits import WORD, choose, count_ones
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, span_after
from fastaoc.puzzles.scan import Shape

SIDE = 8
TOP_ROW = 0xFF
LEFT_COLUMN = 0x0101010101010101
STROKES_AT_ONCE = 3  # enough for most straights, so that the loop over them is predictable


class Canvas(NamedTuple):
    words_across: int
    dark: Span
    stroke_words: Span  # for each stroke that lit something: its word, and the bits that it lit
    stroke_bits: Span


class Coat(NamedTuple):
    """How much is on the canvas."""

    strokes: int
    lit: int


@kernel
def words_for(tiles: int) -> int:
    return (tiles + SIDE - 1) // SIDE


@kernel
def spot(shape: Shape, row: int, column: int) -> int:
    word = row // SIDE * words_for(shape.width) + column // SIDE
    return WORD * word + row % SIDE * SIDE + column % SIDE


@kernel
def canvas_after(previous: Span, shape: Shape, devices: int) -> Canvas:
    across, down = words_for(shape.width), words_for(shape.height)
    # Devices cut the lines of each word into stretches, and each is lit by one stroke at most.
    strokes = across * shape.height + down * shape.width + 2 * devices + 1
    dark = span_after(previous, np.int64, across * down)
    stroke_words = span_after(dark, np.uint32, strokes)
    return Canvas(across, dark, stroke_words, span_after(stroke_words, np.int64, strokes))


@kernel
def stroke(canvas: Canvas, coat: Coat, word: int, bits: int) -> Coat:
    fresh = bits & canvas.dark[word]
    canvas.dark[word] ^= fresh
    canvas.stroke_words[coat.strokes], canvas.stroke_bits[coat.strokes] = word, fresh
    return Coat(coat.strokes + (fresh != 0), coat.lit + count_ones(fresh))


@kernel
def paint_straight(canvas: Canvas, coat: Coat, first: int, last: int, level: bool) -> Coat:
    """Light the spots from `first` to `last`, which is no lower, along a row or a column."""
    line = choose(level, TOP_ROW << (first & (WORD - SIDE)), LEFT_COLUMN << (first % SIDE))
    step, word, last_word = choose(level, 1, canvas.words_across), first // WORD, last // WORD
    bits, up_to_last = line & (-1 << (first % WORD)), (2 << (last % WORD)) - 1
    while True:
        for _ in range(STROKES_AT_ONCE):
            ended = word == last_word
            coat = stroke(canvas, coat, word, choose(ended, bits & up_to_last, bits))
            word, bits = choose(ended, word, word + step), choose(ended, 0, line)
        if bits == 0:
            return coat


@kernel
def wipe(canvas: Canvas, coat: Coat, kept: int) -> Coat:
    """Undo all but the first `kept` strokes."""
    lit = coat.lit
    for index in range(kept, coat.strokes):
        canvas.dark[canvas.stroke_words[index]] |= canvas.stroke_bits[index]
        lit -= count_ones(canvas.stroke_bits[index])
    return Coat(kept, lit)
