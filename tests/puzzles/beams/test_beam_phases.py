"""Each phase of the tuned beam solver against a naive twin.

A *gap* lies between two cells: (row, column, 0) to the right of that cell, (row, column, 1) below.
"""

from functools import cache
from types import SimpleNamespace

import numba
import numpy as np
import pytest

from fastaoc import generate
from fastaoc.jit.arena import open_arena, take
from fastaoc.jit.spans import span_at, subspan
from fastaoc.puzzles.beams import baseline
from fastaoc.puzzles.beams.tuned import (
    bounds,
    footprints,
    graph,
    lanes,
    pieces,
    search,
    strands,
    tally,
)
from fastaoc.puzzles.beams.tuned.kernel import is_device
from fastaoc.puzzles.scan import scan
from probes import copied, partition, reachable, run_probe
from shapes import HOSTILE, as_text, scattered

GRIDS = [
    *(generate("2023/16", seed=size, size=size) for size in (1, 17, 24)),
    *(as_text(scattered(9, 13, b"/\\|-", share, 3)) for share in (0.3, 0.7)),
    *(shape(12) for shape in HOSTILE["2023/16"][:-2]),
]
TABLES = """devices entries of_piece targets lengths of_strand links weights whole beyond lanes
counts foot"""
each_grid = pytest.mark.parametrize("text", GRIDS, ids=range(len(GRIDS)))
pytestmark = pytest.mark.xdist_group("beams")


@numba.njit
def probe(address, size, scratch):
    arena = open_arena(scratch)
    grid = scan(arena, address, size, is_device, 0)
    layout = pieces.take_layout(arena, grid.shape, grid.marked)
    cut = pieces.cut_pieces(arena, grid, layout)
    joined = strands.join_strands(arena, cut, strands.take_strands(arena, len(cut.origins)))
    found = graph.condense(arena, joined, layout.entries)
    linked = graph.link_components(arena, joined, found)
    reach = bounds.measure_reach(arena, linked)

    count = len(layout.entries)
    sources, entries, foot = (
        take(arena, np.uint32, count),
        take(arena, np.uint32, count),
        take(arena, np.uint32, count),
    )
    for entry in range(count):
        sources[entry], entries[entry] = linked.of_piece[layout.entries[entry]], entry
    words = lanes.take_lanes(arena, layout, linked, np.int64)
    lanes.light(linked, words, sources, subspan(entries, 0, min(count, 64)))
    lanes.shade(layout, linked, words)
    counts = np.array([tally.count_of(words.planes, lane) for lane in range(min(count, 64))])
    footprints.count_on_foot(
        grid, footprints.take_footprints(arena, grid, size), entries, foot, 1 << 30
    )
    return (
        *(
            copied(layout.devices),
            copied(layout.entries),
            copied(joined.of_piece),
            copied(joined.targets),
        ),
        *(
            copied(joined.lengths),
            copied(found.of_strand),
            copied(linked.links),
            copied(linked.lengths),
        ),
        *(
            copied(reach.whole),
            copied(reach.beyond),
            copied(words.of_component),
            counts,
            copied(foot),
        ),
    )


@cache
def phases(text):
    found = SimpleNamespace(**dict(zip(TABLES.split(), run_probe(probe, text), strict=True)))
    rows = found.rows = text.decode().split()
    found.tiles = {(r, c): tile for r, row in enumerate(rows) for c, tile in enumerate(row)}
    found.edge = baseline.edge_entries(len(rows), len(rows[0]))
    found.lit = [len(baseline.lit_tiles(rows, entry)) for entry in found.edge]
    gaps = [(r - (d == 1), c - (a == 1), abs(d)) for r, c, d, a in found.edge]
    found.piece_in = dict(zip(gaps, found.entries, strict=True))
    for index, cell in enumerate(cell for cell, tile in found.tiles.items() if tile != "."):
        column, found.piece_in[*cell, 0], found.piece_in[*cell, 1] = found.devices[3 * index :][:3]
        assert column == cell[1]
    found.starts = [found.of_piece[piece] for piece in found.entries]
    found.lights = [
        reachable(s, lambda s: found.targets[2 * s :][:2]) for s in range(len(found.lengths))
    ]
    return found


def passages(found, *, corners):
    """The pairs of gaps between which a beam goes through a tile, without splitting."""
    for (row, column), tile in found.tiles.items():
        left, right, top, bottom = (
            (row, column - 1, 0),
            (row, column, 0),
            (row - 1, column, 1),
            (row, column, 1),
        )
        pairs = {".": [(left, right), (top, bottom)], "-": [(left, right)], "|": [(top, bottom)]}
        pairs |= {
            "\\": [(left, bottom), (top, right)],
            "/": [(right, bottom), (left, top)][: 1 + corners],
        }
        yield from pairs[tile]


