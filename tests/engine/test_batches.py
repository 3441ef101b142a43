"""`fastaoc.solve_many`."""

import itertools
import threading
import tracemalloc
from collections import deque

import pytest

from fastaoc import InputError, generate, solve, solve_many
from fastaoc.engine.chunks import Chunk
from shapes import as_tiles
from support import BEAMS, CASES, ENGINES, PASSES, PATROL, needs_two_cores, python
from sweeps import outcome


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("threads", [1, 2, None])
def test_mixed_inputs_come_back_in_order(engine, threads, tmp_path):
    odd = [b"junk", tmp_path / "absent", "input.txt", b"", b"Title\n" + PATROL, b"..\n.."]
    forms = [PASSES, BEAMS.decode(), as_tiles(PATROL), *sorted(CASES.glob("*.txt"))]
    size = 12 if engine == "python" else 110
    inputs = (odd + forms + [generate("2023/16", seed=seed, size=size) for seed in range(6)]) * 4
    outcomes = solve_many(inputs, engine=engine, threads=threads)
    described = [str(x) if isinstance(x, InputError) else x for x in outcomes]
    assert described == [outcome(data) for data in inputs]


def test_a_named_puzzle_applies_to_every_input():
    first, second = solve_many([PATROL, BEAMS], "2024-06")
    assert first == solve(PATROL)
    assert isinstance(second, InputError)


def test_it_is_lazy():
    counter = itertools.count()
    answers = solve_many(PATROL for _ in counter)
    assert list(itertools.islice(answers, 1000)) == [solve(PATROL)] * 1000
    assert next(counter) < 1200


def test_a_buffer_may_be_reused_for_the_next_input():
    texts, buffer = [generate("2024/6", seed=seed) for seed in range(20)], bytearray()

    def refill():
        for text in texts:
            buffer[:] = text
            yield buffer

    assert list(solve_many(refill())) == [solve(text) for text in texts]


@pytest.mark.parametrize(("last", "error"), [(lambda: 1 / 0, ZeroDivisionError), (int, TypeError)])
def test_answers_before_an_exception_are_not_lost(last, error):
    text, answers = generate("2024/6"), []
    with pytest.raises(error):
        for answer in solve_many(text if number < 50 else last() for number in range(60)):
            answers.append(answer)
    assert answers == [solve(text)] * 50


@needs_two_cores
def test_no_answer_takes_the_place_of_one_that_a_worker_failed_on(monkeypatch):
    text, marked, work, answers = generate("2024/6"), generate("2024/6", seed=1), Chunk.solve, []
    monkeypatch.setattr(
        Chunk, "solve", lambda c: 1 / 0 if marked in map(c.source.text_at, c.rows) else work(c)
    )
    with pytest.raises(ZeroDivisionError):
        for answer in solve_many([text] * 30 + [marked] + [text] * 500, threads=2):
            answers.append(answer)
    assert len(answers) <= 30


def test_wrong_arguments_are_refused_before_the_first_answer():
    with pytest.raises(ValueError, match="engine"):
        solve_many([], engine="fast")
    with pytest.raises(TypeError, match="use solve"):
        solve_many(PATROL)
    with pytest.raises(TypeError, match="use solve"):
        solve_many(as_tiles(PATROL))


def test_memory_stays_flat():
    def peak(count):
        tracemalloc.start()
        deque(solve_many(bytearray(PATROL) for _ in range(count)), maxlen=0)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1000)
    assert peak(30_000) < 1.5 * peak(3_000)


@needs_two_cores
@pytest.mark.parametrize(("puzzle", "spread"), [("2024/6", True), ("2020/5", False)])
def test_grids_go_to_other_threads_and_passes_do_not(puzzle, spread, monkeypatch):
    workers, work = set(), Chunk.solve
    monkeypatch.setattr(Chunk, "solve", lambda c: workers.add(threading.get_ident()) or work(c))
    assert len(list(solve_many([generate(puzzle)] * 500, threads=2))) == 500
    assert bool(workers - {threading.get_ident()}) == spread


@needs_two_cores
@pytest.mark.parametrize("before", ["", "solve_all()"])
def test_a_thread_that_outlives_the_main_one_gets_its_answers(before, tmp_path):
    code = f"""
        import pathlib, tarfile, threading, fastaoc
        pathlib.Path("map").write_bytes(text := fastaoc.generate("2024/6"))
        with tarfile.open("maps.tar", "w") as archive:
            archive.add("map")

        def solve_all():
            tables = map(fastaoc.solve_table, ([text] * 300, pathlib.Path("maps.tar")))
            return [len(list(filter(None, table["part1"]))) for table in tables]

        {before}
        main = threading.main_thread()
        threading.Thread(target=lambda: main.join() or print(solve_all())).start()
    """
    assert python(code, cwd=tmp_path) == "[300, 1]"


@needs_two_cores
@pytest.mark.parametrize("allowed", [0, 1])
def test_a_batch_is_solved_where_no_more_threads_may_start(allowed, monkeypatch):
    started, real = itertools.count(), threading.Thread.start

    def start(thread):
        if next(started) >= allowed:
            raise RuntimeError("can't start new thread")
        real(thread)

    monkeypatch.setattr(threading.Thread, "start", start)
    texts = [generate("2024/6", seed=seed) for seed in range(3)] * 200
    assert list(solve_many(texts, threads=2)) == list(map(solve, texts))
