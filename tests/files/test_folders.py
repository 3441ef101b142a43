"""What becomes of each file in a folder."""

import os
from pathlib import Path

import pytest

import fastaoc
from support import (
    BEAMS,
    INPUTS,
    PASSES,
    PATROL,
    cli,
    needs_posix,
    python,
    rows_of,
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


@needs_posix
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


@pytest.mark.parametrize("damaged", [b"", PATROL[:-3], "#\u2026\n^\u2026"])
@pytest.mark.parametrize("name", ["2024/day06/input.txt", "2024/06.txt"])
def test_whatever_stands_where_our_input_belongs_fails(name, damaged):
    write_files("repo", {name: damaged})
    rows, _ = rows_of("repo")
    assert [list(row) for row in rows] == [["file", "error"]]


def test_a_file_that_is_named_as_our_input_is_never_skipped():
    write_files("repo", {"2024/day06/input.txt": PATROL.decode().encode("cp037")})
    assert list(rows_of("repo")[0][0]) == ["file", "error"]


@pytest.mark.parametrize("name", ["2024/01.txt", "2024-12-25/a.txt", "day7/a.txt", "monday2020/1"])
def test_numbers_in_a_path_do_not_hide_a_good_input(name):
    write_files("repo", {name: PATROL})
    assert rows_of("repo", check=True)[0][0]["part1"] == 13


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


OTHER_MAP = "#########\n#b.A.@.a#\n#########\n"
IN_SOURCE = b"const map = `\n" + PATROL + b"`;\nconsole.log(walk(map));\n"
TIMINGS = "day06   fastest  | slowest\n|- part1  41 us  | 60 us\n|- part2  2.1 ms | 3 ms\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *((name, OTHER_MAP) for name in ("2019/input/18.txt", "y19/18-0.txt", "2019/day18b.txt")),
        ("2022/src/samples/23.txt", "....#..\n..###.#\n#...#.#\n.#...##\n"),
        ("2024/day06/example.js", IN_SOURCE),
        ("bench-results/2024/day06.txt", TIMINGS),
        ("2022/day01/input.txt", b"\0GITCRYPT\0\x01\x02"),
    ],
)
def test_what_is_none_of_ours_is_skipped(name, content):
    write_files("repo", {name: content, "good": PATROL})
    assert [row["part1"] for row in rows_of("repo", check=True)[0]] == [13]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\0GITCRYPT\0\x01\x02", "git-crypt"),
        ("version https://git-lfs.example/spec/v1\noid sha256:0\nsize 9\n", "Git LFS"),
        (
            "<html>\n<head><title>500 Internal Server Error</title></head>\n</html>\n",
            "server-error",
        ),
    ],
)
def test_what_hides_one_of_our_inputs_is_named(content, words):
    write_files("repo", {"2024/day06/input.txt": content})
    assert words in rows_of("repo")[0][0]["error"]


def test_every_command_finds_the_same_files():
    maps = {
        f"aoc2024/{n}.txt": b"Title\n" + fastaoc.generate("2024/6", seed=n, size=9)
        for n in range(7)
    }
    write_files(".", maps | {"aoc2024/notes.md": "# Notes\n", "aoc2024/a.py": "print(1)\n"})
    assert (
        len(rows_of("aoc2024", check=True)[0])
        == len(fastaoc.solve_table(Path("aoc2024"))["file"])
        == 7
    )
    done = cli("bench", "aoc2024", "--engines", "tuned", "--budget", "0.1", check=True)
    assert ("7 given inputs" in done.stdout, done.stderr.count("skipped 2 files")) == (True, 1)


@needs_posix
def test_a_tree_deeper_than_the_recursion_limit():
    write_files(".", {"in/" + "a/" * 150 + "input.txt": PATROL})
    code = """
        import pathlib, fastaoc
        sys.setrecursionlimit(100)
        print(fastaoc.solve_table(pathlib.Path("in"))["part1"])
    """
    assert python(code) == "[13]"
