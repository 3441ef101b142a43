"""Known answers, on every engine."""

import csv

import pytest

from fastaoc import Answer, solve
from fastaoc.puzzles.boarding.generator import boarding_pass
from support import CASES, ENGINES, INPUTS, SAMPLES

pytestmark = [pytest.mark.parametrize("engine", ENGINES), pytest.mark.xdist_group("direct")]


def listed(folder):
    for row in csv.DictReader((folder / "answers.csv").read_text().splitlines()):
        part2 = int(row["part2"]) if row["part2"] else None
        expected = (row["puzzle"], int(row["part1"]), part2)
        yield pytest.param(folder / row["file"], expected, id=row["file"])


def passes(*seats):
    return b"".join(map(boarding_pass, seats))


@pytest.mark.parametrize(("path", "expected"), [*listed(CASES), *listed(INPUTS)])
def test_listed_answers(engine, path, expected):
    assert solve(path, engine=engine)[:3] == expected


@pytest.mark.parametrize("puzzle", SAMPLES)
def test_samples(engine, puzzle):
    text, *parts = SAMPLES[puzzle]
    assert solve(text, engine=engine) == Answer(puzzle, *parts)


def test_a_pass_is_a_binary_number(engine):
    assert solve("FBFBBFFRLR", engine=engine).part1 == 44 * 8 + 5


def test_a_gap_is_found_at_every_seat(engine):
    gaps = range(1, 1023)
    assert [solve(passes(gap + 1, gap - 1), engine=engine).part2 for gap in gaps] == list(gaps)


def test_repeated_passes_change_nothing(engine):
    assert solve(passes(7, 9, 9, 7, 7, 10) * 50, engine=engine) == Answer("2020/5", 10, 8)


def test_the_first_and_the_last_seat_are_no_gaps(engine):
    answer = solve(passes(*range(1, 1023)), engine=engine)
    assert answer[1:] == (1022, None, ("no part 2: no free seat lies between two taken ones",))


def test_several_gaps_are_listed(engine):
    answer = solve(passes(1023, 1021, 639, 641, 0, 2), engine=engine)
    assert answer.part2 is None
    assert answer.notes[0].endswith(": 1, 640, 1022")


@pytest.mark.parametrize("tile", "./\\|-")
def test_a_grid_of_one_tile(engine, tile):
    assert solve(tile, "2023/16", engine=engine)[1:3] == (1, 1)


@pytest.mark.parametrize("guard", "^>v<")
def test_a_map_of_one_cell(engine, guard):
    assert solve(guard, engine=engine)[1:3] == (1, 0)


def test_a_guard_who_is_walled_in_gets_a_note(engine):
    answer = solve(".#.\n#^#\n.#.", engine=engine)
    assert answer[1:] == (1, None, ("no part 2: the guard never leaves the unchanged map",))
