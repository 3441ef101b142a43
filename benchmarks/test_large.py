"""The tuned engine on large inputs and hostile shapes, as large as `direct` can quickly check."""

from functools import cache, partial

import pytest

from fastaoc import generate, solve
from shapes import HOSTILE

SIDE = 520  # just large enough for the tuned engine to consider threads
# On these, `direct` needs many seconds for a grid of the usual side.
SMALLER_SIDES = {"long_chain": 130, "all_splitters": 200, "two_floods": 260, "spiral": 260}
UNTIMED_SIDE = 130  # for a run that only checks that the benchmarks work

SHAPES = {
    (puzzle, name): shape
    for puzzle, hostile in HOSTILE.items()
    for name, shape in [
        ("generated", partial(lambda puzzle, side: generate(puzzle, size=side), puzzle)),
        *((shape.__name__, shape) for shape in hostile),
    ]
}


@cache
def case(puzzle, name, side):
    text = SHAPES[puzzle, name](side)
    return text, solve(text, puzzle, engine="direct")


CASES = [pytest.param(*key, marks=pytest.mark.xdist_group(key[1])) for key in SHAPES]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(("puzzle", "name"), CASES)
def test_shape(benchmark, puzzle, name, threads):
    side = UNTIMED_SIDE if benchmark.disabled else SMALLER_SIDES.get(name, SIDE)
    text, expected = case(puzzle, name, side)
    benchmark.group = f"{puzzle}: {side**2:,} cells"
    solve(text, puzzle, threads=threads)  # compiles
    assert benchmark(solve, text, puzzle, threads=threads) == expected
