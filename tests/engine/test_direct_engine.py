"""The `direct.py` files stand alone."""

import shutil

import pytest

import fastaoc
from fastaoc.puzzles.catalogue import BEAMS, BOARDING, PATROL
from support import SAMPLES, python_in_turn

pytestmark = pytest.mark.usefixtures("apart")


def test_a_copy_needs_no_fastaoc():
    codes, expected = {}, {}
    for puzzle in (BEAMS, PATROL):
        shutil.copy(puzzle.direct.__file__, f"my_{puzzle.folder}.py")
        text, part1, part2 = SAMPLES[puzzle.name]
        saved = text.replace(b"\n", b"\r\n").rstrip()
        expected[puzzle.name] = f"{part1} {part2} {part1} None"
        codes[puzzle.name] = f"""
            from my_{puzzle.folder} import solve
            print(*solve({saved!r}), *solve({text!r}, part=1))
        """
    assert python_in_turn(codes, "sys.modules['fastaoc'] = None", env={"NUMBA_OPT": 0}) == expected


def test_a_copy_can_be_raced_even_under_the_name_of_a_standard_module():
    shutil.copy(BOARDING.direct.__file__, "copy.py")
    rows = fastaoc.race("copy.py:solve", "2020/5", engines=["tuned"], budget=0.1)
    assert {row["status"] for row in rows} == {"ok"}
    (how,) = (row["how"] for row in rows if row["name"] == "copy.py:solve")
    assert how.endswith("it took bytes; it returned both parts")
