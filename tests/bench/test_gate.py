"""The regression gate, on runs whose times are made up. `benchmarks/gate.py` measures real ones."""

import pytest

from fastaoc.bench import changes, record
from fastaoc.bench.results import Row, Run, Table
from support import CASES


def run_of(seconds=1.0, control=1.0, waiting=0.0, load=0.0, parts=(1, 2)):
    """A `waiting` of None is unknown, as for a threaded row."""
    samples = [seconds * (1 + turn % 5 / 100) for turn in range(20)]
    row = Row(
        "tuned", 1, samples=samples, thread_limit=1, control=[control] * 20 if control else []
    )
    row.waiting = [] if waiting is None else [waiting] * 20
    table = Table("warm", "2024/6", "given", 1, 1, None, parts=list(parts), load=load, rows=[row])
    return Run("", {}, {}, 1, tables=[table])


@pytest.mark.parametrize(
    ("now", "gate"),
    [
        ({}, "passed"),
        ({"seconds": 2}, "regressed"),
        ({"seconds": 1.5, "control": 1.5}, "inconclusive"),
        ({"seconds": 3, "control": 1.3}, "regressed"),
        ({"seconds": 2, "waiting": 0.5, "load": 2}, "passed"),
        ({"seconds": 4, "waiting": 0.5, "load": 2}, "regressed"),
        ({"seconds": 2, "waiting": None, "load": 2}, "inconclusive"),
        ({"seconds": 2, "waiting": None}, "regressed"),
        ({"seconds": 1, "control": 0.5}, "regressed"),
        ({"seconds": 0.9, "control": 0.7}, "inconclusive"),
    ],
)
def test_a_change_is_judged_against_the_control(now, gate):
    news, failed = changes.review(run := run_of(**now), run_of(), 10)
    assert (run.tables[0].rows[0].gate, failed) == (gate, gate == "regressed")
    assert len(news) == (gate != "passed")


@pytest.mark.parametrize(
    ("kind", "threads", "seconds", "gate"),
    [
        ("warm", 1, 1.3, "regressed"),
        ("warm", 2, 1.3, "inconclusive"),
        ("process", 1, 1.3, "inconclusive"),
        ("warm", 2, 1.5, "regressed"),
        ("process", 1, 1.5, "regressed"),
    ],
)
def test_work_that_the_control_does_not_do_may_vary_more(kind, threads, seconds, gate):
    now, saved = run_of(seconds), run_of()
    for table, row in (*now.rows(), *saved.rows()):
        table.kind, row.threads = kind, threads
    changes.review(now, saved, 10)
    assert now.tables[0].rows[0].gate == gate


def test_a_run_without_a_control_is_compared_by_its_times_alone():
    news, failed = changes.review(run_of(seconds=1.5, control=1.5), run_of(control=None), 10)
    assert (failed, "no control" in news[0]) == (True, True)


def test_other_parts_are_no_counterpart():
    news, failed = changes.review(run_of(parts=[1]), run_of(), 10)
    assert (failed, news) == (True, ["the saved run has no row in common with this one"])


def test_every_row_of_a_released_run_finds_its_counterpart():
    saved, now = (record.load(str(CASES.parent / "saved" / "bench-version-1.json")) for _ in "ab")
    for table in now.tables:
        table.parts = [1, 2]
    changes.review(now, saved, 10)
    assert {(row.change, row.gate) for _, row in now.rows() if row.samples} == {(1, "passed")}


def test_a_row_that_is_not_compared_is_named():
    now, saved = run_of(), run_of()
    now.tables[0].rows += [Row("new", 1, samples=[1.0]), Row("slow", 1, "left out")]
    saved.tables[0].rows.append(Row("slow", 1, samples=[1.0]))
    (news,), failed = changes.review(now, saved, 10)
    assert (news.endswith(": new on 2024/6; slow on 2024/6"), failed) == (True, False)
