"""Rounds, pairs and ranks, on a machine whose times are made up."""

import pytest

from fastaoc.bench import statistics
from fastaoc.bench.results import Role
from fastaoc.render.text import duration
from fastaoc.rivals import Trial, Usage
from staged import CASES, Machine, by_name, entry, race, row_of, run_of, table_of


def ranks(table):
    return {row.name: row.rank for row in table.rows}


@pytest.mark.parametrize(
    ("count", "interval"), [(5, None), (6, [1, 6]), (9, [2, 8]), (20, [6, 15]), (100, [40, 61])]
)
def test_an_interval_is_that_of_the_sign_test(count, interval):
    assert statistics.estimate(range(count, 0, -1)) == ((count + 1) / 2, interval)


def test_figures():
    assert table_of([row_of("a", [1, 2, 3, 4, 5])]).rows[0].spread == pytest.approx(2 / 3)
    assert list(map(duration, (1.5e-6, 0.0009999, 12.34))) == ["1.50 µs", "1.00 ms", "12.3 s"]


@pytest.mark.parametrize("seed", range(5))
def test_five_percent_is_told_from_a_tie_while_the_machine_drifts(seed):
    machine = Machine(drift=0.5, noise=0.03, seed=seed)
    table = race({"slower": 1.05e-3, "one": 1e-3, "copy": 1e-3}, machine, budget=3)
    assert (ranks(table), table.noisy) == ({"one": 1, "copy": 1, "slower": 3}, False)
    assert machine.now < 3


@pytest.mark.parametrize(("slow_processes", "rank", "heats"), [({0}, 1, 3), ({0, 1, 2}, 2, 2)])
def test_a_small_difference_must_hold_in_fresh_processes(slow_processes, rank, heats):
    costs = {"a": 1e-3, "b": lambda case, process: 1.06e-3 if process in slow_processes else 1e-3}
    row = by_name(race(costs, Machine(noise=0.01)))["b"]
    assert (row.rank, len(row.heats)) == (rank, heats)


@pytest.mark.parametrize(("second", "is_slower"), [(1.05, True), (1.01, False)])
def test_two_heats_add_up_their_evidence_only_if_they_agree(second, is_slower):
    spread = [0.94, 0.97, 1.0, 1.0, 1.03, 1.06]  # so that neither heat's interval excludes 1
    times = [middle * each for middle in (1.05, second) for each in spread]
    slower, usual = row_of("b", times, heats=[6, 6]), row_of("a", [1.0] * 12, heats=[6, 6])
    pair = statistics.Pair(slower, usual)
    assert [each.is_above(1) for each in pair.heats] == [False, False]
    assert pair.exceeds_limit == is_slower


def test_a_small_difference_that_cannot_be_confirmed_is_a_tie():
    assert ranks(race({"a": 1.0, "b": 1.06}, Machine())) == {"a": 1, "b": 1}


def test_ties_do_not_chain():
    rows = [row_of("quick", 1.0), row_of("noisy", [0.5, 8.0] * 10), row_of("slow", 5.0)]
    table = table_of(rows)
    assert (ranks(table)["quick"] < ranks(table)["slow"], table.noisy) == (True, True)


def test_a_noisy_row_blurs_no_other_speed_up():
    rows = [row_of("python", 100.0, count=6), row_of("a", [2.0, 50.0] * 10), row_of("tuned", 1.0)]
    tuned = by_name(table_of(rows))["tuned"]
    assert (tuned.speedup, *tuned.interval) == pytest.approx((100,) * 3)


def test_only_a_ratio_in_doubt_is_noisy():
    assert not race({"python": 1e-2, "tuned": 1e-5}, Machine(drift=1, noise=0.2)).noisy
    assert race({"a": 0.1, "b": 0.1}, Machine(noise=2), budget=4).noisy


def test_a_slow_contender_leaves_after_the_rounds_that_it_needs():
    table = race({"python": 0.5, "tuned": 1e-4}, machine := Machine())
    fast, slow = table.rows
    assert (fast.speedup, *fast.interval) == pytest.approx((5000,) * 3)
    assert (len(machine.turns_of("python")), len(slow.samples), slow.timed) == (6, 6, 4)
    assert (len(fast.samples) > 6, len(machine.turns_of("tuned")[-1])) == (True, 20)
    assert "".join(name[0] for name, _ in machine.log).count("tp") >= 3


