"""`fastaoc.generate` and its command."""

import os
from pathlib import Path
from statistics import median

import pytest

from fastaoc import generate, solve
from fastaoc.engine import workers
from fastaoc.puzzles.catalogue import PUZZLES
from support import INPUTS, cli

REAL_RANGES = {
    "2020/5": ((801, 998), (517, 747)),
    "2023/16": ((6361, 8112), (6701, 8314)),
    "2024/6": ((4433, 5516), (1304, 2022)),
}


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_median_answers_lie_in_the_real_ranges(puzzle):
    answers = [solve(generate(puzzle, seed=seed)) for seed in range(21)]
    (low1, high1), (low2, high2) = REAL_RANGES[puzzle]
    assert low1 <= median(answer.part1 for answer in answers) <= high1
    assert low2 <= median(answer.part2 for answer in answers) <= high2


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_a_seed_gives_the_same_bytes_everywhere(puzzle):
    year, day = puzzle.split("/")
    assert generate(puzzle) == (INPUTS / f"{year}-{day:0>2}-full.txt").read_bytes()


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_seeds_differ(puzzle):
    assert len({generate(puzzle, seed=seed) for seed in (-1, 0, 1, 2**70)}) == 4


@pytest.mark.parametrize("puzzle", PUZZLES)
@pytest.mark.parametrize("size", [*range(1, 12), 64, 131, 1022, 1023, 1024])
def test_any_size_is_a_clean_input(puzzle, size):
    text = generate(puzzle, seed=size, size=size)
    assert text.count(b"\n") == size
    answer = solve(text)
    assert answer.puzzle == puzzle
    assert answer.notes == () or (puzzle, size) == ("2020/5", 1)


@pytest.mark.parametrize("size", [20, 50, 130, 200, 700])
def test_the_route_covers_about_30_percent(size):
    for seed in range(5):
        assert 0.28 < solve(generate("2024/6", seed=seed, size=size)).part1 / size**2 < 0.38


@pytest.mark.parametrize(
    ("options", "error"),
    [({"size": 0}, ValueError), ({"size": 12_000}, ValueError), ({"seed": 0.5}, TypeError)],
)
def test_wrong_arguments(options, error):
    with pytest.raises(error, match=next(iter(options))):
        generate("2024/6", **options)


def test_the_command_writes_one_input_or_a_folder(in_tmp):
    assert cli("generate", "2023-16", "--size", 9).stdout.encode() == generate("2023/16", size=9)
    cli("generate", "2024/6", "--seed", 5, "--count", 3, "--output", "maps", check=True)
    written = [path.read_bytes() for path in sorted(Path("maps").iterdir())]
    assert written == [generate("2024/6", seed=seed) for seed in (5, 6, 7)]
    assert cli("generate", "2024/6", "--count", 3).returncode == 2


@pytest.mark.parametrize("can_start", [True, False])
def test_workers_keep_the_order_and_are_done_without_if_need_be(can_start, monkeypatch):
    def refuse(_):
        raise BlockingIOError

    def counting(puzzle, *, seed, size):
        made_here.append(seed)
        return generate(puzzle, seed=seed, size=size)

    seeds, made_here = range(-3, 5), []
    monkeypatch.setattr(workers, "SECONDS_ALONE", -1)
    monkeypatch.setattr(workers, "cores", lambda *_: 2)
    monkeypatch.setattr(workers, "generate", counting)
    if not can_start:
        monkeypatch.setattr("multiprocessing.context.SpawnProcess.start", refuse)
    expected = [generate("2020/5", seed=seed, size=9) for seed in seeds]
    assert list(workers.generate_each("2020/5", seeds, 9)) == expected
    assert made_here == list(seeds[:1] if can_start else seeds)


def test_the_command_overwrites_nothing_unasked(in_tmp):
    cli("generate", "2020/5", "--seed", 1, "--count", 1, "--output", "passes", check=True)
    (existing,) = Path("passes").iterdir()
    existing.write_text("mine")
    assert cli("generate", "2020/5", "--count", 3, "--output", "passes").returncode == 1
    assert (os.listdir("passes"), existing.read_text()) == ([existing.name], "mine")
    cli("generate", "2020/5", "--output", existing, "--force", check=True)
    assert existing.read_bytes() == generate("2020/5")
