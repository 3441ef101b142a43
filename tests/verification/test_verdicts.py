"""`right` is earned, and `wrong` is fair."""

import json
import sys
from importlib.metadata import distribution
from itertools import islice

import pytest

import fastaoc
from fastaoc.files.given import Case
from fastaoc.puzzles.boarding.baseline import taken_seats
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.verification import schedule
from simulated import verdicts, verify
from solvers import BOARDING, PATROL, RIGHT, changed, discovered, is_right_in_both_parts
from support import HANG_SECONDS, cli, write_files

pytestmark = [pytest.mark.usefixtures("apart"), pytest.mark.xdist_group("simulated")]

QUICK = """
import fastaoc
def solve(text):
    one, two = fastaoc.solve(text)[1:3]
    {}
    return one, two
"""
SIDE = "len(text.split())"


def verdicts_in(result):
    return [each.verdict for each in result.parts]


def scheduled(puzzle, seed=0, count=200):
    random = islice(schedule.random_cases(PUZZLES[puzzle], seed, False), count)
    return [*schedule.aimed_cases(PUZZLES[puzzle]), *random]


@pytest.mark.parametrize("puzzle", ["2023/16", "2024/6"])
def test_every_grid_has_the_properties_of_real_ones(puzzle):
    for case in scheduled(puzzle):
        rows = case.text.decode().split("\n")[:-1]
        lines = [*rows, *map("".join, zip(*rows, strict=True))]
        assert {len(line) for line in lines} == {len(rows)}
        assert all(line.strip(".^") for line in lines)
        assert case.answer.part2 is not None
        if puzzle == "2023/16":
            assert rows[0][0] == "\\"
            continue
        row, column = divmod(case.text.index(b"^"), len(rows) + 1)
        assert 2 <= min(row, column) <= max(row, column) < len(rows) - 2
        assert (
            rows[row][column - 1 : column + 2] + rows[row - 1][column] + rows[row + 1][column]
        ).count("#") <= 1


@pytest.mark.parametrize("seed", range(3))
def test_the_lists_span_the_range_of_real_ones(seed):
    flights = [taken_seats(case.text) for case in scheduled("2020/5", seed)]
    assert {max(seats) for seats in flights} == set(range(801, 999))
    assert {min(seats) for seats in flights} <= set(range(6, 101))
    assert len({min(seats) for seats in flights}) > 75
    assert all(743 <= len(seats) == max(seats) - min(seats) <= 975 for seats in flights)


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_a_right_solver(puzzle):
    result = verify(QUICK.format("pass"), puzzle)
    assert is_right_in_both_parts(result)
    assert (result.mistake, result.counterexample, result.full_size > 0) == (None, None, True)


@pytest.mark.parametrize(
    ("seed", "condition"),
    [*enumerate(["two % 20 == 3", "one % 20 == 11", "two > 725", "len(text) < 8400"])],
)
def test_a_fault_that_one_real_list_in_twenty_shows(condition, seed):
    source = QUICK.format(f"one, two = one + ({condition}), two + ({condition})")
    assert verdicts(source, "2020/5", seed=seed, budget=20) == ["wrong", "wrong"]


@pytest.mark.parametrize(
    "condition", [f"{SIDE} == 130", f"{SIDE} == 9", f"{SIDE} < 20", "one % 5 == 0"]
)
def test_a_failure_at_some_sizes_only_is_not_discarded(condition):
    assert verdicts(QUICK.format(f"two += {condition}"), "2024/6", budget=2) == ["right", "wrong"]


@pytest.mark.usefixtures("few_lists", "no_shrinking")
@pytest.mark.parametrize("puzzle", ["2020/5", "2024/6"])
@pytest.mark.parametrize("error", [0, 1])
def test_a_part_that_is_printed_at_the_official_size_only(puzzle, error):
    script = "text = open(0).read(); one, two = solve(text); print(one)\n"
    script += f"if {SIDE} > 100: print(two + {error})"
    write_files(".", {"s.py": QUICK.format("pass") + script})
    result = fastaoc.verify("s.py", puzzle, budget=0.2)
    assert verdicts_in(result) == ["right", ("right", "wrong")[error]]


@pytest.mark.parametrize("habit", [f"assert {SIDE} == 130", f"one += (130 - {SIDE}) * (one % 2)"])
def test_a_solver_for_the_official_size_only(habit):
    result = verify(QUICK.format(habit), "2024/6", budget=2.5)
    assert is_right_in_both_parts(result)
    assert "official size only" in repr(result)
    result = verify(QUICK.format(f"{habit}; two += 1"), "2024/6", budget=2.5)
    assert verdicts_in(result) == ["right", "wrong"]


def test_a_flight_too_small_for_a_solver_is_not_held_against_it():
    source = changed(BOARDING, "    return", "    assert len(seats) > 700\n    return")
    assert verify(source, "2020/5", budget=0.1).verdict == "right"
    result = verify(changed(source, "> 700", "> 700 and max(seats) != 998"), "2020/5", budget=0.1)
    assert fastaoc.solve(result.counterexample.input).part1 == 998


def test_it_says_so_if_no_full_size_input_finished():
    result = verify(QUICK.format(f"sleep(999 * ({SIDE} > 100))"), "2024/6", budget=0.2)
    assert (result.verdict, result.full_size) == ("right", 0)
    assert "No full-size input finished in time" in repr(result)


