"""What becomes of each file in a folder."""

import os
import re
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

pytestmark = pytest.mark.usefixtures("in_tmp")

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
GALAXIES = "..#...\n......\n#....#\n......\n"
IN_SOURCE = b"const map = `\n" + PATROL + b"`;\nconsole.log(walk(map));\n"
TIMINGS = "day06   fastest  | slowest\n|- part1  41 us  | 60 us\n|- part2  2.1 ms | 3 ms\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *((name, OTHER_MAP) for name in ("2019/input/18.txt", "y19/18-0.txt", "2019/day18b.txt")),
        ("2022/src/samples/23.txt", "....#..\n..###.#\n#...#.#\n.#...##\n"),
        *((name, GALAXIES) for name in ("2023/data/temp11.txt", "2023/a", "2024/data/temp14.txt")),
        ("2023/day16/scratch.txt", GALAXIES),
        ("examples/cube.txt", "    ..#.\n    ....\n...#....\n........\n    ....\n    .#..\n"),
        ("2021/data/a.txt", PATROL.replace(b".", b"O", 1)),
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


@pytest.mark.parametrize("options", [[], ["--puzzle", "2024/6"]])
def test_the_year_of_a_backup_hides_nothing(options):
    write_files("backup-2025", {"day06/input.txt": PATROL, "day06/cut.txt": PATROL[:-3]})
    rows, _ = rows_of("backup-2025", *options)
    assert [row.get("part1") for row in rows] == [None, 13]


def test_no_path_overrules_a_named_puzzle_and_a_file_that_solves():
    write_files("repo", {"2019/day17/input.txt": PATROL, "2019/day17/more.txt": PATROL})
    assert len(rows_of("repo", "--puzzle", "2024/6", check=True)[0]) == 2
    assert rows_of("repo")[0] == []


@needs_posix
def test_a_file_that_cannot_be_read_fails_whatever_its_name():
    write_files("in", {"shut/17.txt": PATROL, "shut/inner/a": PATROL, "open.txt": PATROL})
    os.symlink("shut/17.txt", "in/link")
    os.chmod("in/shut", 0o444)
    os.chmod(".", 0o755)
    code = """
        import os, pathlib, fastaoc
        fastaoc.solve_table(pathlib.Path("in"))  # imports all that it needs, while it still may
        import fastaoc.files.paths
        os.getuid() or os.setuid(65534)
        table = fastaoc.solve_table(pathlib.Path("in"))
        print([error and error.rpartition(": ")[2] for error in table["error"]])
    """
    found = python(code)
    os.chmod("in/shut", 0o755)
    assert found == str(["permission denied", None, "permission denied", "permission denied"])


def test_answers_above_a_map_change_no_outcome():
    above = b"#part1=13\n#part2=1\n"
    files = {
        "2024/06/a.txt": above + PATROL,
        "2024/16/a.txt": above + b"#########\n#S.....E#\n#########\n",
    }
    write_files("repo", files)
    assert [row["part1"] for row in rows_of("repo", check=True)[0]] == [13]


@pytest.mark.parametrize("threads", [1, 2])
def test_files_of_every_size_in_many_chunks(threads):
    sizes = [8, 130, 130, 361, 362, 130, 700] + [130] * 200 + [350] * 40 + [9] * 300
    made = {size: fastaoc.generate("2024/6", size=size) for size in set(sizes)}
    texts = [
        made[size].replace(b"\n", b"\r" if n % 50 == 3 else b"\n") for n, size in enumerate(sizes)
    ]
    write_files("in", {f"{number:04}": text for number, text in enumerate(texts)})
    table = fastaoc.solve_table(Path("in"), threads=threads)
    assert table["part2"] == [fastaoc.solve(text).part2 for text in texts]


def test_verbose_says_where_the_time_went():
    done = cli("solve", INPUTS, "--verbose", check=True)
    assert re.search(r"reading [\d.]+ s, solving [\d.]+ s, writing [\d.]+ s", done.stderr)


def test_the_year_may_be_that_of_the_working_folder():
    write_files("2023", {"data/temp11.txt": GALAXIES, "data/16.txt": BEAMS})
    assert len(rows_of("data", cwd="2023", check=True)[0]) == 1


@pytest.mark.parametrize("name", ["2024/day06/a.txt", "2024/data/6.txt", "maps/a.txt"])
def test_a_map_without_a_guard_fails_where_it_could_be_ours(name):
    write_files("repo", {name: GALAXIES})
    assert "no guard" in rows_of("repo")[0][0]["error"]


def test_a_map_that_is_cut_off_before_its_guard_fails_under_its_year():
    write_files("2024", {"data/ada.txt": GALAXIES[:-3]})
    assert "a row of 4" in rows_of("2024")[0][0]["error"]


@pytest.mark.parametrize("start", [b"\xef\xbb\xbf", b"My map\n", b"-------- Day 6 --------\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_large_map_is_judged_by_all_its_rows(start, encoding):
    dots = start + (b"." * 1100 + b"\n") * 1000
    texts = {"good": dots + b"^" + b"." * 1099, "cut": dots + b"^.."}
    write_files("in", {name: x.decode("utf-8-sig").encode(encoding) for name, x in texts.items()})
    assert [row.get("part1") for row in rows_of("in")[0]] == [None, 1001]


def test_a_large_file_is_not_read_whole_if_its_start_rules_it_out(monkeypatch):
    write_files("in", {"log.txt": "a line of a log\n" * 100_000})
    monkeypatch.delattr(os, "read")
    assert "0 failed, 1 skipped" in cli("solve", "in").stderr
