"""`part=`, in Python and on the command line."""

import numpy as np
import pytest

from fastaoc import generate, solve, solve_many, solve_table
from fastaoc.runtime.protocol import PEAK
from fastaoc.runtime.scratch import Scratch
from support import CASES, ENGINES, INPUTS, PASSES, SAMPLES, cli, rows_of

WITHOUT_PART2 = [CASES / "2024-06-never-leaves.txt", CASES / "2020-05-two-gaps.txt"]
TEXTS = [
    *(text for text, _, _ in SAMPLES.values()),
    *(path.read_bytes() for path in WITHOUT_PART2),
]


@pytest.mark.parametrize("engine", ENGINES)
def test_part_1_has_no_part_2_and_no_note(engine):
    expected = [(*solve(text)[:2], None, ()) for text in TEXTS]
    assert [solve(text, part=1, engine=engine) for text in TEXTS] == expected
    assert list(solve_many(iter(TEXTS), part=1, engine=engine)) == expected
    for inputs in (TEXTS, [text.decode() for text in TEXTS]):
        table = solve_table(inputs, part=1, engine=engine)
        assert table["part1"] == [answer[1] for answer in expected]
        assert (set(table["part2"]), set(table["notes"])) == ({None}, {""})


@pytest.mark.parametrize("engine", ENGINES)
def test_part_2_gives_all_that_the_default_does(engine):
    assert [solve(text, part=2, engine=engine) for text in TEXTS] == list(map(solve, TEXTS))
    assert solve_table(TEXTS, part=2, engine=engine) == solve_table(TEXTS)


def test_a_folder():
    table, whole = solve_table(INPUTS, part=1), solve_table(INPUTS)
    assert table == whole | {"part2": [None] * len(whole["part2"])}


def test_notes_on_the_reading_stay():
    assert solve(b"# Day 5\n" + PASSES, part=1).notes == ("line 1: ignored a title",)


def test_the_next_call_gets_both_parts_again():
    assert [solve(PASSES, part=part).part2 for part in (1, None, np.int64(1), 2)] == [None, 358] * 2


@pytest.mark.parametrize("puzzle", ["2023/16", "2024/6"])
def test_part_1_takes_none_of_part_2s_tables(puzzle):
    text, used = generate(puzzle), []
    for part in (1, 2):
        solve(text, part=part)
        with Scratch() as scratch:
            used.append(scratch.slots[PEAK])
    assert used[0] == 0 < used[1]


@pytest.mark.parametrize(
    ("part", "error"),
    [(0, ValueError), (3, ValueError), ("1", TypeError), (True, TypeError), (1.0, TypeError)],
)
def test_a_wrong_part_is_refused_at_once(part, error):
    solve(PASSES)  # loads the shortcut
    for call, data in ((solve, PASSES), (solve_many, [PASSES]), (solve_table, [PASSES])):
        with pytest.raises(error, match="part must be"):
            call(data, part=part)


def test_the_command():
    done = cli("solve", WITHOUT_PART2[0], "--part", "1", check=True)
    assert (done.stdout, done.stderr) == (f"{solve(WITHOUT_PART2[0]).part1}\n", "")
    rows, _ = rows_of(*WITHOUT_PART2, "--part", "1")
    assert [list(row) for row in rows] == [["file", "puzzle", "part1", "notes"]] * 2
