"""What the two grid puzzles' `cases` share: their sizes, their shape, and making them smaller."""

from collections.abc import Iterator
from itertools import product

from fastaoc.puzzles.dice import Dice

TINY, MIDDLING = 8, 30
SIZES = (5, 6, 7, 8, 9, 10, 12, 14, 17, 20, 24, 30, 40)


def any_shape(dice: Dice, size: int) -> tuple[int, int]:
    return dice.roll(1, size), dice.roll(1, size)


def is_full_square(rows: list[bytes], empty: bytes) -> bool:
    """Return whether the grid is square, and no row or column has only `empty` tiles."""
    lines = [*rows, *map(bytes, zip(*rows, strict=True))]
    return len(rows) == len(rows[0]) and all(line.strip(empty) for line in lines)


def empty_lines(tiles: bytearray, size: int, empty: bytes) -> Iterator[range]:
    """Yield the places in `tiles` of each row and column that is empty when its turn comes."""
    for index in range(size):
        for line in (range(index * size, (index + 1) * size), range(index, size * size, size)):
            if not tiles[line.start : line.stop : line.step].strip(empty):
                yield line


def smaller(text: bytes) -> Iterator[bytes]:
    """Yield smaller versions of a grid, the boldest steps first.

    Some are no valid input, which the caller must check.
    """
    rows, gone = text.split(), len(text.split()) // 2
    height, width = len(rows), len(rows[0])
    while gone:
        for top, left in product((0, height - gone), (0, width - gone)):
            yield _without(rows, range(top, top + gone), range(left, left + gone))
        gone //= 2
    for row, column in product(range(-1, height), range(-1, width)) if height <= MIDDLING else ():
        yield _without(rows, range(row, row + 1), range(column, column + 1))
    yield from _emptier(text)


def _without(rows: list[bytes], gone_rows: range, gone: range) -> bytes:
    kept = (row for index, row in enumerate(rows) if index not in gone_rows)
    return b"".join(row[: max(gone.start, 0)] + row[gone.stop :] + b"\n" for row in kept)


def _emptier(text: bytes) -> Iterator[bytes]:
    places = [place for place, tile in enumerate(text) if tile in b"#/\\|-"]
    count = len(places)
    while count:
        for first in range(0, len(places), count):
            emptier = bytearray(text)
            for place in places[first : first + count]:
                emptier[place] = ord(".")
            yield bytes(emptier)
        count //= 2
