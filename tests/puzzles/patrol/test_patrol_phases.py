"""Each phase of the tuned patrol solver against a naive twin."""

from collections import Counter
from functools import cache
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from fastaoc import generate, solve
from fastaoc.jit.arena import open_arena
from fastaoc.puzzles.patrol import baseline
from fastaoc.puzzles.patrol.puzzle import FENCE, SLAB
from fastaoc.puzzles.patrol.tuned import bands, bumps, detours, forest, laps, outlooks, route
from fastaoc.puzzles.patrol.tuned.kernel import is_obstacle
from fastaoc.puzzles.patrol.tuned.laps import ON_CYCLE, ONE
from fastaoc.puzzles.scan import scan
from probes import cached_probe, copied, run_probe
from shapes import HOSTILE, turned

STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
MAPS = [
    *(generate("2024/6", seed=size, size=size) for size in (1, 7, 16, 17, 33)),
    *(shape(18) for shape in HOSTILE["2024/6"]),
    turned(generate("2024/6", size=20)),
]
TABLES = (
    "places walls marks visited log onward lap weight order feeders number stand_in looks counts"
)

pytestmark = [
    pytest.mark.parametrize("text", MAPS, ids=range(len(MAPS))),
    pytest.mark.xdist_group("kernels"),
]


@cached_probe
def probe(address, size, scratch):
    arena = open_arena(scratch)
    lab = scan(arena, address, size, is_obstacle, 1)
    walked = route.start_route(arena, lab)
    route.walk(lab, walked, 3)  # a pause must change nothing
    route.walk(lab, walked, 4 * size)
    slabs = copied(walked.walls), copied(walked.marks), copied(walked.visited)
    obstacles = bumps.locate(arena, lab)
    onward = bumps.link_bumps(arena, obstacles, 3)
    up = laps.take_laps(arena, obstacles)
    trees = forest.take_forest(arena, onward, up)
    laps.link_laps(onward, up, trees.number)
    first_cut = laps.cut_cycles(up, laps.weigh(up))
    forest.line_up(trees)
    forest.number_bumps(trees, up, first_cut)

    (width, height, _), lane = lab.shape, np.uint32
    seen = np.zeros((height, 4, 2, width), np.int64)
    looks = outlooks.look_from_top(arena, obstacles, trees, lane)
    for row in range(-1, height):
        looks = outlooks.move_down(obstacles, trees, row, looks)
        for heading, outlook in enumerate((looks.up, looks.right, looks.down, looks.left)):
            for column in range(width):
                seen[row, heading, 0, column] = outlook.ahead[column + 1]
                seen[row, heading, 1, column] = outlook.feeders[column + 1]

    in_bands = bands.count_traps(arena, walked, obstacles, trees, 3)
    log, on_foot = copied(walked.log), -1
    if walked.log[route.FATE] == route.LEAVES:
        walked.log[route.CELLS] = 1  # which gives each detour the whole budget
        on_foot = detours.count_traps_on_foot(arena, lab, walked)
    counts = np.array([first_cut, in_bands, on_foot, forest.start_of_doom(trees)])
    return (
        *(copied(obstacles.places)[: obstacles.total], *slabs, log, copied(onward)),
        *(copied(up.next_up), copied(up.weight), copied(up.order)[:-1], copied(trees.feeders)),
        *(copied(trees.number), copied(trees.stand_in), seen, counts),
    )


@cache
def phases(text):
    found = SimpleNamespace(**dict(zip(TABLES.split(), run_probe(probe, text), strict=True)))
    found.rows, found.stride = text.decode().split(), text.index(b"\n") + 1
    found.count, found.cuts = len(found.onward) // 4, found.order[found.counts[0] :]
    return found


def straight(found, cell, heading):
    """The cells that she enters, and the bump at which that ends."""
    (row, column), (down, across), cells = cell, STEPS[heading], []
    while (
        0
        <= (row := row + down)
        < len(found.rows)
        > -1
        < (column := column + across)
        < found.stride - 1
    ):
        if found.rows[row][column] == "#":
            return cells, heading * found.count + found.places.index(row * found.stride + column)
        cells.append((row, column))
    line = cell[0] if heading % 2 else cell[1]
    return cells, heading * found.count + len(found.places) + 1 + line


def is_post(found, bump):
    return bump % found.count >= len(found.places)


def way_from(found, bump):
    """The bump and its ancestors, up to a post or the bump where its cycle is cut."""
    way = [bump]
    while way[-1] not in found.cuts and not is_post(found, way[-1]):
        way.append(found.onward[way[-1]])
    return way


def descendants(found):
    """How many each bump has. A cut bump's stand-in is one too."""
    starts = [onward for bump, onward in enumerate(found.onward) if not is_post(found, bump)]
    return Counter(ancestor for start in starts for ancestor in way_from(found, start))


