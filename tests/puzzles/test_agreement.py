"""The three engines agree, whatever the grid and however many threads there are."""

import inspect

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastaoc import generate, solve
from fastaoc.engine import direct_engine, kernels
from fastaoc.engine.explanation import examine
from fastaoc.puzzles.beams import direct
from fastaoc.puzzles.boarding.generator import boarding_pass
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.runtime.protocol import EFFORT, PATIENCE, THREADS
from fastaoc.runtime.scratch import Scratch
from hostile import patterns
from shapes import (
    HOSTILE,
    as_text,
    as_tiles,
    dense_obstacles,
    many_cycles,
    scattered,
    thin,
    tiled,
    turned,
)

# Large groups are run first, so one worker compiles the direct engine before the others need it.
pytestmark = pytest.mark.xdist_group("direct")

SEEDS = st.integers(0, 2**32)
SHAPES = st.one_of(
    st.tuples(st.integers(1, 24), st.integers(1, 24)),
    st.tuples(st.just(1), st.integers(1, 140)),
    st.tuples(st.integers(1, 140), st.just(1)),
    st.tuples(st.integers(2, 9), st.sampled_from((15, 16, 17, *range(61, 67), 127, 128, 129))),
)
SHARES = st.sampled_from((0, 0.02, 0.1, 0.2, 0.35, 0.6, 1))
try_entries = direct_engine.CandidateLoop(direct.try_entries.py_func, inspect.getsource(direct))
EVERY_SHAPE = [shape for shapes in HOSTILE.values() for shape in shapes]


@pytest.fixture(scope="module", autouse=True)
def threads_even_for_small_inputs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(direct_engine, "LEAST_WORK_FOR_THREADS", 0)
        patch.setattr(kernels, "LEAST_FOR_THREADS", 0)
        yield


def assert_agreement(text, puzzle=None, reference="python"):
    expected = solve(text, puzzle, engine=reference)
    for engine in ("direct", "tuned"):
        assert solve(text, puzzle, engine=engine, threads=1) == expected, engine
        # A buffer goes the long way, on which threads are offered.
        assert solve(bytearray(text), puzzle, engine=engine, threads=2) == expected, engine
    for engine in {reference, "direct", "tuned"}:
        assert solve(text, puzzle, part=1, engine=engine) == (*expected[:2], None, ())
    return expected


@st.composite
def random_maps(draw):
    height, width = draw(SHAPES)
    tiles = scattered(height, width, b"#", draw(SHARES), draw(SEEDS))
    tiles.flat[draw(st.integers(0, tiles.size - 1))] = draw(st.sampled_from(b"^>v<"))
    return as_text(tiles)


@st.composite
def maps_with_long_routes(draw):
    """A random map nearly always has a short route, which is counted by another method."""
    text = generate("2024/6", seed=draw(SEEDS), size=draw(st.integers(8, 44)))
    for _ in range(draw(st.integers(0, 3))):
        text = turned(text)
    return text


@settings(max_examples=400)
@given(random_maps())
def test_random_maps(text):
    assert_agreement(text)


@settings(max_examples=200)
@given(maps_with_long_routes())
def test_maps_with_long_routes(text):
    assert_agreement(text)


@settings(max_examples=400)
@given(SHAPES, SHARES, st.sampled_from((b"/\\|-", b"/\\", b"|-", b"/\\/\\/\\|-")), SEEDS)
def test_random_beam_grids(shape, share, devices, seed):
    assert_agreement(as_text(scattered(*shape, devices, share, seed)), "2023/16")


@settings(max_examples=200)
@given(st.integers(1, 5), st.integers(1, 7), SHARES, SEEDS, st.sampled_from((b"#", b"/\\|-")))
def test_tiled_patterns(height, width, share, seed, devices):
    tiles = tiled(as_text(scattered(height, width, devices, share, seed)), 70).copy()
    if devices == b"#":
        tiles.flat[seed % tiles.size] = ord("^")
    assert_agreement(as_text(tiles), "2024/6" if devices == b"#" else "2023/16", "direct")


@settings(max_examples=60)
@given(st.integers(2, 5), st.integers(1, 8), SHARES, SEEDS, st.booleans())
def test_thin_tiled_patterns(height, width, share, seed, is_upright):
    """They are long enough for backtracking. The evidence has the count of every entry."""
    text = thin(as_text(scattered(height, width, b"/\\|-", share, seed)), 900)
    text = turned(text) if is_upright else text
    answer, found = examine(text, "2023/16")
    grid = np.ascontiguousarray(as_tiles(text))
    assert found.counts == try_entries(grid, direct.edge_entries(*grid.shape), 1).tolist()
    assert solve(text, "2023/16") == answer


def test_the_effort_on_thin_patterns_is_seldom_quadratic():
    def sweeps(pattern):
        with Scratch() as scratch:
            text = thin(pattern, 4000)
            kernels.Call(text, None, None, scratch).run({THREADS: 1, PATIENCE: 1 << 40})
            return scratch.slots[EFFORT] // len(text)

    solve(b"/")
    assert sweeps(b"/--|\n.---\n/---") <= 1
    assert sum(sweeps(each) > 60 for each in patterns(0, 200) if each.strip(b".\n")) <= 4


def test_a_map_whose_numbers_need_wide_lanes():
    assert_agreement(dense_obstacles(130), reference="direct")
    assert_agreement(many_cycles(260), reference="direct")


@given(st.lists(st.integers(0, 1023), min_size=1, max_size=80))
def test_random_passes(seats):
    assert_agreement(b"".join(map(boarding_pass, seats)))


@given(st.one_of(random_maps(), maps_with_long_routes()))
def test_a_turned_map_has_the_same_answers(text):
    assert solve(turned(text)) == solve(text)


@pytest.mark.parametrize("puzzle", PUZZLES)
@pytest.mark.parametrize("size", [64, 130, 257])
def test_generated_inputs(puzzle, size):
    assert_agreement(generate(puzzle, seed=size, size=size), reference="direct")


@pytest.mark.parametrize("shape", EVERY_SHAPE)
def test_hostile_shapes(shape):
    assert_agreement(shape(24))
    assert_agreement(shape(150), reference="direct")


def test_a_route_that_crosses_a_cycle_of_the_map():
    """An obstruction on the old cycle frees a guard who would otherwise be caught in it."""
    for seed in range(40):
        tiles = as_tiles(generate("2024/6", seed=seed, size=40))
        low, high = np.random.default_rng(seed).integers((1, 22), (18, 39))
        tiles[[low - 1, low, high + 1, high], [low, high + 1, high, low - 1]] = ord("#")
        if ord("^") in tiles:
            assert_agreement(as_text(tiles), reference="direct")
