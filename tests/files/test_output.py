"""The files that commands write."""

import json
import os
import subprocess
from pathlib import Path

import pyarrow as pa
import pytest
from matplotlib.figure import Figure
from pyarrow import parquet

from fastaoc import generate
from fastaoc.files.output import why_precious
from support import (
    BEAMS,
    CASES,
    COMMAND,
    INPUTS,
    PATROL,
    cli,
    cli_process,
    needs_posix,
    snapshot,
    write_files,
)

pytestmark = pytest.mark.usefixtures("in_tmp")


@needs_posix
def test_output_to_a_descriptor_keeps_what_is_there():
    write_files(".", {"a": PATROL, "log": "kept\n"})
    for output in ("/dev/stdout", "/dev/fd/1"):
        with open("log", "a") as log:
            subprocess.run([*COMMAND, "solve", "a", "--part", "1", "--output", output], stdout=log)
    assert Path("log").read_text() == "kept\n13\n13\n"


@needs_posix
@pytest.mark.parametrize("output", ["in/a.txt", "link", "in/damaged.txt", "elsewhere.txt"])
def test_output_never_goes_over_an_input(output):
    files = {"in/a.txt": PATROL, "in/damaged.txt": PATROL[:-3], "elsewhere.txt": BEAMS}
    write_files(".", files)
    os.symlink("in/a.txt", "link")
    assert cli("solve", "in", "--output", output).returncode == 2
    assert all(Path(name).read_bytes() == content for name, content in files.items())


def test_output_inside_the_folder_can_be_written_again():
    write_files("in", {"a.txt": PATROL})
    for _ in range(2):
        assert cli("solve", "in", "--output", "in/answers.csv", check=True).stdout == ""
    assert sorted(os.listdir("in")) == ["a.txt", "answers.csv"]
    assert Path("in/answers.csv").read_text().splitlines()[1] == "a.txt,2024/6,13,1,,"


def test_a_run_that_solves_nothing_keeps_the_old_output():
    cli("solve", INPUTS, "--output", "answers.csv", check=True)
    before = snapshot()
    assert cli("solve", "mistyped", "--output", "answers.csv").returncode == 1
    assert snapshot() == before


@pytest.mark.parametrize(
    "output", ["absent/out.csv", ".", pytest.param("/dev/full", marks=needs_posix)]
)
def test_output_that_cannot_be_written(output):
    done = cli("solve", INPUTS, "--output", output)
    assert done.returncode == 1
    assert f"cannot write {output}" in done.stderr


def test_output_can_be_thrown_away():
    assert cli("solve", INPUTS, "--output", os.devnull, check=True).stdout == ""
    assert os.listdir() == []


def test_a_format_that_does_not_exist_is_refused():
    done = cli("solve", INPUTS, "--output", "a.xlsx")
    assert (done.returncode, os.listdir()) == (2, [])
    assert "table, json, jsonl, csv, parquet" in done.stderr


def test_forced_colour_stays_out_of_a_file():
    cli_process("show", "-", "--output", "a.txt", stdin=PATROL, env={"FORCE_COLOR": 1}, check=True)
    assert "route" in Path("a.txt").read_text()
    assert "\x1b" not in Path("a.txt").read_text()


BENCH = ("bench", "--from", CASES.parent / "saved" / "bench-version-1.json")
LATE_MAP = b"\xef\xbb\xbf" + (b"." * 1100 + b"\n") * 1000 + b"^" + b"." * 1099 + b"\n"


@pytest.mark.parametrize(
    "command",
    [
        *(("solve", INPUTS, "--output", f"a.{end}") for end in ("txt", "csv", "json", "jsonl")),
        *(("solve", "in.parquet", "--output", f"a.{end}") for end in ("csv", "json", "parquet")),
        ("solve", INPUTS, "absent", "--part", "2", "--output", "a.parquet"),
        ("solve", "absent", "map", "--output", "a.jsonl"),
        ("solve", "map", "--part", "1", "--output", "a"),
        *(("show", "map", "--output", f"a.{end}") for end in ("txt", "json", "png", "svg")),
        *((*BENCH, "--output", f"a.{end}") for end in ("txt", "csv", "json", "md")),
        *((*BENCH, "--plot", f"a.{end}") for end in ("png", "pdf")),
    ],
    ids=lambda command: f"{command[0]} {Path(command[1]).name} {command[-1]}",
)
def test_whatever_we_write_may_be_written_again(command):
    write_files(".", {"map": PATROL})
    parquet.write_table(pa.table({"text": [PATROL], "id": ["a;-b"], "n": [[1]]}), "in.parquet")
    cli(*command)
    assert (Path(command[-1]).stat().st_size > 1, why_precious(command[-1], [])) == (True, None)


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json", "a.md"])
def test_the_table_of_a_folder_of_solvers_may_be_written_again(name):
    write_files("all", {"a.sh": "no program"})
    cli("verify", "--each", "all", "--puzzle", "2020/5", "--output", name)
    assert ("a.sh" in Path(name).read_text(), why_precious(name, [])) == (True, None)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(LATE_MAP, id="a map that begins with dots"),
        "my notes\n",
        "print(1)\n",
        "file,part1,part2\nmap,13,1\n",
        json.dumps({"file": "a", "text": PATROL.decode()}),
        b"2024/6 guard patrol, warm calls: my input\n" + PATROL,
        b"file,puzzle,part1,part2,notes,error\n" + PATROL,
        b"PAR1 and then damage",
    ],
)
@pytest.mark.parametrize("command", [("solve", "map"), ("show", "map"), ("verify", "a.py"), BENCH])
def test_no_command_replaces_a_file_that_is_not_our_own(command, content):
    write_files(".", {"map": PATROL, "a.py": "print(1)", "mine": content})
    before, done = snapshot(), cli(*command, "--output", "mine")
    assert (done.returncode, "would be overwritten" in done.stderr) == (2, True)
    assert snapshot() == before


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_a_picture_of_the_users_own_is_not_replaced(name):
    Figure((1, 1), dpi=160).savefig(name)
    assert "other than fastaoc's own" in why_precious(name, [])


def test_a_parquet_file_whose_inputs_come_late_is_not_replaced():
    parquet.write_table(pa.table({"text": [None] * 5000 + [PATROL]}), "late.parquet")
    assert cli("solve", INPUTS, "--output", "late.parquet").returncode == 2


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.jsonl", "a.parquet"])
@pytest.mark.parametrize(
    "other",
    [PATROL.decode(), b"-" + BEAMS[1:], [{"map": PATROL.decode()}], generate("2024/6")[:-3]],
    ids=["string", "bytes", "nested", "damaged"],
)
def test_our_own_output_is_not_replaced_if_it_carries_an_input(name, other):
    columns = {"text": [PATROL] * 100, "other": [None] * 99 + [other]}
    parquet.write_table(pa.table(columns), "in.parquet")
    cli("solve", "in.parquet", "--column", "text", "--output", name, check=True)
    assert why_precious(name, []) == f"{name} holds a puzzle input"