def joined_gaps(found, *, corners):
    pairs = list(passages(found, corners=corners))
    beside = cache(lambda gap: [other for pair in pairs if gap in pair for other in pair])
    return {gap: frozenset(reachable(gap, beside)) for gap in found.piece_in}


@each_grid
def test_pieces(text):
    found = phases(text)
    assert partition(found.piece_in) == partition(joined_gaps(found, corners=False))


@each_grid
def test_strands(text):
    found = phases(text)
    strand_in = {gap: found.of_piece[piece] for gap, piece in found.piece_in.items()}
    naive, pairs = joined_gaps(found, corners=True), list(passages(found, corners=True))
    assert partition(strand_in) == partition(naive)
    for gap, strand in strand_in.items():
        surplus = found.lengths[strand] - sum(one in naive[gap] for one, _ in pairs)
        assert surplus in (0, strand in found.targets[2 * strand :][:2])
        lit = {
            strand_in[*cell, 1 - axis]
            for row, column, axis in naive[gap]
            for cell in ((row, column), (row + axis, column + 1 - axis))
            if found.tiles.get(cell) == "|-"[axis]
        }
        assert set(found.targets[2 * strand :][:2]) - {0, strand} == lit - {strand}


@each_grid
def test_components(text):
    found = phases(text)
    used = set().union(*(found.lights[start] for start in found.starts)) - {0}
    naive = {s: frozenset(t for t in found.lights[s] if s in found.lights[t]) for s in used}
    assert partition({strand: found.of_strand[strand] for strand in used}) == partition(naive)
    assert all(found.of_strand[t] <= found.of_strand[s] for s in used for t in found.lights[s])


@each_grid
def test_graph(text):
    found, of = phases(text), phases(text).of_strand
    naive = [[of[s], *(of[t] for t in found.targets[2 * s :][:2])] for s in range(len(of)) if of[s]]
    links = np.reshape(found.links, (-1, 3)).tolist()
    assert (sorted(links), [link[0] for link in links]) == (
        sorted(naive),
        sorted(n[0] for n in naive),
    )
    for component, length in list(enumerate(found.weights))[1:]:
        assert length == sum(found.lengths[s] for s in range(len(of)) if of[s] == component)


@each_grid
def test_bounds(text):
    found = phases(text)
    core = max(
        range(len(found.weights)), key=lambda component: (found.weights[component], component)
    )
    lit_by_core = found.lights[found.of_strand.index(core)]
    for start, lit in zip(found.starts, found.lit, strict=True):
        whole, beyond = (
            sum(found.lengths[s] for s in found.lights[start] - less)
            for less in (set(), lit_by_core)
        )
        assert found.whole[found.of_strand[start]] >= whole >= lit
        assert found.whole[found.of_strand[start]] >= found.beyond[found.of_strand[start]] >= beyond
    assert found.beyond[core] == 0


@each_grid
def test_spread(text):
    found = phases(text)
    for lane, start in enumerate(found.starts[:64]):
        reached = {component for component, word in enumerate(found.lanes) if word >> lane & 1}
        assert reached == {found.of_strand[strand] for strand in found.lights[start]} - {0}


@each_grid
def test_shade(text):
    assert phases(text).counts == phases(text).lit[:64]


@each_grid
def test_on_foot(text):
    assert phases(text).foot == phases(text).lit


@numba.njit
def tally_probe(address, size, scratch):
    arena, given = open_arena(scratch), span_at(address, np.uint32, size // 4)
    words = take(arena, np.uint32, len(given) + tally.PADDING)
    planes = tally.take_planes(arena, np.uint32, len(given))
    for index in range(len(planes)):
        planes[index] = 0
    for index in range(len(given)):
        words[index] = given[index]
    tally.add_words(planes, words, len(given))
    picked = search.pick(given, 40, take(arena, np.uint32, 5)) if len(given) == 48 else planes
    return np.array([tally.count_of(planes, bit) for bit in range(32)]), copied(picked)


@pytest.mark.parametrize("count", [1, 15, 16, 17, 33, 2047, 4096])
def test_tally(count):
    words = np.random.default_rng(count).integers(2**32, size=count, dtype=np.uint32) | 1
    counts, _ = run_probe(tally_probe, words.tobytes())
    assert counts == [int((words >> bit & 1).sum()) for bit in range(32)]


@pytest.mark.parametrize("highest", [40, 42, 44, 50, 10_000])
def test_pick(highest):
    bounds = np.random.default_rng(highest).integers(highest, size=48, dtype=np.uint32)
    _, picked = run_probe(tally_probe, bounds.tobytes())
    assert len(set(picked)) == len(picked)
    assert sorted(bounds[picked]) == sorted(bound for bound in bounds if bound > 40)[-5:]
