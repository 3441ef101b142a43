"""A mistake that `verify` names is true, and comes with a small fair input."""

import json
import sys
from pathlib import Path

import pytest

import fastaoc
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.puzzles.dice import Dice
from fastaoc.verification.diagnosis import SPOILED
from fastaoc.verification.puzzles.catalogue import CASES, RULES
from fastaoc.verification.puzzles.variants import flaws_of, with_flaws
from simulated import verify
from solvers import BEAMS, BOARDING, PATROL, RIGHT, changed
from support import cli, run, write_files

pytestmark = [pytest.mark.usefixtures("apart"), pytest.mark.xdist_group("simulated")]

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
ENDLESS_BEAMS = r"""
def follow(grid, row, column, down, across):
    if not (0 <= row < len(grid) > column >= 0):
        return set()
    tile = grid[row][column]
    ways = {"/": [(-across, -down)], "\\": [(across, down)]}.get(tile, [(down, across)])
    if (tile, abs(across)) in (("|", 1), ("-", 0)):
        ways = [(across, down), (-across, -down)]
    return {(row, column)}.union(*[follow(grid, row + d, column + a, d, a) for d, a in ways])

def energise(grid, first):
    return len(follow(grid, *first))
"""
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
    "leaves early": ("2024/6", ("to_row < len(grid)", "to_row < len(grid) - 1")),
    "one tile too far in": ("2023/16", ("(last, n, -1, 0)", "(last - 1, n, -1, 0)")),
    "mirror turns": ("2023/16", ("(-across, -down)], ", "(-across, abs(down))], ")),
    "passes is fixed": ("2020/5", ("text.split()", "text.split()[:800]")),
    "CRLF only": (
        "2020/5",
        ("line.translate", "line[:10].translate", "text.split()", "text.strip().split('\\r\\n')"),
    ),
    "no final newline": ("2020/5", ("text.split()", "text.split('\\n')[:-1]")),
    "always dropped": ("2020/5", ("text.split()", "text.split()[:-1]")),
    "first absent": ("2020/5", ("min(seats), 1024", "1024")),
}


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_the_plain_rules_are_right_and_each_mistake_has_a_case_aimed_at_it(puzzle):
    cases, rules = CASES[PUZZLES[puzzle]], RULES[PUZZLES[puzzle]]
    dice, answers = Dice(0), {text: fastaoc.solve(text, puzzle) for text in cases.AIMED}
    assert all(map(cases.is_fair, answers))
    for text in (cases.draw_any(dice, size) for size in cases.UNFAIR_SIZES[:5] * 10):
        if (answer := fastaoc.solve(text, puzzle)).part2 is not None:
            assert (rules(text).answer(1), rules(text).answer(2)) == answer[1:3]
    unseen = [
        flaw.form
        for flaw in flaws_of(rules)
        if not (flaw.mistake.symptom or flaw.mistake.is_loose)
        and all(with_flaws(t, flaw).answer(p) == a[p] for t, a in answers.items() for p in (1, 2))
    ]
    # A square cannot show the first. The others are limits that hold for every real flight.
    assert unseen == {"2023/16": ["ranges"], "2024/6": [], "2020/5": [975, 100, 801]}[puzzle]


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_each_form_of_each_mistake_has_its_share_on_record(puzzle):
    mistakes = RULES[PUZZLES[puzzle]].__subclasses__()
    recorded = {name: len(forms) for name, forms in json.loads(SPOILED.read_text())[puzzle].items()}
    assert recorded == {
        mistake.__name__: len(mistake.forms) for mistake in mistakes if not mistake.is_loose
    }


