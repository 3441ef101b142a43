"""The library against the baseline. Nothing here starts a process or Numba, so it suits qemu."""

import pytest

from fastaoc import explain, solve, solve_table
from fastaoc.puzzles.catalogue import PUZZLES
from support import CASES, INPUTS, needs_library
from sweeps import check_fuzz, larger_inputs

pytestmark = needs_library


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_mutated_inputs(puzzle):
    assert min(check_fuzz(puzzle, 400)) > 40


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_generated_and_hostile_inputs(puzzle):
    texts = [text for text in larger_inputs(puzzle) if len(text) < 2000]
    expected = [solve(text, engine="python") for text in texts]
    assert [solve(text) for text in texts] == [explain(text).answer for text in texts] == expected


@pytest.mark.parametrize("folder", [CASES, INPUTS])
def test_listed_answers(folder):
    table = solve_table(folder)
    found = sorted(
        f"{a},{'' if b is None else b}" for a, b in zip(table["part1"], table["part2"], strict=True)
    )
    lines = (folder / "answers.csv").read_text().splitlines()[1:]
    assert found == sorted(",".join(line.split(",")[2:4]) for line in lines)
