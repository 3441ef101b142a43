"""The `direct.py` files stand alone."""

import shutil

import pytest

import fastaoc
from fastaoc.puzzles.catalogue import PUZZLES
from support import SAMPLES, python

pytestmark = pytest.mark.usefixtures("apart")


@pytest.mark.parametrize("puzzle", ["2023/16", "2024/6"])
def test_a_copy_needs_no_fastaoc(puzzle):
    shutil.copy(PUZZLES[puzzle].direct.__file__, "my_solver.py")
    text, part1, part2 = SAMPLES[puzzle]
    saved = text.replace(b"\n", b"\r\n").rstrip()
    code = f"""
        sys.modules["fastaoc"] = None
        from my_solver import solve
        print(*solve({saved!r}), *solve({text!r}, part=1))
    """
    assert python(code, env={"NUMBA_OPT": 0}) == f"{part1} {part2} {part1} None"


def test_a_copy_can_be_raced_even_under_the_name_of_a_standard_module():
    shutil.copy(PUZZLES["2020/5"].direct.__file__, "copy.py")
    rows = fastaoc.race("copy.py:solve", "2020/5", engines=["tuned"], budget=0.1)
    assert {row["status"] for row in rows} == {"ok"}
    (how,) = (row["how"] for row in rows if row["name"] == "copy.py:solve")
    assert how.endswith("it took bytes; it returned both parts")
