"""The checker itself is checked, on seeded mutations of right solvers."""

import pytest

from mutants import judge, mutants_of
from simulated import verify
from solvers import RIGHT

pytestmark = [pytest.mark.usefixtures("apart"), pytest.mark.xdist_group("simulated")]


@pytest.mark.parametrize("index", range(2))
@pytest.mark.parametrize("puzzle", RIGHT)
def test_a_mutant_is_caught_if_and_only_if_it_is_wrong(puzzle, index):
    outcome = judge(puzzle, mutants_of(puzzle)[index], budget=1, sizes=(24, 25, 26), verify=verify)
    assert outcome.is_accused or not outcome.differs
    assert outcome.fails_by_hand == outcome.is_accused
