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
from fastaoc.jit.spans import fill, span_at, subspan
from fastaoc.puzzles.beams import baseline
from fastaoc.puzzles.beams.tuned import (
    backtrack,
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
from probes import cached_probe, copied, partition, reachable, run_probe
from shapes import HOSTILE, as_text, scattered

GRIDS = [
    *(generate("2023/16", seed=size, size=size) for size in (1, 17, 24)),
    *(as_text(scattered(9, 13, b"/\\|-", share, 3)) for share in (0.3, 0.7)),
    *(shape(12) for shape in HOSTILE["2023/16"][:-2]),
]
TABLES = """onward entries strand targets lengths of_piece links weights whole beyond lanes counts
foot backtracked in_the_running"""
each_grid = pytest.mark.parametrize("text", GRIDS, ids=range(len(GRIDS)))
pytestmark = pytest.mark.xdist_group("kernels")


@cached_probe
def probe(address, size, scratch):
    arena = open_arena(scratch)
    grid = scan(arena, address, size, is_device, 0)
    layout = pieces.take_layout(arena, grid)
    joined = strands.join_pieces(arena, pieces.cut_pieces(arena, grid, layout))
    strand = copied(joined.of_piece)
    targets, lengths = np.zeros((len(strand), 2), np.int64), np.zeros(len(strand), np.int64)
    for piece in range(1, len(strand)):
        if strand[piece] == piece:
            targets[piece, 0], targets[piece, 1] = strands.lit_by(joined, piece)
            lengths[piece] = strands.length_of(joined, piece)
    linked = graph.condense(arena, joined, layout.entries)
    reach = bounds.measure_reach(arena, linked)
    whole = copied(reach.whole)
    bounds.rule_out_lit(linked, reach)

    count = len(layout.entries)
    sources = take(arena, np.uint32, count)
    entries = take(arena, np.uint32, count)
    foot = take(arena, np.uint32, count)
    for entry in range(count):
        sources[entry], entries[entry] = linked.of_piece[layout.entries[entry]], entry
    words = lanes.take_lanes(arena, layout, linked, np.int64)
    lanes.light(linked, words, sources, subspan(entries, 0, min(count, 64)))
    lanes.shade(layout, linked, words)
    counts = np.array([tally.count_of(words.planes, lane) for lane in range(min(count, 64))])
    prints = footprints.take_footprints(arena, grid, 4 * size)
    footprints.count_on_foot(grid, prints, entries, foot, 1 << 30)
    on_foot = copied(foot)
    fill(foot, 0)
    backtrack.count_by_backtracking(arena, grid, layout, linked, sources, entries, foot)
    return (
        *(copied(layout.onward), copied(layout.entries), strand, targets, lengths),
        *(copied(linked.of_piece), copied(linked.links), copied(linked.lengths)),
        *(whole, copied(reach.beyond), copied(words.of_component)),
        *(counts, on_foot, copied(foot), copied(reach.whole)),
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
        found.piece_in[*cell, 0], found.piece_in[*cell, 1] = found.onward[2 * index :][:2]
    found.lights = [reachable(strand, found.targets.__getitem__) for strand in found.strand]
    return found


def passages(found, *, corners):
    """The pairs of gaps between which a beam goes through a tile, without splitting."""
    for (row, column), tile in found.tiles.items():
        left = (row, column - 1, 0)
        right = (row, column, 0)
        top = (row - 1, column, 1)
        bottom = (row, column, 1)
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
    strand_in = {gap: found.strand[piece] for gap, piece in found.piece_in.items()}
    assert partition(strand_in) == partition(joined_gaps(found, corners=True))
    assert [found.of_piece[strand] for strand in found.strand] == found.of_piece


@each_grid
def test_what_each_strand_lights(text):
    """A strand is lit whole, and lights the strands through the flat sides at its ends."""
    found = phases(text)
    strand_in, pairs = joined_gaps(found, corners=True), list(passages(found, corners=True))

    def lit_by(strand):
        return [
            strand_in[*cell, 1 - axis]
            for row, column, axis in strand
            for cell in ((row, column), (row + axis, column + 1 - axis))
            if found.tiles.get(cell) == "|-"[axis]
        ]

    number_of = {each: found.strand[found.piece_in[gap]] for gap, each in strand_in.items()}
    for strand, own in number_of.items():
        assert found.lights[own] - {0} == set(map(number_of.get, reachable(strand, lit_by)))
        assert found.lengths[own] == sum(one in strand for one, _ in pairs)


@each_grid
def test_components(text):
    found, of = phases(text), phases(text).of_piece
    used = set().union(*(found.lights[start] for start in found.entries)) - {0}
    naive = {s: frozenset(t for t in found.lights[s] if s in found.lights[t]) for s in used}
    assert partition({piece: of[piece] for piece in used}) == partition(naive)
    assert all(of[t] <= of[s] for s in used for t in found.lights[s])


@each_grid
def test_graph(text):
    found, of = phases(text), phases(text).of_piece
    naive = [(of[p], of[t]) for p in range(len(of)) if of[p] for t in found.targets[p]]
    links = [divmod(link, 2**32) for link in found.links]
    assert sorted(links) == sorted(link for link in naive if link[1] not in (0, link[0]))
    assert not any(later[0] == link[1] for n, link in enumerate(links) for later in links[n:])
    for component, length in list(enumerate(found.weights))[1:]:
        assert length == sum(found.lengths[p] for p in range(len(of)) if of[p] == component)


@each_grid
def test_bounds(text):
    found, of = phases(text), phases(text).of_piece
    core = max(range(len(found.weights)), key=lambda each: (found.weights[each], each))
    lit_by_core = found.lights[of.index(core)]
    for start, lit in zip(found.entries, found.lit, strict=True):
        whole, beyond = (
            sum(found.lengths[p] for p in found.lights[start] - less)
            for less in (set(), lit_by_core)
        )
        assert found.whole[of[start]] >= whole >= lit
        assert found.whole[of[start]] >= found.beyond[of[start]] >= beyond
    assert found.beyond[core] == 0


@each_grid
def test_entries_that_another_lights_are_ruled_out(text):
    found, of = phases(text), phases(text).of_piece
    lit = {of[s] for start in found.entries for s in found.lights[start] if of[s] != of[start]}
    for start in found.entries:
        assert found.in_the_running[of[start]] == (
            0 if of[start] in lit else found.whole[of[start]]
        )


@each_grid
def test_spread(text):
    found = phases(text)
    for lane, start in enumerate(found.entries[:64]):
        reached = {component for component, word in enumerate(found.lanes) if word >> lane & 1}
        assert reached == {found.of_piece[piece] for piece in found.lights[start]} - {0}


@each_grid
def test_backtracking(text):
    assert phases(text).backtracked == phases(text).lit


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
