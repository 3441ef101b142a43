"""`fastaoc solve`: its formats, folders and output files."""

import csv
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

import fastaoc
from support import (
    BEAMS,
    COMMAND,
    HANG_SECONDS,
    INPUTS,
    PASSES,
    PATROL,
    cli,
    on_terminal,
    write_files,
)

pytestmark = pytest.mark.usefixtures("warm_cache", "in_tmp")

FOREIGN = {
    "README.md": "# My solutions\n\n---\n",
    "day06.py": "# guard\nimport sys\n\nprint(sys.stdin.read().count('#'))\n",
    "empty.txt": "",
    "logo.png": b"\x89PNG\r\n\x1a\n\0\0",
    "2020/day03/input.txt": "..#.#..\n#...#.#\n.#....#\n",
    "2023/day11/input.txt": "...#......\n.......#..\n..........\n",
    "2023/day10/input.txt": ".....\n.S-7.\n.|.|.\n.L-J.\n",
    "2015/day03/input.txt": "^>v<^^>>vv<<^v^v\n",
    "2024/day01/input.txt": "3   4\n4   3\n",
    "2015/day03/example.txt": ">",
    "2016/18.txt": "..^^.\n",
    "2019/day17/input.txt": "..#\n^##\n",
    "2024/day25/input.txt": "404 Not Found",
    "2024/day06/example.txt": "",
    "src/lib.rs": "//\n",
    "maze.txt": "#####\n#S..#\n#.#E#\n#####\n",
    "large.log": "a line of a log\n" * 100_000,
}


def rows_of(*arguments, **options):
    done = cli("solve", *arguments, "--format", "json", **options)
    return json.loads(done.stdout), done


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


def test_a_whole_repository():
    ours = {"2024/day06/input.txt": PATROL, "2020/05.in": PASSES, "z": BEAMS}
    write_files("repo", {**FOREIGN, **ours, ".git/copy": PATROL})
    os.symlink("..", "repo/2024/loop")
    os.symlink("self", "repo/self")
    os.mkfifo("repo/pipe")
    rows, done = rows_of("repo", "--verbose", check=True)
    assert [row["file"] for row in rows] == [
        "repo/z",
        "repo/2020/05.in",
        "repo/2024/day06/input.txt",
    ]
    assert f"3 solved, 0 failed, {len(FOREIGN) + 2} skipped" in done.stderr
    assert "repo/logo.png: skipped: binary" in done.stderr


@pytest.mark.parametrize(
    "damaged",
    [
        PATROL[:-3],
        PATROL.replace(b"^", b"."),
        PATROL.replace(b".", b">", 1),
        PATROL.replace(b"#.", b"#\0", 1),
        BEAMS.replace(b"\\", b""),
        PASSES.replace(b"R\n", b"\n", 1),
        fastaoc.generate("2024/6").replace(b"^", b"."),
        b"404 Not Found\n",
    ],
)
def test_a_damaged_input_in_a_folder_fails(damaged):
    write_files("repo", {"bad": damaged, "good": PATROL})
    rows, done = rows_of("repo")
    assert (done.returncode, ["error" in row for row in rows]) == (1, [True, False])


@pytest.mark.parametrize("damaged", [b"", PATROL.decode().encode("cp037"), "#\u2026\n^\u2026"])
@pytest.mark.parametrize("name", ["2024/day06/input.txt", "2024/06.txt"])
def test_whatever_stands_where_our_input_belongs_fails(name, damaged):
    write_files("repo", {name: damaged})
    rows, _ = rows_of("repo")
    assert [list(row) for row in rows] == [["file", "error"]]


@pytest.mark.parametrize("name", ["2024/01.txt", "2024-12-25/a.txt", "day7/a.txt", "monday2020/1"])
def test_numbers_in_a_path_do_not_hide_a_good_input(name):
    write_files("repo", {name: PATROL})
    assert rows_of("repo", check=True)[0][0]["part1"] == 13


def test_paths_on_both_sides_of_an_option():
    write_files(".", {"a": PATROL, "b": BEAMS})
    assert [row["file"] for row in rows_of("a", "--threads", "1", "b")[0]] == ["a", "b"]


def test_output_to_a_descriptor_keeps_what_is_there():
    write_files(".", {"a": PATROL, "log": "kept\n"})
    for output in ("/dev/stdout", "/dev/fd/1"):
        with open("log", "a") as log:
            subprocess.run([*COMMAND, "solve", "a", "--part", "1", "--output", output], stdout=log)
    assert Path("log").read_text() == "kept\n13\n13\n"


def test_a_named_puzzle_skips_the_others_in_a_folder():
    rows, _ = rows_of(INPUTS, "--puzzle", "2023/16", check=True)
    assert [row["puzzle"] for row in rows] == ["2023/16"] * 2


def test_a_named_file_is_never_skipped_and_finding_nothing_fails():
    write_files("repo", FOREIGN)
    rows, done = rows_of("repo/day06.py")
    assert (done.returncode, list(rows[0])) == (1, ["file", "error"])
    rows, done = rows_of("repo")
    assert (done.returncode, rows) == (1, [])
    assert "nothing to solve" in done.stderr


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


@pytest.mark.parametrize("output", ["absent/out.csv", ".", "/dev/full"])
def test_output_that_cannot_be_written(output):
    done = cli("solve", INPUTS, "--output", output)
    assert done.returncode == 1
    assert f"cannot write {output}" in done.stderr


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_a_file_name_cannot_drive_the_terminal(form):
    write_files("in", {"\x1b[31m[bold]good": PATROL, "\x1b[31mbad": PATROL[:-3], "\udcff": BEAMS})
    shown = on_terminal("solve", "in", "--format", form)
    assert "[bold]good" in shown
    assert "\x1b[31m" not in shown


def test_long_work_on_a_terminal_shows_progress():
    write_files("in", {f"{number}": fastaoc.generate("2024/6") for number in range(4)})
    shown = on_terminal("solve", "in", "--engine", "python")
    assert re.search(r"solving.*%", shown)
    assert "4 solved" in shown.rpartition("\x1b[K")[2]


@pytest.mark.parametrize("engine", ["python", "direct"])
def test_ctrl_c_ends_a_batch_and_leaves_no_file(engine):
    """The large map would take hours."""
    write_files("in", {"a": PATROL[:-3], "b": fastaoc.generate("2024/6", size=2000)})
    write_files(".", {"out.csv": "old"})
    command = [*COMMAND, "solve", "in", "--engine", engine, "--output", "out.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        process.stderr.readline()  # the first file's error, which shows that it is under way
        process.send_signal(signal.SIGINT)
        assert process.wait(HANG_SECONDS) == -signal.SIGINT
        assert process.stderr.read() == b""
    assert (sorted(os.listdir()), Path("out.csv").read_text()) == (["in", "out.csv"], "old")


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
