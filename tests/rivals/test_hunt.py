"""`verify` finds a mistake, shrinks its input, and names it."""

import json
from pathlib import Path

import pytest

import fastaoc
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.puzzles.dice import Dice
from solvers import BEAMS, BOARDING, PATROL, RIGHT, changed
from support import cli, write_files

pytestmark = pytest.mark.usefixtures("in_tmp")

TURN = "down, across = across, -down\n"
MOVE = "row, column = to_row, to_column"
MOVE_ON = """            row, column = row + down, column + across
            if not (0 <= row < len(grid) > column >= 0):
                return {state[:2] for state in seen}, False
"""
STEPS = (
    *("def walk", "steps = []\ndef walk", MOVE, f"{MOVE}; steps.append(block)"),
    *("    cells, _ =", "    steps[:] = [None]\n    cells, _ =", "len(cells),", "len(steps),"),
)
WRAPS = (
    *("0 <= to_row", "-len(grid) <= to_row", "0 <= to_column", "-len(grid) <= to_column"),
    *("(to_row, to_column) ==", "(to_row % len(grid), to_column % len(grid)) =="),
    *("in cells -", "in {(r % len(grid), c % len(grid)) for r, c in cells} -"),
)
AXIS = "(row, column, abs(down))"
FLAWED = {
    "steps are counted": ("2024/6", STEPS),
    "start is left out": ("2024/6", ("len(cells),", "len(cells - {start}),")),
    "one turn a step": ("2024/6", (TURN, TURN + MOVE_ON)),
    "on her start": ("2024/6", ("cells - {start})", "cells)")),
    "negative index": ("2024/6", WRAPS),
    "entry tile": ("2023/16", ("grid[row][column]", "grid[row][column] if len(seen) > 1 else '.'")),
    "an edge is left out": ("2023/16", (", (last, n, -1, 0)]", "]")),
    "last entry": ("2023/16", ("range(len(grid))", "range(last)")),
    "swapped": ("2023/16", ("grid[row][column]", "grid[column][row]")),
    "only the axis": ("2023/16", (" or beam in", f" or {AXIS} in", "add(beam)", f"add({AXIS})")),
    "no check for cycles": ("2023/16", (" or beam in seen", "")),
    "no final newline": ("2020/5", ("text.split()", "text.split('\\n')[:-1]")),
    "always dropped": ("2020/5", ("text.split()", "text.split()[:-1]")),
    "first absent": ("2020/5", ("min(seats), 1024", "1024")),
}


def verify(source, puzzle, *inputs, budget=2, **options):
    write_files(".", {"s.py": source})
    return fastaoc.verify("s.py:solve", puzzle, inputs, budget=budget, **options)


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_the_plain_rules_are_right_and_each_mistake_has_a_case_aimed_at_it(puzzle):
    cases, rules = PUZZLES[puzzle].module("cases"), PUZZLES[puzzle].module("mistakes").Rules
    dice, answers = Dice(0), {text: fastaoc.solve(text, puzzle) for text in cases.AIMED}
    assert all(cases.keeps_promises(*each) for each in answers.items())
    for text in (cases.draw(dice, size, False) for size in cases.SIZES[:5] * 10):
        if (answer := fastaoc.solve(text, puzzle)).part2 is not None:
            assert (rules(text).answer(1), rules(text).answer(2)) == answer[1:3]
    unseen = [
        form
        for mistake, form in rules.mistakes()
        if not mistake.symptom
        and all(mistake(t, form).answer(p) == a[p] for t, a in answers.items() for p in (1, 2))
    ]
    assert unseen == ["ranges"] * (puzzle == "2023/16")  # which a square cannot show


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_a_right_solver(puzzle):
    result = verify(RIGHT[puzzle], puzzle, budget=0.5)
    assert result
    assert (result["mistake"], result["counterexample"], result["tried"] > 10) == (None, None, True)


@pytest.mark.parametrize("words", FLAWED)
def test_a_usual_mistake_is_named_with_a_small_input(words):
    puzzle, changes = FLAWED[words]
    result = verify(changed(RIGHT[puzzle], *changes), puzzle, timeout=2)
    assert not result
    assert words in result.mistake
    example, answer = result.counterexample, fastaoc.solve(result.counterexample.input, puzzle)
    assert example.got != example.expected == answer[example.part]
    assert len(example.input.split()) <= 8
    assert PUZZLES[puzzle].module("cases").keeps_promises(example.input.encode(), answer)


