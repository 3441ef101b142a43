"""The `direct.py` files stand alone."""

import shutil

import pytest

import fastaoc
from fastaoc.puzzles.catalogue import PUZZLES
from support import SAMPLES


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_a_copy_can_be_raced_as_it_is(puzzle, apart):
    shutil.copy(PUZZLES[puzzle].module("direct").__file__, "copy.py")
    text = fastaoc.generate(puzzle).replace(b"\n", b"\r\n").rstrip()
    rows = fastaoc.race(
        "copy.py:solve", puzzle, [text, SAMPLES[puzzle][0]], engines=["tuned"], budget=0.1
    )
    assert {row["status"] for row in rows} == {"ok"}
    assert all(list(row["parts"]) == [1, 2] for row in rows if row["name"] != "tuned")
    assert len(rows) >= 2
