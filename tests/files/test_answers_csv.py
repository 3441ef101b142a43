"""`fastaoc check`, and the answers CSV."""

import csv
import ntpath
import os
import shutil
import tempfile
import zipfile
from contextlib import chdir
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from fastaoc.files.names import relative_folder
from support import BEAMS, CASES, PASSES, PATROL, cli, needs_linux, needs_posix, write_files

pytestmark = pytest.mark.usefixtures("in_tmp")

HEAD = "file,puzzle,part1,part2\n"
RESAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "semicolons": lambda text: text.replace(",", ";").replace("\n", "\r\n"),
    "separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "unicode text": lambda text: text.replace(",", "\t").encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "header case": lambda text: text.replace(HEAD, "File,PUZZLE,Part 1,Part_2\n"),
    "empty rows": lambda text: ",,,\n" + text.replace("\n", "\n,,,\n\n"),
    "dates": lambda text: text.replace("2024/6", "Jun-24").replace("2020/5", "01/05/2020"),
    "decimals": lambda text: text.replace(",13,", ",13.0,"),
    "scientific": lambda text: text.replace(",13,", ",1.30E+01,"),
    "backslashes": lambda text: text.replace("in/", "in\\"),
    "title with its words": lambda text: "Part 1 and part 2 of each file,,,\n" + text,
    "title": lambda text: "My answers,,,\n\n" + text,
}


@pytest.mark.parametrize("engine", ["python", "direct", "tuned"])
def test_the_cases(engine):
    assert cli("check", CASES / "answers.csv", "--engine", engine).returncode == 0


@pytest.mark.parametrize("form", RESAVED)
def test_after_a_spreadsheet_saved_it(form):
    text = HEAD + "in/é.txt,2024/6,13,1\nin/b.txt,2020/5,359,0\n"
    write_files(".", {"in/é.txt": PATROL, "in/b.txt": PASSES, "a.csv": RESAVED[form](text)})
    done = cli("check", "a.csv")
    assert done.stdout.replace(os.sep, "/") == "in/b.txt: part 2: expected 0, got 358\n"
    assert (done.returncode, done.stderr) == (1, "1 match, 1 differ, 0 failed\n")


@needs_posix
def test_it_reads_what_solve_wrote_wherever_that_was_put():
    names = ["=1+1", "@x", "-x", "+x", "01", 'a,"b"', "a;=b", " a ", "new\nline", "\udcff", "# a"]
    write_files("work/in", {**dict.fromkeys(names, BEAMS), "one pass": "FBFBBFFRLR"})
    Path("work/out").mkdir()
    for output in ("in/answers.csv", "out/answers.csv"):
        cli("solve", "work/in", "--format", "csv", "--output", f"work/{output}", check=True)
    shutil.move("work", "moved")
    for output in ("in/answers.csv", "out/answers.csv"):
        assert cli("check", f"moved/{output}").stderr == "12 match, 0 differ, 0 failed\n"
    with open("moved/in/answers.csv", newline="", errors="replace") as file:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)


def test_the_first_released_format_still_opens():
    text = "file,puzzle,part1,part2,notes,error\n./01,2020/5,357,,no part 2,\nbad,,,,,empty\n"
    write_files(".", {"01": "FBFBBFFRLR", "bad": "", "a.csv": text})
    assert cli("check", "a.csv").stderr.endswith("1 match, 0 differ, 1 failed\n")


def test_inputs_on_another_drive_get_their_whole_path(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("os.path", ntpath)
        patch.setattr("os.sep", "\\")
        folders = [relative_folder(folder, r"C:\out") for folder in (r"D:\in", r"C:\in")]
    assert folders == ["D:/in/", "../in/"]


def test_an_empty_cell_expects_no_answer():
    write_files(".", {"a": PATROL, "a.csv": HEAD + "a,2024/6,13,\n"})
    assert cli("check", "a.csv").stdout == "a: part 2: expected no answer, got 1\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no header"),
        ("name,answer\na,1\n", "no header"),
        (HEAD, "no rows"),
        ("file,part1,part1\na,1,13\n", "twice"),
        (HEAD + "a,2024/6,many,1\n", "line 2: found 'many' as part1"),
        (HEAD + "a,2024/6,13.5,1\n", "line 2: found '13.5'"),
        (HEAD + "a,2024/6,64.000,1\n", "which could mean 64 or 64000"),
        (HEAD + "a,2024/7,13,1\n", "line 2: unknown puzzle"),
        (HEAD + ",2024/6,13,1\n", "line 2: found no file name"),
        (HEAD + "absent,2024/6,13,1\n", "absent: cannot read"),
    ],
)
def test_a_bad_csv(text, words):
    write_files(".", {"a": PATROL, "a.csv": text})
    done = cli("check", "a.csv")
    assert done.returncode == 1
    assert words in done.stderr


PIECES = [*" .-=@';,|\t\n\r\"\\é0_", "a", "file", "part1", ".zip", ".gz", ".tar.gz", ".parquet"]
WORDS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)
NAMES = st.one_of(WORDS, WORDS.map(lambda word: f"{word}\udcff")).filter(lambda x: x.strip("."))
COLUMNS = st.one_of(WORDS, st.sampled_from(["", ".t", "..", "/a", "a/b", "a.zip/b"]))


@needs_linux
@settings(max_examples=60)
@given(st.sets(NAMES, min_size=1, max_size=4), COLUMNS, COLUMNS, WORDS)
@example({"real.zip", "real.gz", "real.parquet", " ", "-"}, ".t", "note", "x" * 140_000)
def test_check_reads_every_file_in_which_solve_named_its_inputs(names, column, other, cell):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_files("in", dict.fromkeys(names, PATROL))
        with zipfile.ZipFile("all.zip", "w") as archive:
            for name in names:
                archive.writestr(name.encode(errors="replace").decode(), BEAMS)
        parquet.write_table(pa.table({other: [cell], column: [PASSES]}), "all.parquet")
        for output in ("a.csv", "a.parquet", "in/a.out", "in/b.out"):
            form = "csv" if output in ("a.csv", "in/a.out") else "parquet"
            paths = "in", "all.zip", "all.parquet"
            cli("solve", *paths, "--format", form, "--output", output, check=True)
            matches = f"{2 * len(names) + 1} match, 0 differ, 0 failed\n"
            assert cli("check", output).stderr == matches


def test_answers_that_name_no_inputs_say_so():
    parquet.write_table(pa.table({"file": ["a"], "text": [PATROL]}), "in.parquet")
    cli("solve", "in.parquet", "--output", "a.parquet", check=True)
    cli("solve", "-", "--output", "a.csv", stdin=PATROL, check=True)
    for name, words in (
        ("a.parquet", "it names no inputs"),
        ("a.csv", "came from standard input"),
        ("in.parquet", "no column part1 or part2"),
    ):
        done = cli("check", name)
        assert (done.returncode, words in done.stderr) == (1, True)


def test_a_difference_in_a_parquet_file():
    write_files(".", {"a": PATROL})
    parquet.write_table(pa.table({"file": ["a"], "part1": [13], "part2": [2]}), "a.parquet")
    assert cli("check", "a.parquet").stdout == "a: part 2: expected 2, got 1\n"