def test_an_unknown_mistake_gets_no_name_and_is_shrunk_to_the_end():
    source = changed(PATROL, "len(cells),", "len(cells) + (text.count('#') == 7),")
    result = verify(source, "2024/6")
    assert (result.verdict, result.mistake) == ("wrong", None)
    cases, text = PUZZLES["2024/6"].module("cases"), result.counterexample.input.encode()
    still_wrong = [t for t in cases.smaller(text) if t.count(b"#") == 7 and b"^" in t and t != text]
    assert text.count(b"#") == 7
    assert not any(cases.keeps_promises(t, fastaoc.solve(t)) for t in still_wrong)


def test_a_crash_is_shrunk_and_shows_the_solvers_own_error():
    result = verify(
        changed(BEAMS, "    grid = text.split()", "    grid = {0: text.split()}[text.count('||')]"),
        "2023/16",
    )
    assert (result.verdict, len(result.counterexample.input)) == ("crashed", 6)
    assert "KeyError: 1" in result.detail
    assert str(Path("s.py").resolve()) in result.detail


def test_recursion_that_is_too_deep():
    deep = "    (lambda f: f(f, 40 * len(seen)))(lambda f, n: n and f(f, n - 1))\n    return len({"
    assert "recursion" in verify(changed(BEAMS, "    return len({", deep), "2023/16").mistake


def test_a_solver_for_the_official_size_only():
    source = changed(BOARDING, "    return", "    assert len(seats) > 700\n    return")
    result = verify(source, "2020/5", budget=3)
    assert result.verdict == "right"
    assert "official size only" in repr(result)
    assert verify(changed(source, "max(seats),", "max(seats) - 1,"), "2020/5").verdict == "wrong"


def test_a_fault_at_an_edge_is_not_blamed_on_the_size():
    source = changed(BEAMS, "(last, n, -1, 0)", "(last - 1, n, -1, 0)")
    result = verify(source, "2023/16")
    assert (result.verdict, len(result.counterexample.input) < 30) == ("wrong", True)


def test_a_flight_too_small_for_a_solver_is_not_held_against_it():
    source = changed(BOARDING, "    return", "    assert len(seats) > 2\n    return")
    assert verify(source, "2020/5", budget=0.3).verdict == "right"


def test_strict_adds_what_the_puzzle_never_gives_out():
    assert verify(PATROL, "2024/6", strict=True).verdict == "crashed"
    assert verify(BEAMS, "2023/16", strict=True).verdict == "wrong"


def test_every_given_input_is_tried():
    texts = [fastaoc.generate("2020/5", seed=seed) for seed in range(80)]
    source = changed(BOARDING, "max(seats),", f"max(seats) + (text == {texts[-1].decode()!r}),")
    result = verify(source, None, *texts, budget=0.1)
    assert "79 of 80 right; not input 80" in repr(result)
    assert result.counterexample.input.encode() == texts[-1]


def test_a_given_input_is_reported_though_shrinking_passes_through_it():
    source = changed(PATROL, "len(cells),", "len(cells) + 1 // (len(text) > 2),")
    result = verify(source, "2024/6", "^\n", budget=0.1)
    assert result.verdict == "wrong"
    assert "0 of 1 right; not input 1" in repr(result)


def test_the_command():
    write_files(
        ".",
        {"day06.py": changed(PATROL, *FLAWED["on her start"][1]) + "print(*solve(open(0).read()))"},
    )
    done = cli("verify", "day06.py", "--output", "failing.txt")
    assert done.returncode == 1
    assert all(words in done.stdout for words in ("wrong", "on her start", "Part 2: exp", "route"))
    report = json.loads(cli("verify", "day06.py", "--format", "json").stdout)
    assert report["counterexample"]["input"] == Path("failing.txt").read_text()
    assert {"puzzle", "verdict", "tried", "mistake"} < set(report)
    assert cli("verify", "day06.py", "--output", "day06.py").returncode == 2
