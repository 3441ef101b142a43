"""`fastaoc solve` and its formats."""

import csv
import json
import re
import signal
import subprocess

import pytest

import fastaoc
from fastaoc.cli.options import expand
from fastaoc.rivals.running.commands import words_of
from support import (
    BEAMS,
    COMMAND,
    HANG_SECONDS,
    INPUTS,
    PASSES,
    PATROL,
    cli,
    needs_posix,
    on_terminal,
    rows_of,
    run,
    snapshot,
    write_files,
)

pytestmark = pytest.mark.usefixtures("in_tmp")


def test_a_table():
    write_files(".", {"a.txt": PATROL})
    done = cli("solve", "a.txt", check=True)
    assert done.stdout == "file   puzzle    part 1   part 2\na.txt  2024/6        13        1\n"
    assert done.stderr == ""


def test_json_rows_and_going_on_past_a_bad_file():
    write_files(".", {"a": PASSES})
    rows, done = rows_of("absent", "a", "-", stdin=BEAMS)
    assert rows == [
        {"file": "absent", "error": "cannot read the file: no such file or directory"},
        {"file": "a", "puzzle": "2020/5", "part1": 359, "part2": 358, "notes": []},
        {"file": "-", "puzzle": "2023/16", "part1": 18, "part2": 18, "notes": []},
    ]
    assert done.returncode == 1
    summary = r"2 solved, 1 failed, 0 skipped in [\d.]+ s, [\d,.]+ inputs a second"
    assert re.fullmatch(summary, done.stderr.splitlines()[-1])


def test_the_formats_hold_the_same_rows():
    rows, _ = rows_of(INPUTS)
    lines = cli("solve", INPUTS, "--format", "jsonl").stdout.splitlines()
    assert list(map(json.loads, lines)) == rows
    table = csv.DictReader(cli("solve", INPUTS, "--format", "csv").stdout.splitlines())
    assert [(r["file"], int(r["part2"])) for r in table] == [(r["file"], r["part2"]) for r in rows]


def test_one_part_is_a_bare_number():
    assert cli("solve", "-", "--part", "1", stdin=PATROL).stdout == "13\n"
    noted = cli("solve", "-", "--part", "2", stdin=b"My input\n" + PATROL, check=True)
    assert (noted.stdout, noted.stderr) == (
        "1\n",
        "fastaoc: standard input: line 1: ignored a title\n",
    )


def test_a_missing_part_is_no_bare_number():
    done = cli("solve", "-", "--part", "2", stdin=b"FBFBBFFRLR")
    assert (done.returncode, done.stdout) == (1, "")
    assert "no free seat" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["solve"],
        ["--verbose", "solve", "-"],
        ["--verbose", "solve"],
        ["solve", "-", "-"],
        ["solve", "-", "--threads", "0"],
        ["solve", "-", "--puzzle", "6"],
    ],
)
def test_wrong_usage(arguments):
    done = cli(*arguments)
    assert (done.returncode, done.stdout) == (2, "")


def test_help_and_version():
    assert "examples:" in cli("solve", "--help").stdout
    assert cli("--version").stdout == f"fastaoc {fastaoc.__version__}\n"


def test_paths_on_both_sides_of_an_option():
    write_files(".", {"a": PATROL, "b": BEAMS})
    assert [row["file"] for row in rows_of("a", "--threads", "1", "b")[0]] == ["a", "b"]


def test_a_path_that_looks_like_an_option():
    write_files(".", {"-a": PATROL})
    assert cli("solve", "--part", "1", "--", "-a").stdout == "13\n"
    assert cli("solve", "./-a", "--part", "1", "--", "-a").stdout.count(" 13") == 2


@pytest.mark.parametrize(("name", "value"), [("threads", 0), ("part", 3), ("engine", "fast")])
def test_a_wrong_option_is_refused_in_the_words_of_the_python_function(name, value):
    with pytest.raises(ValueError) as caught:
        fastaoc.solve(PATROL, **{name: value})
    assert cli("solve", "-", f"--{name}", value).stderr.endswith(f"error: {caught.value}\n")


@needs_posix
@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_a_file_name_cannot_drive_the_terminal(form):
    write_files("in", {"\x1b[31m[bold]good": PATROL, "\x1b[31mbad": PATROL[:-3], "\udcff": BEAMS})
    shown = on_terminal("solve", "in", "--format", form)
    assert "[bold]good" in shown
    assert "\x1b[31m" not in shown


def test_long_work_on_a_terminal_shows_progress():
    write_files("in", {f"{number}": PATROL for number in range(4)})
    write_files(".", {"sitecustomize.py": "import fastaoc.cli.progress as p; p.DELAY_SECONDS = 0"})
    shown = on_terminal("solve", "in", "--engine", "python", env={"PYTHONPATH": "."})
    assert re.search(r"solving.*%", shown)
    assert "4 solved" in shown.rpartition("\x1b[K")[2]


@needs_posix
@pytest.mark.parametrize("engine", ["python", "direct"])
def test_ctrl_c_ends_a_batch_and_leaves_no_file(engine):
    """The large map would take many seconds."""
    write_files("in", {"a": PATROL[:-3], "b": fastaoc.generate("2024/6", size=1000)})
    cli("solve", INPUTS, "--output", "out.csv", check=True)
    before = snapshot()
    command = [*COMMAND, "solve", "in", "--engine", engine, "--output", "out.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        process.stderr.readline()  # the first file's error, which shows that it is under way
        process.send_signal(signal.SIGINT)
        assert process.wait(HANG_SECONDS) == -signal.SIGINT
        assert process.stderr.read() == b"fastaoc: interrupted; nothing was written to out.csv\n"
    assert snapshot() == before


@needs_posix
def test_rows_stream_and_a_closed_pipe_ends_it_quietly():
    write_files(".", {"a": PATROL})
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "solve", "a", "-", "--format", "jsonl"], **pipes) as process:
        assert json.loads(process.stdout.readline())["part1"] == 13  # while stdin is still open
        process.stdout.close()
        process.stdin.write(PATROL)
        process.stdin.close()
        assert process.wait(HANG_SECONDS) == -signal.SIGPIPE
        assert process.stderr.read() == b""


@needs_posix
def test_closed_streams():
    without_stdout = run(["sh", "-c", '"$@" >&-', "sh", *COMMAND, "solve", INPUTS])
    assert (without_stdout.returncode, without_stdout.stderr.count("\n")) == (1, 1)
    without_stderr = run(["sh", "-c", '"$@" 2>&-', "sh", *COMMAND, "solve", "absent"])
    assert (without_stderr.returncode, without_stderr.stdout) == (1, "")


def test_on_windows_wildcards_are_expanded_and_backslashes_kept(monkeypatch):
    write_files(".", {"a.txt": "", "b.txt": ""})
    monkeypatch.setattr("sys.platform", "win32")
    assert expand(["*.txt", "*.csv"]) == ["a.txt", "b.txt", "*.csv"]
    monkeypatch.setattr("shutil.which", lambda _: None)
    assert words_of(r'bin\day.exe "C:\my files\a"') == [r"bin\day.exe", r"C:\my files\a"]
