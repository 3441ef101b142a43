"""No kernel strays outside its memory, and none depends on this processor."""

import pytest

from fastaoc.puzzles.catalogue import PUZZLES
from sweeps import check_fuzz, fuzzed, outcome, swept


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_mutated_inputs_get_the_baselines_answer_or_its_error(puzzle):
    taken, turned_down = check_fuzz(puzzle, 2000)
    assert min(taken, turned_down) > 200


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_every_engine_recognises_and_refuses_alike(puzzle):
    for text in fuzzed(puzzle, 500):
        assert outcome(text) == outcome(text, engine="direct") == outcome(text, engine="python")


@pytest.mark.xdist_group("bounds checks")
def test_with_bounds_checks():
    digest, code = swept(threads=2, NUMBA_BOUNDSCHECK=1)
    assert (digest, "bounds checks" in code) == (swept()[0], True)
