"""Files as people save them."""

import itertools
import os
import sys
import tracemalloc

import pytest

from fastaoc import Answer, InputError, generate, solve
from fastaoc.model import MAX_INPUT_BYTES
from support import (
    BEAMS,
    COMMAND,
    ENGINES,
    PASSES,
    PATROL,
    SAMPLES,
    needs_linux,
    needs_posix,
    python,
    run,
)

HARMLESS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r", 1).replace("\n", "\r\n", 1).encode(),
    "no last newline": lambda text: text[:-1].encode(),
    "crlf, no last newline": lambda text: text[:-1].replace("\n", "\r\n").encode(),
    "utf-8 bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "utf-16 without a bom": lambda text: text.encode("utf-16-le"),
    "blank lines around": lambda text: f"\n \n{text}\n\t\n".encode(),
    "empty lines behind": lambda text: f"{text}\n\n".encode(),
    "indented": lambda text: "".join(f"    {row} \t\n" for row in text.split()).encode(),
    "lower case": lambda text: text.lower().encode(),
}
NOTED = {
    "blank line between": (lambda text: text.replace("\n", "\n\n", 1), "line 2"),
    "title": (lambda text: f"--- Day 6: my input ---\n{text}", "line 1"),
    "heading": (lambda text: f"\n# My input\n\n{text}", "line 2"),
    "row count": (lambda text: f"{len(text.split())}\n{text}", "line 1"),
    "answers below": (lambda text: f"{text}41\n6\n", None),
    "no part 2 below": (lambda text: f"{text}\n357\n-\n", None),
    "marked answer": (lambda text: f"{text}>>> 41\n", None),
    "double-spaced": (lambda text: text.replace("\n", "\n\n"), None),
    "fence": (lambda text: f"```text\n{text}```\n", "line 1"),
}
REFUSED = [
    ("...\n.^\n...\n", 2, 3, "found a row of 2 characters, expected 3"),
    (".^.\n..\n...\n...\n", 2, 3, "expected 3"),
    ("..\n.^.\n...\n", 1, 3, "found a row of 2 characters, expected 3"),
    ("./..\n.|.\n..-.\n", 2, 4, "backslashes may have been lost"),
    ("\r\n  .#.\r\n  .^x\r\n", 3, 5, "found 'x', expected . # ^ > v or <"),
    (".#.\n.^é\n".encode("utf-16"), 2, 3, "U+00E9"),
    (b".#.\n.^\xff\n", 2, 3, "not text"),
    (".#.\n...\n", 1, 1, "found no guard"),
    (".^.\n#.>\n", 2, 3, "second guard"),
    ("FBFBBFFRLR\nFBFBBFFRL\n", 2, 10, "found a pass of 9 characters, expected 10"),
    ("FBFBBFFRLR\nFBFBBFRRLR\n", 2, 7, "found 'R', expected F or B"),
    ("", 1, 1, "empty"),
    (" \n\n", 1, 1, "empty"),
    (b"\x7fELF\x00\x00", 1, 5, "binary"),
    ("Puzzle inputs differ by user.\n", 1, 1, "failed download"),
    ("Please don't repeatedly request this\n", 1, 1, "failed download"),
    ("404 Not Found\n", 1, 1, "failed download"),
]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("puzzle", SAMPLES)
@pytest.mark.parametrize("form", HARMLESS)
def test_harmless_forms(form, puzzle, engine):
    text, *parts = SAMPLES[puzzle]
    assert solve(HARMLESS[form](text.decode()), engine=engine) == Answer(puzzle, *parts)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_capital_v_is_a_guard(engine):
    assert solve(".V.\n...\n.#.\n", engine=engine) == Answer("2024/6", 3, 0)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("puzzle", SAMPLES)
@pytest.mark.parametrize("form", NOTED)
def test_forms_that_get_a_note(form, puzzle, engine):
    (text, *parts), (change, line) = SAMPLES[puzzle], NOTED[form]
    answer = solve(change(text.decode()), engine=engine)
    assert answer[:3] == (puzzle, *parts)
    assert answer.notes[0].startswith(f"{line}: ignored") if line else "ignored" in answer.notes[0]


@pytest.mark.parametrize(("data", "line", "column", "words"), REFUSED)
def test_refusals_are_one_line_and_alike_on_every_engine(data, line, column, words):
    messages = set()
    for engine in ENGINES:
        with pytest.raises(InputError) as caught:
            solve(data, engine=engine)
        assert (caught.value.line, caught.value.column) == (line, column)
        messages.add(str(caught.value))
    (message,) = messages
    assert words in message
    assert "\n" not in message


