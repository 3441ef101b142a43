"""The answers in what a solver prints."""

import pytest

from fastaoc.rivals.printout import ALONE, readings_of

READABLE = [
    "5124\n1890\n",
    "5124 1890",
    "(5124, 1890)",
    "Part 1: 5124\nPart 2: 1890",
    "Part 2: 1890\nPart 1: 5124",
    "part 1 answer : 5124\npart1 took : 0.004 sec\npart 2 answer : 1890\npart2 took : 3 sec",
    "Day 06, part 1: 5124\nDay 06, part 2: 1890",
    "answer_a: 5124\nanswer_b: 1890",
    "--- Day 6 ---\nPart One\n5124\nPart Two\n1890",
    "Part 1: \x1b[1m5124\x1b[0m (3.1ms)\nPart 2: \x1b[1m1890\x1b[0m (12 µs)",
    "Part 1: 5124.0\nPart 2: 1890.0",
    "(np.int64(5124), np.int64(1890))",
    "Part 1: 41\nPart 2: 6\nPart 1: 5124\nPart 2: 1890",
    "Part 1: 5124\nPart 2: 1890\nExample, part 1: 41",
    "41\n6\n5124\n1890",
    "41\n5124\n6\n1890",
    "Part 1: 5,124\nPart 2: 1,890",
    "p1=5124 p2=1890",
    "..#.\n.XX.\n" * 20 + "5124\nElapsed: 0:00:01.25\n1890\n12ms",
    "trying (3, 4)\n" * 50 + "5124\n1890",
    "Advent of Code 2024, day 6\nVisited 5124 cells\nFound 1890 loops in 0.3 seconds",
    "Reading /tmp/a1/06.txt\n5124 (part 1)\n1890 (part 2)",
    "file puzzle part 1 part 2\ninput.txt 2024/6 5124 1890",
]


@pytest.mark.parametrize("printed", READABLE)
def test_both_answers_are_found(printed):
    assert {1: 5124, 2: 1890} in readings_of(printed)


def test_a_label_decides_over_other_numbers():
    assert readings_of("Part 1: 99 in 13 ms, Part 2: 77 in 1 ms") == [{1: 99, 2: 77}]
    assert readings_of("Part 2: 625 (row 78, column 1)") == [{2: 625}]
    assert readings_of("Part 1: 7\nPart 2: None") == [{1: 7, 2: None}]


@pytest.mark.parametrize("printed", ["41", "The answer is 41.", "Answer: 41\ntook 2 ms"])
def test_one_number_does_not_say_which_part_it_is(printed):
    assert readings_of(printed) == [{ALONE: 41}]


@pytest.mark.parametrize(
    "printed",
    ["", "done", "\n".join(map(str, range(100))), "Part 1: 1 2 3 4 5 6\nPart 2: 1 2 3 4 5 6"],
)
def test_what_cannot_be_read(printed):
    assert readings_of(printed) == []
