"""Random numbers for the generators, the same on every platform and in every version of Python."""

from random import Random


class Dice:
    """A seeded source of random numbers.

    Python may change how `randint` or `shuffle` use the generator, so they are not called.
    """

    def __init__(self, seed: int) -> None:
        self._source = Random(str(seed))  # an int would lose its sign
        self.fraction = self._source.random  # draws a number from 0 up to 1

    def roll(self, low: int, high: int) -> int:
        """Draw a number from `low` to `high`, both included."""
        return low + int(self.fraction() * (high - low + 1))

    def shuffled(self, items: list[int]) -> list[int]:
        draw = self.fraction
        keys = [draw() for _ in items]
        return [items[index] for index in sorted(range(len(items)), key=keys.__getitem__)]

    def scatter(self, count: int, shares: dict[bytes, int], rest: bytes) -> bytes:
        """Draw `count` tiles, each with a chance of its share in 256. The others are `rest`."""
        table = b"".join(tile * share for tile, share in shares.items()).ljust(256, rest)
        return self._source.randbytes(count).translate(table)


def as_text(tiles: bytes | bytearray, width: int) -> bytes:
    return b"\n".join(
        [*[tiles[start : start + width] for start in range(0, len(tiles), width)], b""]
    )