def real_bumps(found):
    """Each with the cell where she stands, and her heading after the turn."""
    for heading, (down, across) in enumerate(STEPS):
        for index, place in enumerate(found.places):
            row, column = divmod(place, found.stride)
            yield heading * found.count + index, (row - down, column - across), (heading + 1) % 4


def cells_in(found, slabs, rows):
    """The cells whose bits are set, in so many rows."""
    cells = product(range(rows), range(found.stride))
    return {(r, c) for r, c in cells if slabs[FENCE + r // SLAB * found.stride + c] >> r % SLAB & 1}


def test_walls(text):
    found = phases(text)
    rows = [f"{row}#" for row in found.rows] + ["#" * found.stride]
    walls = {(r, c) for r, row in enumerate(rows) for c, tile in enumerate(row) if tile == "#"}
    assert cells_in(found, found.walls, len(rows)) == walls


def test_scan(text):
    assert phases(text).places == [place for place, tile in enumerate(text) if tile == ord("#")]


def test_route(text):
    found, lab = phases(text), [list(row) for row in text.decode().split()]
    guard = baseline.find_guard(lab)
    visits, expected = baseline.first_visits(lab, guard), Counter()
    cell, heading = guard[:2], STEPS.index(guard[2:])
    while not expected[cell] & 1 << heading:
        cells = [cell, *straight(found, cell, heading)[0]]
        for each in cells:
            expected[each] |= 1 << heading
        if is_post(found, straight(found, cell, heading)[1]):
            break
        cell, heading = cells[-1], (heading + 1) % 4
    assert expected.keys() == visits.keys() == cells_in(found, found.visited, len(lab))
    for heading in range(4):
        marked = cells_in(found, found.marks[heading * len(found.walls) :], len(lab))
        assert marked == {cell for cell, headings in expected.items() if headings >> heading & 1}
    assert found.log[route.CELLS :] == [
        len(visits),
        route.LOOPS if baseline.loops(lab, guard) else route.LEAVES,
    ]


def test_links(text):
    found = phases(text)
    for bump, cell, heading in real_bumps(found):
        assert found.onward[bump] == straight(found, cell, heading)[1]
    assert all(
        found.onward[post] == 2 * found.count - 1 for post in range(len(found.places), found.count)
    )


def test_laps_and_cuts(text):
    found, on = phases(text), phases(text).onward
    assert found.lap == [on[on[on[on[up]]]] for up in range(len(found.places))]
    assert sorted(found.order) == list(range(len(found.places)))
    assert all(cut in way_from(found, on[cut]) for cut in found.cuts)
    position = {up: index for index, up in enumerate(found.order)}
    for up in found.order[: found.counts[0]]:
        assert is_post(found, found.lap[up]) or position[up] < position[found.lap[up]]


def test_weights(text):
    found = phases(text)
    below = descendants(found)
    on_cycle = {b for cut in found.cuts for b in way_from(found, found.onward[cut])}
    assert found.feeders == [
        ONE * below[b] + ON_CYCLE * (b in on_cycle) for b in range(len(found.onward))
    ]
    for up, weight in enumerate(found.weight[: len(found.places)]):
        assert weight == ONE + (ON_CYCLE if up in found.cuts else found.feeders[up])


def test_numbers(text):
    found = phases(text)
    number, feeders = found.number, found.feeders
    every = [bump for bump in range(len(number)) if (bump + 1) % found.count]  # but the way out
    assert len({number[bump] for bump in every}) == len(every)
    for bump in every:
        holding = {b for b in every if number[b] <= number[bump] <= number[b] + feeders[b]}
        way = way_from(found, bump)
        assert holding == set(way)
        assert (number[bump] >= found.counts[3]) == (way[-1] in found.cuts)
        if way[-1] in found.cuts:
            parent, stand_in = found.onward[way[-1]], found.stand_in[number[bump] // ONE]
            assert stand_in not in number
            assert number[parent] < stand_in <= number[parent] + feeders[parent]


def test_outlooks(text):
    found, feeding = phases(text), Counter()
    below = descendants(found)
    for bump, cell, heading in real_bumps(found):
        weight = 1 if bump in found.cuts else 1 + below[bump]
        own = [cell] * (heading in (1, 2))  # harmless: she has entered that cell before
        feeding.update({(at, heading): weight for at in own + straight(found, cell, heading)[0]})
    for row, tiles in enumerate(found.rows):
        for column in (column for column, tile in enumerate(tiles) if tile != "#"):
            for heading, (ahead, feeders) in enumerate(found.looks[row]):
                assert ahead[column] == found.number[straight(found, (row, column), heading)[1]]
                assert feeders[column] // ONE == feeding[(row, column), heading]


def test_traps_in_bands(text):
    assert solve(text, engine="python").part2 in (None, phases(text).counts[1])


def test_detours(text):
    assert solve(text, engine="python").part2 in (None, phases(text).counts[2])
