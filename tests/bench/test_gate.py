"""The gate, on runs whose times are made up. `benchmarks/rates.py` measures real ones."""

import pytest

import staged
from fastaoc.bench import report, saved
from fastaoc.bench.compare import review
from fastaoc.bench.plan import Plan
from fastaoc.bench.results import Row
from staged import Machine, by_name, entry, race, row_of, table_of
from support import CASES


def since(cost, machine, old=1e-3, **options):
    """Return the rival's row and the review, after a race against its last revision."""
    before = entry("f @ HEAD", old, machine, version_of="f", age=1)
    table = race([entry("f", cost, machine), before], machine, threshold=10, **options)
    plan = Plan({"f": "f.py"}, since=["HEAD"], threshold=10)
    return by_name(table)["f"], review(staged.run_of(table), plan)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("cost", "gate"), [(1e-3, "passed"), (1.25e-3, "regressed")])
def test_a_revision_is_judged_by_pairs(cost, gate, seed):
    row, (findings, failed) = since(cost, Machine(drift=1, noise=0.1, seed=seed))
    assert (row.gate, failed, len(findings)) == (gate, gate == "regressed", failed)


def test_one_slow_process_fails_no_gate():
    row, (_, failed) = since(lambda case, process: 1.15e-3 if process == 0 else 1.06e-3, Machine())
    assert (row.gate, failed, len(row.heats)) == ("passed", False, 3)


@pytest.mark.parametrize(
    ("cost", "old", "options", "gate"),
    [
        (10, 1e-3, {}, "regressed"),
        (10, 1e-3, {"is_large": True}, "regressed"),
        (10, 8, {}, "inconclusive"),
        (10, 10, {}, "passed"),
    ],
)
def test_a_rival_that_is_too_slow_for_an_interval_fails_only_beyond_doubt(cost, old, options, gate):
    assert since(cost, Machine(), old, **options)[0].gate == gate


def run_of(seconds=1.0, control=1.0, waiting=0.0, load=0.0, parts=(1, 2)):
    """A `waiting` of None is unknown, as for a threaded row."""
    row = row_of("tuned", seconds, control=[control] * 20 if control else [])
    row.waiting = [] if waiting is None else [waiting] * 20
    return staged.run_of(table_of([row], parts=list(parts), load=load))


def compare(run, earlier, threshold=10):
    return review(run, Plan(compare=earlier, threshold=threshold))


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
def test_a_saved_run_is_judged_against_the_control(now, gate):
    news, failed = compare(run := run_of(**now), run_of())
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
    now, earlier = run_of(seconds), run_of()
    for table, row in (*now.rows(), *earlier.rows()):
        table.kind, row.threads = kind, threads
    compare(now, earlier)
    assert now.tables[0].rows[0].gate == gate


@pytest.mark.parametrize("threshold", [None, 10])
def test_the_table_has_both_times_and_the_factor_and_the_control_only_for_a_gate(threshold):
    compare(now := run_of(1e-3), run_of(0.276), threshold)
    header, line = report.as_text(now, "table").splitlines()[1:3]
    assert "276 ms 1.00 ms 276x faster" in " ".join(line.split())
    assert ("control" in header) == bool(threshold)


@pytest.mark.parametrize(("before", "gate"), [(35e-6, "regressed"), (0.7, "inconclusive")])
def test_a_row_that_had_a_time_and_is_now_too_slow_for_one_has_regressed(before, gate):
    now = run_of()
    now.tables[0].rows = [Row("tuned", 1, "left out", thread_limit=1, exceeded=0.5)]
    (news,), failed = compare(now, run_of(before))
    assert (now.tables[0].rows[0].gate, failed) == (gate, gate == "regressed")
    assert "now needs over 500 ms" in news


def test_a_run_without_a_control_is_compared_by_its_times_alone():
    news, failed = compare(run_of(seconds=1.5, control=1.5), run_of(control=None))
    assert (failed, "no control" in news[0]) == (True, True)


def test_other_parts_are_no_counterpart():
    news, failed = compare(run_of(parts=[1]), run_of())
    assert (failed, news) == (True, ["the saved run has no row in common with this one"])


@pytest.mark.parametrize("name", ["bench-version-1.json", "bench-503b919.json"])
def test_every_row_of_a_released_run_finds_its_counterpart(name):
    earlier, now = (saved.load(str(CASES.parent / "saved" / name)) for _ in "ab")
    for table in now.tables:
        table.parts = [1, 2]
    compare(now, earlier)
    assert {(row.change, row.gate) for _, row in now.rows() if row.samples} == {(1, "passed")}


def test_a_row_that_is_not_compared_is_named():
    now, earlier = run_of(), run_of()
    now.tables[0].rows += [row_of("new", 1.0), Row("absent", 1, "left out", thread_limit=1)]
    earlier.tables[0].rows.append(row_of("absent", 1.0, median=1.0))
    (news,), failed = compare(now, earlier)
    assert (news.endswith(": new on 2024/6; absent on 2024/6"), failed) == (True, False)
