"""The inputs that `verify` tries on a solver of 2023/16."""

from collections.abc import Iterator

from fastaoc.puzzles.beams.generator import SHARES, generate
from fastaoc.puzzles.catalogue import BEAMS
from fastaoc.puzzles.dice import Dice, as_text
from fastaoc.verification.puzzles import grids
from fastaoc.verification.puzzles.grids import any_shape, empty_lines, is_full_square

TINY, MIDDLING = grids.TINY, grids.MIDDLING
SIZES = UNFAIR_SIZES = grids.SIZES
smaller = grids.smaller

DEVICES = (b"/", b"\\", b"|", b"-")
# A beam that snakes through every tile, and has no cycle.
TELLING = (b"\n".join([b"\\/" * 7, *[b"." * 14] * 12, b"\\/" * 7, b""]),)
# Together these inputs show each form of each mistake, in each part that it can show in.
AIMED = (
    b"\\.\\\\.\n|..\\.\n../\\.\n-..|.\n|\\../\n",
    b"\\..-\\\n./.|.\n\\...|\n-....\n./\\\\/\n",
    b"\\..\\.\n..-..\n-....\n.\\...\n.|../\n",
    b"\\.|./\n...-.\n/\\.\\.\n....-\n|..||\n",
    b"\\....\n|.|..\n..../\n\\\\.\\/\n.|...\n",
    b"\\/...\n..\\..\n....|\n-|./-\n./...\n",
    b"\\.-\\..\n|-...-\n\\\\...-\n|.\\-\\.\n|.....\n..|...\n",
    b"\\.....\n-.//./\n../||.\n/./-/|\n.|../.\n....//\n",
)


def is_fair(text: bytes) -> bool:
    """Return whether the grid is like every real input, apart from its size."""
    return text.startswith(b"\\") and is_full_square(text.split(), b".")


def _scattered(dice: Dice, count: int) -> bytes:
    return dice.scatter(count, {device: dice.roll(4, 36) for device in DEVICES}, b".")


def draw_fair(dice: Dice, size: int) -> bytes:
    """Make a fair grid. It is as sparse as a real one, or if it is small perhaps more crowded."""
    if size >= MIDDLING or dice.roll(0, 2) == 0:
        tiles = bytearray(generate(dice, size).replace(b"\n", b""))
    else:
        tiles = bytearray(b"\\" + _scattered(dice, size * size - 1))
    return _filled_up(dice, tiles, size)


def draw_probe(dice: Dice, size: int) -> bytes:
    """Make a grid whose answers can lie well apart, since part 1's beam need not get far."""
    return _filled_up(dice, bytearray(b"\\" + dice.scatter(size * size - 1, SHARES, b".")), size)


def _filled_up(dice: Dice, tiles: bytearray, size: int) -> bytes:
    for line in empty_lines(tiles, size, b"."):
        tiles[line[dice.roll(0, size - 1)]] = ord(DEVICES[dice.roll(0, 3)])
    return as_text(tiles, size)


def is_full_size(text: bytes) -> bool:
    return len(text) >= BEAMS.text_size(BEAMS.official_size)


def full_size(dice: Dice) -> Iterator[bytes]:
    while True:
        yield draw_fair(dice, BEAMS.official_size)


def draw_any(dice: Dice, size: int) -> bytes:
    height, width = any_shape(dice, size)
    return as_text(_scattered(dice, height * width), width)