@pytest.mark.parametrize("words", FLAWED)
def test_a_usual_mistake_is_named_with_a_small_input(words):
    puzzle, changes = FLAWED[words]
    result = verify(changed(RIGHT[puzzle], *changes), puzzle, timeout=2)
    assert not result
    assert [words in mistake.name for mistake in result.mistakes] == [True]
    example, answer = result.counterexample, fastaoc.solve(result.counterexample.input, puzzle)
    assert example.got != example.expected == answer[example.part]
    assert len(example.input.split()) <= 8 or words == "passes is fixed"
    assert CASES[PUZZLES[puzzle]].is_fair(example.input.encode())
    assert "generated full-size inputs" in repr(result)


def test_each_part_has_its_own_verdict_and_mistake():
    source = changed(PATROL, *FLAWED["on her start"][1])
    one, two = verify(source, "2024/6").parts
    assert one == {"part": 1, "verdict": "right", "mistake": None}
    assert two == {"part": 2, "verdict": "wrong", "mistake": "an obstruction is tried on her start"}
    result = verify(changed(source, *FLAWED["start is left out"][1]), "2024/6")
    assert "start is left out" in result.parts[0].mistake
    assert result.parts[1] == two
    assert result.mistake == f"{result.parts[0].mistake}; {two.mistake}"


def test_two_mistakes_in_one_part():
    source = changed(PATROL, *FLAWED["on her start"][1], *FLAWED["one turn a step"][1])
    mistake = verify(source, "2024/6", budget=4).parts[1].mistake
    assert ("on her start" in mistake, "one turn a step" in mistake) == (True, True)


def test_an_unknown_mistake_gets_no_name_and_is_shrunk_to_the_end():
    source = changed(PATROL, "len(cells),", "len(cells) + (text.count('#') == 7),")
    result = verify(source, "2024/6", budget=2)
    assert (result.verdict, result.mistake) == ("wrong", None)
    cases, text = CASES[PUZZLES["2024/6"]], result.counterexample.input.encode()
    still_wrong = [t for t in cases.smaller(text) if t.count(b"#") == 7 and b"^" in t and t != text]
    assert text.count(b"#") == 7
    assert not any(map(cases.is_fair, still_wrong))


@pytest.mark.parametrize(
    ("puzzle", "change", "words"),
    [
        ("2023/16", ("for entry in entries", "for entry in entries[::7]"), "some entries"),
        (
            "2020/5",
            ("min(set(range(min(seats), 1024))", "max(set(range(max(seats) + 9))"),
            "outside the flight",
        ),
    ],
)
def test_a_mistake_that_has_no_one_form(puzzle, change, words):
    assert words in verify(changed(RIGHT[puzzle], *change), puzzle, budget=4).parts[1].mistake


def test_one_number_for_every_input_names_nothing():
    source = changed(BOARDING, "min(set(range(min(seats), 1024)) - seats)", "0")
    assert verify(source, "2020/5").parts[1] == {"part": 2, "verdict": "wrong", "mistake": None}


def test_a_crash_is_shrunk_and_shows_the_solvers_own_error():
    result = verify(
        changed(BEAMS, "    grid = text.split()", "    grid = {0: text.split()}[text.count('||')]"),
        "2023/16",
    )
    assert (result.verdict, len(result.counterexample.input)) == ("crashed", 6)
    assert "KeyError: 1" in result.detail


def test_a_hang_alone_names_nothing():
    result = verify(changed(BEAMS, " or beam in seen", ""), "2023/16", timeout=0.5)
    assert (result.verdict, result.mistake) == ("timed out", None)


def test_recursion_that_is_too_deep_is_told_from_one_without_end():
    deep = "    (lambda f: f(f, 40 * len(seen)))(lambda f, n: n and f(f, n - 1))\n    return len({"
    assert "too deep" in verify(changed(BEAMS, "    return len({", deep), "2023/16").mistake
    start = BEAMS.index("def solve")
    endless = ENDLESS_BEAMS + BEAMS[start:]
    assert "cycles" in verify(endless, "2023/16").mistake


