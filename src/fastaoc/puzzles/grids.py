"""What the two grid puzzles' `cases` share: making a grid smaller, or of the official size."""

from collections.abc import Iterator
from itertools import product

from fastaoc.puzzles.dice import Dice

SIZES = (4, 5, 6, 7, 8, 10, 12, 16, 24, 40, 64)
# Padding moves two edges away, and so hides real faults. The size is blamed only if a solver fails
# on at least this share of the small grids.
LEAST_FAILING = 0.8


def shape_of(dice: Dice, size: int, strict: bool) -> tuple[int, int]:
    return (dice.roll(1, size), dice.roll(1, size)) if strict else (size, size)


def is_square(text: bytes) -> bool:
    return len(text.split()) == len(text.split()[0])


def padded(text: bytes, size: int) -> bytes:
    rows = text.split()
    return b"".join(row.ljust(size, b".") + b"\n" for row in rows + [b""] * (size - len(rows)))


def smaller(text: bytes) -> Iterator[bytes]:
    """The boldest steps come first. Some make no valid input, which is for the caller to see."""
    rows, gone = text.split(), len(text.split()) // 2
    height, width = len(rows), len(rows[0])
    while gone:
        for top, left in product((0, height - gone), (0, width - gone)):
            yield _without(rows, range(top, top + gone), range(left, left + gone))
        gone //= 2
    yield from _emptier(text)
    for row, column in product(range(-1, height), range(-1, width)):
        yield _without(rows, range(row, row + 1), range(column, column + 1))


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
