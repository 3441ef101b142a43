"""The engines, threads, batches and a peer on inputs of the official size.

Every time is for one input. pytest-benchmark shows no ratio above 1,000, so the plain algorithm and
the tuned one have a table each, and the summary of conftest.py spans both.
"""

import time
from functools import cache
from itertools import count

import pyarrow
import pytest

import yardstick
from fastaoc import generate, solve, solve_arrow, solve_table
from fastaoc.puzzles.catalogue import PUZZLES

INPUTS = 24  # too many for a branch predictor to learn
BATCH, BATCH_ROUNDS = 40 * INPUTS, 7


def seconds_for_one_of_a_batch():
    return time.perf_counter() / BATCH


pytestmark = pytest.mark.parametrize("puzzle", PUZZLES)
in_a_batch = pytest.mark.benchmark(timer=seconds_for_one_of_a_batch)


@cache
def cases(puzzle, size=None):
    texts = [generate(puzzle, seed=seed, size=size) for seed in range(INPUTS)]
    return texts, [solve(text, puzzle, engine="direct") for text in texts]


def group_of(puzzle, engine, part=None):
    work = f"{puzzle}, part {part}" if part else f"{puzzle}, both parts"
    return f"{work}: {'the tuned' if engine == 'tuned' else 'the plain'} algorithm"


def in_rotation(benchmark, call, inputs):
    """Time one call on each input in turn. Return the last one's index, and its result."""
    numbers = count()
    return benchmark(lambda: (index := next(numbers) % INPUTS, call(inputs[index])))


def time_engine(benchmark, puzzle, engine, threads=1, part=None):
    # Pure Python is slow on a full-size grid, which an untimed run need not wait for.
    texts, expected = cases(puzzle, 40 if benchmark.disabled and engine == "python" else None)
    benchmark.group = group_of(puzzle, engine, part)

    def call(text):
        return solve(text, puzzle, part=part, engine=engine, threads=threads)

    call(generate(puzzle, size=70))  # compiles
    index, answer = in_rotation(benchmark, call, texts)
    return answer, expected[index]


def time_batch(benchmark, puzzle, function, inputs, threads=1):
    benchmark.group = group_of(puzzle, "tuned")
    timing = {"rounds": BATCH_ROUNDS, "warmup_rounds": 1}
    table = benchmark.pedantic(function, (inputs, puzzle), {"threads": threads}, **timing)
    return table["part2"], [answer.part2 for answer in cases(puzzle)[1]] * (BATCH // INPUTS)


def batch_of(puzzle):
    return cases(puzzle)[0] * (BATCH // INPUTS)


def named(name, threads):
    return name if threads == 1 else f"{name}, {threads} threads"


@pytest.mark.parametrize(
    ("engine", "threads"), [("python", 1), ("direct", 1), ("direct", 2), ("tuned", 1), ("tuned", 2)]
)
def test_engine(benchmark, in_summary, puzzle, engine, threads):
    answer, expected = time_engine(benchmark, puzzle, engine, threads)
    assert answer == expected
    in_summary(named(engine, threads))


@in_a_batch
@pytest.mark.parametrize("threads", [1, 2])
def test_batch(benchmark, in_summary, puzzle, threads):
    answers, expected = time_batch(benchmark, puzzle, solve_table, batch_of(puzzle), threads)
    assert answers == expected
    in_summary(named("tuned, solve_table", threads))


@in_a_batch
def test_arrow(benchmark, puzzle):
    answers, expected = time_batch(benchmark, puzzle, solve_arrow, pyarrow.array(batch_of(puzzle)))
    assert answers.to_pylist() == expected


@in_a_batch
def test_folder(benchmark, puzzle, tmp_path):
    for number, text in enumerate(batch_of(puzzle)):
        (tmp_path / f"{number:04}.txt").write_bytes(text)
    answers, expected = time_batch(benchmark, puzzle, solve_table, tmp_path)
    assert answers == expected


def test_pypi_peer(benchmark, in_summary, puzzle):
    texts, expected = cases(puzzle)
    benchmark.group = group_of(puzzle, "peer")
    year, day = map(int, puzzle.split("/"))
    data = [text.decode().rstrip() for text in texts]
    index, answers = in_rotation(benchmark, lambda text: yardstick.solve(year, day, text), data)
    assert answers == (str(expected[index].part1), str(expected[index].part2))
    in_summary("advent-of-code (Rust)")


@pytest.mark.parametrize("engine", ["python", "direct", "tuned"])
@pytest.mark.parametrize("part", [1, 2])
def test_part(benchmark, puzzle, part, engine):
    answer, expected = time_engine(benchmark, puzzle, engine, part=part)
    assert answer[part] == expected[part]
