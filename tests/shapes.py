"""Grids that are awkward for one solver or another. Each has about `side` squared cells."""

import numpy as np

from fastaoc import generate
from fastaoc.engine.explanation import examine

THIN = 3


def as_text(tiles):
    return np.pad(tiles, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()


def as_tiles(text):
    return np.array([np.frombuffer(row, np.uint8) for row in text.split()])


def turned(text):
    """A quarter turn clockwise, with the guard and the devices turned too."""
    turning = bytes.maketrans(b"^>v</\\|-", b">v<^\\/-|")
    return as_text(np.rot90(as_tiles(text), -1)).translate(turning)


def scattered(height, width, tiles, share, seed=0):
    chance = np.random.default_rng(seed)
    drawn = chance.choice(np.frombuffer(tiles, np.uint8), (height, width))
    return np.where(chance.random((height, width)) < share, drawn, ord(".")).astype(np.uint8)


def empty(side):
    return np.full((side, side), ord("."), np.uint8)


def spiral(side):
    """She winds outward over half of the map, and a deflected guard is far from the edge."""
    tiles, row, column, down, across = empty(side), side // 2, side // 2, -1, 0
    tiles[row, column] = ord("^")
    for turn in range(2 * side):
        length = 2 * (turn // 2 + 1)
        row, column = row + length * down, column + length * across
        if not (0 <= row + down < side and 0 <= column + across < side):
            break
        tiles[row + down, column + across] = ord("#")
        down, across = across, -down
    return as_text(tiles)


def _beside_a_long_route(side, obstacles):
    text = generate("2024/6", size=side)
    off_route = examine(text, None)[1].marks.reshape(side, side) == 0
    return as_text(np.where(off_route & obstacles, ord("#"), as_tiles(text)).astype(np.uint8))


def dense_obstacles(side):
    return _beside_a_long_route(side, scattered(side, side, b"#", 0.6) == ord("#"))


def many_cycles(side):
    """Pinwheels of four obstacles, each of which holds a guard for ever."""
    pinwheel = b".#....\n....#.\n......\n#.....\n...#..\n......\n"
    return _beside_a_long_route(side, tiled(pinwheel, side) == ord("#"))


def random_obstacles(side):
    """The route is short, as it nearly always is by chance."""
    tiles = scattered(side, side, b"#", 0.3)
    tiles[side // 2, side // 2] = ord("^")
    return as_text(tiles)


def wide_map(side):
    tiles = scattered(THIN, side * side // THIN, b"#", 0.1)
    tiles[1], tiles[1, 0] = ord("."), ord(">")
    return as_text(tiles)


def tall_map(side):
    return turned(wide_map(side))


def all_splitters(side):
    return as_text(scattered(side, side, b"|-", 1))


def all_mirrors(side):
    return as_text(scattered(side, side, b"/\\", 1))


def few_splitters(side):
    tiles = scattered(side, side, b"/\\", 0.05)
    splitters = scattered(side, side, b"|-", 0.001, seed=1)
    return as_text(np.where(splitters == ord("."), tiles, splitters))


def chain_of_cycles(side):
    """Rings that each feed the next, in a snake that entries join at every depth."""
    ring = as_tiles(b"/...\\.\n......\n|...-.\n......\n\\.../.\n......\n")
    bands, rings = side // 6, (side - 2) // 6
    rightward = np.tile(ring, (1, rings))
    leftward = as_tiles(as_text(rightward[:, ::-1]).translate(bytes.maketrans(b"/\\", b"\\/")))
    tiles, end = empty(side), 6 * rings + 1
    for band in range(bands):
        tiles[6 * band : 6 * band + 6, 1:end] = leftward if band % 2 else rightward
        if band + 1 < bands:
            column, mirrors = (0, b"/\\") if band % 2 else (end, b"\\/")
            tiles[[6 * band + 2, 6 * band + 8], column] = list(mirrors)
    return as_text(tiles)


def two_floods(side):
    """Each of many splitters feeds two large regions that do not feed each other."""
    tiles, top, bottom = scattered(side, side, b"|-", 1), side // 3, 2 * side // 3
    tiles[top:bottom] = ord(".")
    tiles[[top, bottom]] = ord("-")
    tiles[[top, bottom], 0] = list(b"\\/")
    tiles[[top - 1, bottom + 1], 0] = ord("-")
    for row in range(top + 1, bottom):
        tiles[row, row] = ord("|")
    return as_text(tiles)


def tiled(rows, side):
    pattern = as_tiles(rows)
    return np.tile(pattern, [side // length + 1 for length in pattern.shape])[:side, :side]


def lattice(side):
    """Nearly every entry lights a large region that differs a little from its neighbour's."""
    return as_text(tiled(b"|/-|\n\\||.", side))


def weave(side):
    """One of the slowest that a search of seeded tiled patterns has found."""
    return as_text(tiled(b"|-\n--\n|-\n/-\n-\\", side))


def braid(side):
    """The beams go just too far for plain walks, so this comes closest to the direct engine."""
    return as_text(tiled(b"|-/|\\//\n.\\./\\|.", side))


def sparse_lattice(side):
    """The slowest tiled map: the route is short, and its detours are just too long to walk."""
    tiles = tiled(b"..\n..\n..\n..\n.#\n..", side).copy()
    tiles[side - 1, side // 4 * 2] = ord("^")
    return as_text(tiles)


def wide_grid(side):
    return as_text(scattered(THIN, side * side // THIN, b"/\\|-", 0.1))


def tall_grid(side):
    return turned(wide_grid(side))


def thin(rows, length):
    pattern = as_tiles(rows)
    return as_text(np.tile(pattern, (1, length // pattern.shape[1] + 1))[:, :length])


def long_chain(side):
    """Each of thousands of entries lights a little more than its neighbour."""
    return thin(b"/--|\n.---\n/---", side * side // 3)


HOSTILE = {
    "2023/16": (
        *(all_splitters, all_mirrors, few_splitters, chain_of_cycles, two_floods),
        *(lattice, weave, braid, long_chain, wide_grid, tall_grid),
    ),
    "2024/6": (
        *(spiral, dense_obstacles, many_cycles, random_obstacles, sparse_lattice),
        *(wide_map, tall_map),
    ),
}