@pytest.mark.parametrize("text", [PASSES, BEAMS, PATROL])
@pytest.mark.parametrize("row", [0, -1])
@pytest.mark.parametrize(
    "damage",
    [
        lambda row: row[:-1],
        lambda row: row[:2],
        lambda row: b"x" + row[1:],
        lambda row: row[:-2] + b"xy",
        lambda row: row + b" my input",
        lambda row: b"input: " + row,
        lambda row: b"99",
    ],
)
def test_a_damaged_outer_row_is_never_taken_for_a_title(text, row, damage):
    rows = text.split()
    rows[row] = damage(rows[row])
    with pytest.raises(InputError) as caught:
        solve(b"\n".join(rows))
    assert caught.value.line == (len(rows) if row else 1)


@pytest.mark.parametrize("title", ["#part1=12", "part2:6", "//first=3"])
@pytest.mark.parametrize("puzzle", ["2023/16", "2024/6"])
def test_a_labelled_number_is_a_title_even_if_it_is_as_wide_as_a_row(puzzle, title):
    text = generate(puzzle, size=len(title))
    answer = solve(title.encode() + b"\n" + text)
    assert (answer[:3], answer.notes) == (solve(text)[:3], ("line 1: ignored a title",))


@pytest.mark.parametrize("puzzle", SAMPLES)
def test_several_inputs_in_one_file(puzzle):
    with pytest.raises(InputError, match="found a second input"):
        solve(b"\n".join(generate(puzzle, seed=seed) for seed in (0, 1)))


@pytest.mark.parametrize(
    "untidy",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b" \n\n"),
        lambda text: b"\n" * len(text) + text,
        lambda text: b"My" + b" " * 40_000 + b"input\n" + text,
    ],
)
def test_tidying_takes_no_step_of_python_for_each_line(untidy):
    text, steps = generate("2020/5", size=200_000), itertools.count()
    saved, expected = untidy(text), solve(untidy(PASSES)) and solve(text)
    tracemalloc.start()
    sys.setprofile(lambda *_: next(steps))
    try:
        answer, peak = solve(saved), tracemalloc.get_traced_memory()[1]
    finally:
        sys.setprofile(None)
        tracemalloc.stop()
    assert (answer[:3], next(steps) < 50_000, peak < 6 * len(saved)) == (expected[:3], True, True)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="absent: cannot read the file: no such file"):
        solve(tmp_path / "absent")
    with pytest.raises(
        InputError, match=r"cannot read the file: (is a directory|permission denied)"
    ):
        solve(tmp_path)


def test_a_file_over_the_limit_is_not_read(tmp_path, monkeypatch):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(MAX_INPUT_BYTES + 1)
    monkeypatch.delattr(os, "read")
    with pytest.raises(InputError, match="128 MiB"):
        solve(tmp_path / "huge")


def test_bytes_over_the_limit():
    with pytest.raises(InputError, match="128 MiB"):
        solve(b"^" + b"." * MAX_INPUT_BYTES)


@needs_posix
def test_an_endless_pipe():
    done = run(["sh", "-c", 'yes .... | "$@" solve -', "sh", *COMMAND])
    assert done.returncode == 1
    assert "standard input: the input is larger than the limit of 128 MiB" in done.stderr


@needs_linux
@pytest.mark.parametrize("engine", ["direct", "tuned"])
def test_running_out_of_memory_fails_that_input_alone(engine):
    code = f"""
        import os, resource
        from fastaoc import generate, solve_many
        small, large = generate("2023/16"), (b"|-" * 4000 + b"\\n") * 8000
        list(solve_many([small] * 9, engine={engine!r}, threads=1))
        used = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
        resource.setrlimit(resource.RLIMIT_AS, (used + 300 * 2**20, -1))
        for outcome in solve_many([small, small, large, small], engine={engine!r}, threads=1):
            print(getattr(outcome, "puzzle", outcome))
    """
    failure = "there is not enough memory to solve this input"
    assert python(code).splitlines() == ["2023/16", "2023/16", failure, "2023/16"]


@pytest.mark.parametrize(
    "between", [b"=====\n", b"\n=== Case 2 ===\n\n", b"#part1=41\n#part2=6\n", b"41\n6\n\n"]
)
@pytest.mark.parametrize("text", [PASSES, BEAMS, PATROL], ids=range(3))
def test_several_test_cases_are_called_several_inputs(text, between):
    with pytest.raises(InputError, match="second input") as caught:
        solve(b"Case 1\n" + text + between + text + between)
    assert caught.value.line == 2 + (text + between).count(b"\n")
