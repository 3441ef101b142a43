"""Where a solver prints its answers is found by experiment, whether or not they are right."""

from functools import partial
from itertools import count

import pytest

from fastaoc.puzzles.catalogue import BOARDING, PATROL
from fastaoc.rivals.answers.locating import Locator
from fastaoc.rivals.answers.places import Place, read_answers
from fastaoc.rivals.discovery import probes
from fastaoc.verification.puzzles.catalogue import draw_probe

example_of = partial(probes.example_of, draw=draw_probe)
probes_of = partial(probes.probes_of, draw=draw_probe)
CLOCK = count(13, 7)
# {a} and {b} are its answers, {t} is a time, and {n} is a number of debugging lines.
BOTH = [
    "{a}\n{b}\n",
    "{a} {b}",
    "{a},{b}",
    "({a}, {b})",
    "Part 1: {a}\nPart 2: {b}",
    "Part 1:{a}\nPart 2:{b}",
    "Part 2: {b}\nPart 1: {a}",
    "Seat ID 1:{a}\nSeat ID 2:{b}",
    "part 1 answer : {a}\npart1 took : 0.00{t} sec\npart 2 answer : {b}\npart2 took : {t} sec",
    "{a}\nPart 1: 0.{t}\n{b}\nPart 2: 0.{t}",
    "Day 06, part 1: {a}\nDay 06, part 2: {b}",
    "answer_a: {a}\nanswer_b: {b}",
    "--- Day 6 ---\nPart One\n{a}\nPart Two\n{b}",
    "Part 1: \x1b[1m{a}\x1b[0m (3.{t}ms)\nPart 2: \x1b[1m{b}\x1b[0m ({t} µs)",
    "Part 1: {a}.0\nPart 2: {b}.0",
    "(np.int64({a}), np.int64({b}))",
    "Part 1: 41\nPart 2: 6\nPart 1: {a}\nPart 2: {b}",
    "Part 1: {a}\nPart 2: {b}\nExample, part 1: 41",
    "41\n6\n{a}\n{b}",
    "41\n{a}\n6\n{b}",
    "Part 1: {a:,}\nPart 2: {b:,}",
    "p1={a} p2={b}",
    "{{ part1: {a}, part2: {b} }}",
    "..#.\n.XX.\n" * 20 + "{a}\nElapsed: 0:00:01.{t}\n{b}\n{t}ms",
    "{n}{a}\n{b}",
    "{a}\n{n}{b}",
    "Besucht: {a}\n{n}Schleifen: {b}\n{n}",
    "Advent of Code 2024, day 6\nVisited {a} cells\nFound {b} loops in 0.{t} seconds",
    "Reading /tmp/a1/06.txt\n{a} (part 1)\n{b} (part 2)",
    "file puzzle part 1 part 2\ninput.txt 2024/6 {a} {b}",
]
ONE = {
    "{a}": 1,
    "The answer is {b}.": 2,
    "Answer: {a}\ntook {t} ms": 1,
    "41\n{a}": 1,
    "Cells: {a}\ndone in 0 ms": 1,
    "lowest {b}0 highest {a}": 1,
    "6\n{b}": 2,
    "{n}{b}": 2,
    "width=30\n{n}Done with {b} loops [(1, 2), (3, 4), (5, 6), (7, {t})]": 2,
    "Part 1: {b}": 2,  # copied from the program for part 1
    "Part 1: 41\nPart 2: {b}": 2,
}
SURROUNDED = [
    "Part 1: {a}\nsteps {near_a}\nPart 2: {b}\ntried {near_b}\nTotal: {far}",
    "Part 1\n{a}\nsteps {near_a}\nPart 2\n{b}\ntried {near_b}",
    "Part 1: {a}\nPart 2: {b}\nPart 2 checked {near_b} cells\nPart 2 steps: {far}",
    "Part 1: she visits {a}\nPart 2: there are {b}\ntried {near_b}",
    "Cells: {a} (of {far})\nLoops: {b} (of {far})\nTotal: {total}\nTook {t} ms",
]


def printout(form, a, b):
    lines = "".join(f"trying ({n}, {a % 7 + n})\n" for n in range(20 + a % 9))
    return form.format(
        a=a, b=b, t=next(CLOCK), n=lines, near_a=a + 1, near_b=b - 1, far=70 * a, total=a + b
    )


def place(form, bend=lambda a, b: (a, b), puzzle=PATROL, hint=None):
    cases = probes_of(puzzle, probes.sizes_of(puzzle)[0])[:3]
    *texts, again = (printout(form, *bend(*case.answer[1:3])) for case in (*cases, cases[0]))
    return Locator(cases, texts, again, example_of(puzzle)).place((1, 2), hint)


def read(form, placing, a=5124, b=1890):
    return read_answers(printout(form, a, b), placing.places, {1: 5124, 2: 1890})


@pytest.mark.parametrize("form", BOTH)
@pytest.mark.parametrize("errors", [(0, 0), (1, 0), (0, -3), (-1, 2)], ids=str)
def test_both_answers_are_found_right_or_wrong(form, errors):
    placing = place(form, lambda a, b: (a + errors[0], b + errors[1]))
    assert read(form, placing) == {1: 5124, 2: 1890}
    assert read(form, placing, 5125, 1889) == {1: 5125, 2: 1889}