@pytest.mark.parametrize(
    ("split", "given", "words"),
    [
        ("split('\\n')", b"", "final newline is taken for a row"),
        ("strip().split('\\n')", b"FBFBBFFRLR\r\nFBFBBFFRRR\r\n", "LF only"),
    ],
)
@pytest.mark.usefixtures("few_lists", "no_shrinking")
def test_line_ends(split, given, words):
    source = changed(
        BOARDING,
        "split()",
        split,
        "    return",
        f"    assert all(len(x) == 10 for x in text.{split})\n    return",
    )
    write_files(".", {"s.py": source + "print(*solve(open('input', newline='').read()))"})
    result = fastaoc.verify("s.py", "2020/5", [given] if given else [], budget=0.01)
    assert str(Path("s.py").resolve()) in result.detail
    assert (result.verdict, words in result.mistake) == ("crashed", True)


def test_a_misread_last_pass_is_not_said_to_be_dropped():
    ends_at_newline = "(text if text[-1] == '\\n' else text[:-1] + 'F' * 9).split()"
    misread = f"[x if len(x) == 10 else 'B' + 'F' * 9 for x in {ends_at_newline}]"
    result = verify(changed(BOARDING, "text.split()", misread), "2020/5")
    assert ["dropped or misread" in each.name for each in result.mistakes] == [True]


def test_a_crash_on_every_input_is_put_down_to_its_named_mistake():
    strict = "    assert text[-1] != '\\n'\n    return"
    named = verify(changed(BOARDING, "    return", strict), "2020/5", budget=0.01)
    assert ("final newline" in named.mistake, "not to blame" in str(named)) == (True, False)
    assert "not to blame" in str(verify(changed(BOARDING, "return", "return 1 / 0,"), "2020/5"))


def test_a_solver_for_crlf_is_right_on_a_given_crlf_file():
    source = changed(BOARDING, *FLAWED["CRLF only"][1])
    result = verify(source, "2020/5", fastaoc.generate("2020/5").replace(b"\n", b"\r\n"))
    assert ("1 of 1 right" in repr(result), "line ends are the cause" in repr(result)) == (
        True,
        True,
    )


def test_what_a_mistake_spoils_is_given_in_counts():
    result = verify(changed(PATROL, *FLAWED["on her start"][1]), "2024/6")
    tried, _, spoiled = json.loads(SPOILED.read_text())["2024/6"]["ObstructionOnStart"][0]
    (mistake,) = result.mistakes
    assert (mistake.spoiled, mistake.tried, mistake.share) == (spoiled, tried, spoiled / tried)
    assert f"It spoiled {spoiled} of {tried} generated full-size inputs." in repr(result)


def test_a_fault_that_a_carriage_return_only_hides_is_not_blamed_on_line_ends():
    flawed = "len(cells) + ('\\r' not in text and len(cells) % 2),"
    result = verify(changed(PATROL, "len(cells),", flawed), "2024/6", budget=2)
    assert (result.verdict, result.mistake) == ("wrong", None)


def test_the_command():
    flaw = "two + (text.count('#') > 6 and len(text) < 200)"
    quick = "import fastaoc\ntext = open(0).read()\n_, one, two, _ = fastaoc.solve(text)\n"
    write_files(".", {"day06.py": f"{quick}print(one, {flaw})"})
    done = cli("verify", "day06.py", "--output", "failing.txt", "--budget=0.01")
    assert done.returncode == 1
    assert all(words in done.stdout for words in ("2024/6: wrong", "Part 2: exp", "route"))
    report = json.loads(cli("verify", "day06.py", "--format", "json", "--budget=0.01").stdout)
    assert report["counterexample"]["input"] == Path("failing.txt").read_text()
    by_hand = run([sys.executable, "day06.py"], stdin=Path("failing.txt").read_bytes())
    assert int(by_hand.stdout.split()[1]) == report["counterexample"]["got"]
    assert {"puzzle", "verdict", "tried", "mistake"} < set(report)
    assert cli("verify", "day06.py", "--output", "day06.py").returncode == 2
