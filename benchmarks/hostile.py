"""Search seeded tiled patterns for grids on which the beams are slow: `make hostile`.

Square grids are ranked by their time for a cell. Thin ones, of two to five rows, are solved at two
lengths, and count as quadratic if the time for a cell more than doubles at four times the length.
"""

import argparse
import timeit
from random import Random

from fastaoc import solve
from shapes import as_text, thin, tiled, turned

SIDE, SHORT, LONG = 400, 10_000, 40_000
ALPHABETS = ("/\\|-", "./\\|-", "../\\|-")
WORST_SHOWN = 5


def patterns(seed, count):
    chance = Random(seed)
    for _ in range(count):
        height, width, tiles = chance.randint(2, 5), chance.randint(2, 8), chance.choice(ALPHABETS)
        yield "\n".join("".join(chance.choices(tiles, k=width)) for _ in range(height)).encode()


def nanoseconds_a_cell(text):
    seconds = min(timeit.repeat(lambda: solve(text, "2023/16", threads=1), number=1, repeat=3))
    return 1e9 * seconds / len(text)


def search_thin(seed, count):
    """Time thin patterns, every other one upright, for their growth and their cost a cell."""
    for number, pattern in enumerate(patterns(seed, count)):
        texts = [thin(pattern, length) for length in (SHORT, LONG)]
        short, long = map(nanoseconds_a_cell, map(turned, texts) if number % 2 else texts)
        yield long / short, long, pattern


def count_quadratic(found):
    return sum(growth > 2 for growth, _, _ in found)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=500)
    arguments = parser.parse_args()
    drawn = patterns(arguments.seed, arguments.count)
    squares = [(nanoseconds_a_cell(as_text(tiled(each, SIDE))), each) for each in drawn]
    for cost, pattern in sorted(squares, reverse=True)[:WORST_SHOWN]:
        print(f"square {cost:8.0f} ns a cell  {pattern}")
    found = list(search_thin(arguments.seed, arguments.count))
    for growth, cost, pattern in sorted(found, reverse=True)[:WORST_SHOWN]:
        print(f"thin   {cost:8.0f} ns a cell, {growth:.1f} times that of a shorter one  {pattern}")
    print(f"{count_quadratic(found)} of {len(found)} thin patterns are quadratic")


if __name__ == "__main__":
    main()