@pytest.mark.parametrize("form", ONE)
@pytest.mark.parametrize("error", [0, 1])
def test_one_answer_is_taken_for_its_own_part(form, error):
    placing = place(form, lambda a, b: (a + error, b + error))
    assert read(form, placing) == {ONE[form]: (5124, 1890)[ONE[form] - 1]}


@pytest.mark.parametrize("form", ["{a}\n{b}", "{a} {b}", "Part 1: {a}\n{n}Part 2: {b}"])
@pytest.mark.parametrize(
    "bend", [lambda a, b: (a, 0), lambda a, b: (a, 9 * b), lambda a, b: (a, a)]
)
def test_a_part_that_is_far_off_is_not_taken_for_absent(form, bend):
    assert read(form, place(form, bend), 5124, 7) == {1: 5124, 2: 7}


@pytest.mark.parametrize(
    ("rest", "got"), [("Loops 0", 0), ("Part 2: []", None), ("Part 2: [0, 1, 2]", None)]
)
def test_a_part_that_never_changes_is_not_taken_for_absent(rest, got):
    form = f"Visited {{a}}\n{rest}"
    assert read(form, place(form)) == {1: 5124, 2: got}


@pytest.mark.parametrize("form", [*BOTH, *ONE, *SURROUNDED])
def test_right_answers_need_no_option(form):
    assert place(form).contenders == {}


@pytest.mark.parametrize(
    ("form", "part"),
    [
        ("Cells: {a}\ndebug: found {b}\nLoops: {near_b}", 2),
        ("Cells: {a}\ndebug: found {b}\nLoops: {far}", 2),
        ("seen {a}\nCells: {near_a}\nLoops: {b}", 1),
        ("{a}\n{b}\n{near_b}", 2),
        ("Part 1: {a}\nPart 2: {b}\nPart 2: {far}", 2),
        ("Part 1: {a}\nPart 2: found {b}, so the answer is {near_b}", 2),
        ("-- Part 1 --\n{a}\n-- Part 2 --\nfound {b}\nAnswer: {near_b}", 2),
        ("Part 1: {a}\nPart 2 so far: {b}\nPart 2: {near_b}", 2),
    ],
)
def test_a_later_number_that_could_be_the_answer_contends(form, part):
    assert list(place(form).contenders) == [part]


def test_labels_that_are_swapped_are_not_put_right():
    form = "Part 1: {a}\nPart 2: {b}"
    assert read(form, place(form, lambda a, b: (b, a)), 1890, 5124) == {1: 1890, 2: 5124}


def test_a_labelled_answer_counts_though_the_right_number_is_printed_too():
    cases = probes_of(PATROL, 30)[:3]
    texts = [f"cells: {case.answer.part1}\nPart 1: {case.answer.part1 - 1}" for case in cases]
    placing = Locator(cases, texts, texts[0], example_of(PATROL)).place((1, 2), None)
    assert read_answers("cells: 5\nPart 1: 4", placing.places, {1: 5}) == {1: 4}


def test_a_constant_answer_after_a_count_of_progress():
    form = "{n}Part Two Result: 0"
    assert read(form, place(form)) == {2: 0}


def test_the_number_of_passes_is_no_answer():
    cases = probes_of(BOARDING, BOARDING.official_size)[:3]
    texts = [f"passes: {len(c.text.split())}\nmy seat: {c.answer.part2}" for c in cases]
    placing = Locator(cases, texts, texts[0], example_of(BOARDING)).place((1, 2), None)
    assert list(placing.places) == [2]


def test_a_part_that_goes_missing_does_not_take_the_others_number():
    places = place("{a}\n{b}").places
    assert read_answers("5124\n", places, {1: 5124, 2: 1890}) == {1: 5124, 2: None}


@pytest.mark.parametrize(
    ("form", "bend", "words"),
    [
        ("Steps: {b}\nCells: {a}", lambda a, b: (a, 50 * a), "--answer2"),
        ("Cells: {a}\nSteps: {b}", lambda a, b: (a, 50 * a), "--part 1"),
        ("Part 1: {a}\nPart 2: [{b}, 9999]", lambda a, b: (a, b), "from a list"),
        ("Trying {a} cells\n{b}", lambda a, b: (a - 1, b), "--part 2"),
        ("{a}\n{b}", lambda a, b: (13, 0), "a guess"),
    ],
)
def test_a_guess_is_never_silent(form, bend, words):
    assert words in " ".join(place(form, bend).doubts.values())


FAILED_TEST = "check_part2 failed:\n  day/16/check.c:9: got != 51\n3 run, 1 failed"


@pytest.mark.parametrize(
    "form", ["", "done", "\n".join(map(str, range(100))), "0.{t}", FAILED_TEST]
)
def test_what_holds_no_answer(form):
    assert place(form).places == {}


@pytest.mark.parametrize(
    ("option", "number", "words"),
    [("1", 7, "its first number"), ("-2", 8, "its second-last number"), ("y=", 8, 'after "y="')],
)
def test_a_place_that_the_user_names(option, number, words):
    found = Place.from_option(option)
    assert (found.find("x=7 y=8 z=9").value, words in found.describe()) == (number, True)