def test_like_contenders_get_the_same_inputs_in_an_order_that_changes():
    race({"a": 3e-4, "b": 4e-4}, machine := Machine(), cases=CASES)
    rounds = list(zip(machine.log[-32::2], machine.log[-31::2], strict=True))
    assert all(first[1] == second[1] and first[0] != second[0] for first, second in rounds)
    assert {first[0] for first, _ in rounds} == {"a", "b"}
    assert len({text for (_, texts), _ in rounds for text in texts}) == 24


def test_the_budget_is_kept_though_nothing_is_ever_known():
    race({"a": 0.01, "b": 0.01, "c": 0.2}, machine := Machine(noise=3), budget=8)
    assert 4 < machine.now < 8


def test_a_rival_that_takes_a_minute_is_not_run_again_and_gets_no_rank():
    slow = entry("slow", 60, machine := Machine())._replace(
        first_trial=Trial(CASES[0], (1,), {1: CASES[0].expected(1)}), first_usage=Usage(60)
    )
    row = by_name(race([slow, entry("tuned", 1e-3, machine)], machine, timeout=100))["slow"]
    assert (machine.turns_of("slow"), row.median, row.rank, row.interval) == ([], 60, None, None)


def test_a_wait_for_a_core_counts_against_nobody():
    waits = entry("waits", 1e-2, machine := Machine())
    waits.rival.waiting = 0.6
    assert ranks(race([waits, entry("b", 1e-2, machine)], machine)) == {"waits": 1, "b": 1}


def test_a_long_check_is_announced_and_done():
    news = []
    table = race({"python": 0.5}, machine := Machine(), given=CASES, tell=news.append)
    assert news == ["checking python on 20 more inputs, which takes about 10.0 s"]
    assert (len({text for _, texts in machine.log for text in texts}), table.rows[0].timed) == (
        24,
        4,
    )


@pytest.mark.parametrize(("threads", "rows"), [(1, []), (2, [2])])
def test_a_row_claims_threads_only_if_they_did_work(threads, rows):
    direct = entry("direct", 1e-3, machine := Machine(), thread_limit=2)
    direct.rival.threads = threads
    table = race([direct._replace(needs_threads=True)], machine)
    assert [row.threads for row in table.rows] == rows


@pytest.mark.parametrize("name", ["tuned.py", "bare interpreter"])
def test_a_rivals_name_gets_it_no_favours(name):
    hanging = entry(name, 1000, machine := Machine(), Role.RIVAL)
    (row,) = race([hanging], machine, budget=1, is_large=True).rows
    assert (row.note, row.exceeded) == ("would pass the budget: over 500 ms a call", 0.5)


def test_a_function_that_remembers_its_inputs_gets_no_rank():
    seen = set()

    def cached(case, process):
        return 1e-7 if case.text in seen else seen.add(case.text) or 5e-3

    table = race({"plain": 1e-3, "cached": cached}, Machine())
    assert (ranks(table), "remembers" in table.rows[1].note) == ({"plain": 1, "cached": None}, True)


def test_each_step_gains_over_the_one_that_it_builds_on():
    times = {("python", 1): 600.0, ("direct", 1): 10.0, ("direct", 2): 5.0, ("tuned", 1): 0.1}
    times |= {("tuned, solve_many", 1): 0.05, ("mine", 1): 2.0}
    table = table_of([row_of(name, x, threads) for (name, threads), x in times.items()])
    assert [(row.name, row.gain_over, round(row.gain or 0, 1)) for row in table.rows] == [
        ("tuned, solve_many", "tuned", 2),
        ("tuned", "direct", 100),
        ("mine", "direct", 5),
        ("direct", "direct", 2),
        ("direct", "python", 60),
        ("python", None, 0),
    ]


@pytest.mark.parametrize(("count", "expected"), [(6, {"quick": 5}), (5, {})])
def test_overtaking_is_counted_only_for_a_row_that_is_surely_quicker(count, expected):
    times = {"python": 1.0, "quick": 0.25, "tied": 1.0, "slow": 3.0}
    table = table_of([row_of(name, [x] * count, setup_seconds=3.0) for name, x in times.items()])
    assert {row.name: row.overtakes_after for row in table.rows if row.overtakes_after} == expected


@pytest.mark.parametrize(
    ("sizes", "count", "exponent"),
    [((10, 20, 40), 6, 1.5), ((10, 20), 6, None), ((10, 20, 40), 5, None)],
)
def test_an_exponent_needs_three_sizes_with_intervals(sizes, count, exponent):
    tables = [table_of([row_of("a", 1e-9 * n**3, count=count)], "growth", n) for n in sizes]
    row = run_of(*tables).tables[0].rows[0]
    assert row.exponent == exponent
    assert not exponent or 1.4 < row.exponent_interval[0] < 1.5 < row.exponent_interval[1] < 1.6
