"""The engines, threads, batches and a peer on inputs of the official size. Times are for a pass."""

from functools import cache

import pyarrow
import pytest

import yardstick
from fastaoc import generate, solve, solve_arrow, solve_table
from fastaoc.puzzles.catalogue import PUZZLES

INPUTS = 4
BATCH = 2000

pytestmark = pytest.mark.parametrize("puzzle", PUZZLES)


@cache
def cases(puzzle, size=None):
    texts = [generate(puzzle, seed=seed, size=size) for seed in range(INPUTS)]
    return texts, [solve(text, puzzle, engine="direct") for text in texts]


def for_engine(benchmark, puzzle, engine):
    """Pure Python takes seconds on a full-size grid, which an untimed run need not wait for."""
    return cases(puzzle, 40 if benchmark.disabled and engine == "python" else None)


@pytest.mark.parametrize(
    ("engine", "threads"), [("python", 1), ("direct", 1), ("direct", 2), ("tuned", 1), ("tuned", 2)]
)
def test_engine(benchmark, puzzle, engine, threads):
    texts, expected = for_engine(benchmark, puzzle, engine)
    benchmark.group = f"{puzzle}: {INPUTS} inputs"
    solve(generate(puzzle, size=70), puzzle, engine=engine, threads=threads)  # compiles
    answers = benchmark(lambda: [solve(t, puzzle, engine=engine, threads=threads) for t in texts])
    assert answers == expected


def test_pypi_peer(benchmark, puzzle):
    texts, expected = cases(puzzle)
    benchmark.group = f"{puzzle}: {INPUTS} inputs"
    year, day = map(int, puzzle.split("/"))
    data = [text.decode().rstrip() for text in texts]
    answers = benchmark(lambda: [yardstick.solve(year, day, text) for text in data])
    assert answers == [(str(answer.part1), str(answer.part2)) for answer in expected]


@pytest.mark.parametrize("threads", [1, 2])
def test_batch(benchmark, puzzle, threads):
    texts, expected = (each * (BATCH // INPUTS) for each in cases(puzzle))
    benchmark.group = f"{puzzle}: a batch of {BATCH}"
    table = benchmark(solve_table, texts, puzzle, threads=threads)
    assert table["part2"] == [answer.part2 for answer in expected]


def test_arrow(benchmark, puzzle):
    texts, expected = (each * (BATCH // INPUTS) for each in cases(puzzle))
    benchmark.group = f"{puzzle}: a batch of {BATCH}"
    table = benchmark(solve_arrow, pyarrow.array(texts), puzzle, threads=1)
    assert table["part2"].to_pylist() == [answer.part2 for answer in expected]


def test_folder(benchmark, puzzle, tmp_path):
    texts, expected = (each * (BATCH // INPUTS) for each in cases(puzzle))
    for number, text in enumerate(texts):
        (tmp_path / f"{number:04}.txt").write_bytes(text)
    benchmark.group = f"{puzzle}: a batch of {BATCH}"
    table = benchmark(solve_table, tmp_path, puzzle, threads=1)
    assert table["part2"] == [answer.part2 for answer in expected]


@pytest.mark.parametrize("engine", ["python", "direct", "tuned"])
@pytest.mark.parametrize("part", [1, 2])
def test_part(benchmark, puzzle, part, engine):
    texts, expected = for_engine(benchmark, puzzle, engine)
    benchmark.group = f"{puzzle}: part {part} of {INPUTS} inputs"
    solve(generate(puzzle, size=70), puzzle, part=part, engine=engine)  # compiles
    answers = benchmark(lambda: [solve(text, puzzle, part=part, engine=engine) for text in texts])
    assert [answer[part] for answer in answers] == [answer[part] for answer in expected]
