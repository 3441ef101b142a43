"""The files that commands write."""

import os
import subprocess
from pathlib import Path

import pytest

from support import (
    BEAMS,
    COMMAND,
    INPUTS,
    PATROL,
    cli,
    cli_process,
    needs_posix,
    write_files,
)

pytestmark = pytest.mark.usefixtures("warm_cache", "in_tmp")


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
    write_files(".", {"answers.csv": "old"})
    assert cli("solve", "mistyped", "--output", "answers.csv").returncode == 1
    assert Path("answers.csv").read_text() == "old"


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
