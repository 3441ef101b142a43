"""The inputs that `verify` tries on a solver of 2024/6."""

from collections.abc import Iterator
from itertools import pairwise

from fastaoc.puzzles.catalogue import PATROL
from fastaoc.puzzles.dice import Dice, as_text
from fastaoc.puzzles.patrol.generator import generate
from fastaoc.verification.puzzles import grids
from fastaoc.verification.puzzles.grids import any_shape, empty_lines, is_full_square
from fastaoc.verification.puzzles.patrol.simulation import STEPS, Rules, ahead
from fastaoc.verification.puzzles.variants import Endless

TINY, MIDDLING = grids.TINY, grids.MIDDLING
SIZES = UNFAIR_SIZES = grids.SIZES
smaller = grids.smaller

LEAST_TURNS = 2
TELLING: tuple[bytes, ...] = ()  # the other puzzles have inputs that tell two mistakes apart
# Together these inputs show each form of each mistake, in each part that it can show in.
AIMED = (
    b"..##.\n#...#\n..^.#\n.#...\n..#..\n",
    b".###.\n#...#\n..^.#\n##.#.\n..#..\n",
    b"#..#...\n.#....#\n...^#.#\n..#....\n#......\n.#.#...\n.....#.\n",
    b"..#.#..\n...#.#.\n......#\n.#.....\n#..^...\n###.#..\n...#...\n",
    b"....#..\n..#...#\n#.#....\n##..^..\n.#....#\n.#.#.#.\n.....#.\n",
    b"..#.#...\n.#..#...\n#.^...#.\n......#.\n.......#\n..#.....\n#....#..\n...#....\n",
)


def _margin(size: int) -> int:
    return max(2, size // 4)


def is_fair(text: bytes) -> bool:
    """Return whether the map is like every real input, apart from its size."""
    rows = text.split()
    if b"^" not in text or not is_full_square(rows, b".^"):
        return False
    rules = Rules(text)
    row, column, *_ = rules.start
    inside = range(_margin(len(rows)), len(rows) - _margin(len(rows)))
    beside = sum((row + down, column + across) in rules.obstacles for down, across in STEPS)
    if (
        row not in inside
        or column not in inside
        or beside > 1
        or ahead(rules.start) in rules.obstacles
    ):
        return False
    try:
        places = [guard[:2] for guard in rules.turns_of_route]
    except Endless:
        return False
    has_double_turn = any(one == two for one, two in pairwise(places))
    return len(places) >= LEAST_TURNS and not has_double_turn


def _with_long_route(dice: Dice, size: int) -> bytes:
    """Generate a map, and add an obstacle off the route to each row and column that has none."""
    text = generate(dice, size)
    tiles = bytearray(text.replace(b"\n", b""))
    route = {row * size + column for row, column, *_ in Rules(text).route}
    for line in empty_lines(tiles, size, b".^"):
        if free := [place for place in line if place not in route]:
            tiles[free[dice.roll(0, len(free) - 1)]] = ord("#")
    return as_text(tiles, size)


def _scattered(dice: Dice, size: int) -> bytes:
    """Make a map with obstacles anywhere.

    That gives more corners and cycles for an obstruction to lead into.
    """
    tiles = bytearray(dice.scatter(size * size, {b"#": dice.roll(0, 50)}, b"."))
    for row, column in enumerate(dice.shuffled(list(range(size)))):
        tiles[row * size + column] = ord("#")
    row, column = (dice.roll(_margin(size), size - 1 - _margin(size)) for _ in range(2))
    tiles[row * size + column] = ord("^")
    return as_text(tiles, size)


def draw_fair(dice: Dice, size: int) -> bytes:
    is_long = size >= MIDDLING or (size >= TINY and dice.roll(0, 1) == 0)
    while not is_fair(text := _with_long_route(dice, size) if is_long else _scattered(dice, size)):
        pass
    return text


draw_probe = draw_fair


def is_full_size(text: bytes) -> bool:
    return len(text) >= PATROL.text_size(PATROL.official_size)


def full_size(dice: Dice) -> Iterator[bytes]:
    while True:
        yield draw_fair(dice, PATROL.official_size)


def draw_any(dice: Dice, size: int) -> bytes:
    height, width = any_shape(dice, size)
    tiles = bytearray(dice.scatter(height * width, {b"#": dice.roll(15, 80)}, b"."))
    tiles[dice.roll(0, len(tiles) - 1)] = b"^>v<"[dice.roll(0, 3)]
    return as_text(tiles, width)