def test_a_failure_that_does_not_come_again_still_counts(apart, monkeypatch):
    monkeypatch.setattr("simulated.Simulated.is_whole_process", True)
    mark = f"__import__('pathlib').Path({str(apart / 'mark')!r})"
    once = f"two += one == 998 and not {mark}.exists() and not {mark}.touch()"
    result = verify(QUICK.format(once), "2020/5", budget=0.01)
    assert (result.verdict, result.counterexample, result.mistake) == ("wrong", None, None)
    assert "by chance" in repr(result)


@pytest.mark.parametrize(("puzzle", "verdict"), [("2024/6", "crashed"), ("2023/16", "wrong")])
def test_strict_adds_what_the_puzzle_never_gives_out(puzzle, verdict):
    assert verify(RIGHT[puzzle], puzzle, budget=0.5)
    result = verify(RIGHT[puzzle], puzzle, strict=True, budget=2)
    assert (result.verdict, "no player gets" in repr(result)) == (verdict, True)


@pytest.mark.parametrize(
    ("fault", "verdict"), [("1 / 0", "crashed"), ("[0 for _ in iter(int, 1) if 0]", "timed out")]
)
@pytest.mark.parametrize("form", ["one function", "two functions", "a script"])
def test_a_crash_or_a_hang_is_blamed_on_a_part_only_when_that_is_known(fault, verdict, form):
    source = BOARDING + f"def second(t): return {fault} if len(t) < 500 else solve(t)[1]\n"
    source += {
        "one function": "def both(t): return solve(t)[0], second(t)",
        "two functions": "part2 = second\ndef part1(t): return solve(t)[0]",
        "a script": "print(solve(t := open(0).read())[0], flush=True)\nprint(second(t))",
    }[form]
    write_files(".", {"s.py": source})
    is_known = form != "one function"
    text = fastaoc.generate("2020/5", size=20)
    with discovered("s.py" if is_known else "s.py:both") as rival:
        rival.run([rival.first_trials[0].case], HANG_SECONDS)
        limit = 0.5 if verdict == "timed out" else HANG_SECONDS
        (trial,) = rival.run([Case(text, fastaoc.solve(text))], limit)
    by_part = ["right", verdict] if is_known else ["unknown"] * 2
    assert (trial.verdict, [trial.verdict_on(1), trial.verdict_on(2)]) == (verdict, by_part)


@pytest.mark.parametrize("fault", ["1 / 0", "sleep(999)"])
def test_a_counterexample_names_no_part_if_that_is_unknown(fault):
    result = verify(QUICK.format(f"one == 998 and {fault}"), "2020/5", budget=0.01)
    assert (verdicts_in(result), result.counterexample.part) == (["unknown"] * 2, None)
    assert fastaoc.solve(result.counterexample.input).part1 == 998


@pytest.mark.usefixtures("few_lists")
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_right_debugging_number_does_not_make_it_right(stream):
    script = (
        f"import sys\none, two = solve(open(0).read())\nprint('stopped at', two, file=sys.{stream})"
    )
    write_files(".", {"s.py": f"{BOARDING}{script}\nprint('My seat is', two - 1)"})
    done = cli("verify", "s.py", "--puzzle=2020/5", "--budget=0.01")
    assert (done.returncode, done.stdout.startswith("2020/5: unsure")) == (1, True)
    for option, is_right in (("stopped at", True), ("My seat is", False)):
        assert f"'--answer2={option}'" in done.stdout
        with discovered("s.py", answer2=option) as rival:
            assert (rival.unsure, rival.first_trials[0].is_right) == ([], is_right)


def test_every_given_input_is_tried():
    texts = [fastaoc.generate("2020/5", seed=seed) for seed in range(80)]
    source = changed(BOARDING, "max(seats),", f"max(seats) + (text == {texts[-1].decode()!r}),")
    result = verify(source, "2020/5", *texts, budget=0.1)
    assert "79 of 80 right; not input 80" in repr(result)
    assert result.counterexample.input.encode() == texts[-1]


def test_a_given_input_that_no_player_gets_is_still_judged():
    source = changed(PATROL, "len(cells),", "len(cells) + (len(text) == 2),")
    result = verify(source, "2024/6", "^\n", budget=0.1)
    assert (result.verdict, result.counterexample.input) == ("wrong", "^\n")
    assert "0 of 1 right; not input 1" in repr(result)


@pytest.mark.parametrize("indent", [None, 1])
def test_a_failed_result_is_dumped_whole(indent):
    result = verify("def solve(text): return 1, 2", "2020/5", budget=0.01)
    assert not result
    assert json.loads(json.dumps([result], indent=indent)) == [dict(result)]


def test_a_failed_result_is_shown_under_pytest_alone(capsys, monkeypatch):
    assert not fastaoc.verify("absent-interpreter " + sys.executable, "2020/5")
    assert "2020/5: cannot run" in capsys.readouterr().err
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    assert not fastaoc.verify("absent-interpreter " + sys.executable, "2020/5")
    assert capsys.readouterr().err == ""


def test_other_projects_tests_load_nothing_of_ours():
    assert not distribution("fastaoc").entry_points.select(group="pytest11")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--budget", "5%"],
        ["--timeout", "5%"],
        ["--format", "csv"],
        ["--answer1", "0"],
        ["--cwd", "absent"],
    ],
)
def test_wrong_usage(arguments):
    write_files(".", {"s.py": BOARDING})
    assert cli("verify", "s.py", *arguments).returncode == 2
