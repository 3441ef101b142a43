"""Archives are read in place."""

import gzip
import os
import shutil
import zipfile
from pathlib import Path

import pytest

from fastaoc import generate, solve_table
from support import BEAMS, PATROL, cli, write_files

pytestmark = pytest.mark.usefixtures("in_tmp")

FILES = {"2023/16.txt": BEAMS, "2024/06.txt": PATROL, "README.md": "# Mine\n", ".git/x": PATROL}


def archive_of(files, kind):
    write_files("in", files)
    made = Path(shutil.make_archive("all", kind, "in"))
    shutil.rmtree("in")
    return Path(made.name)


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_members_are_solved_and_can_be_checked(kind):
    archive = archive_of(FILES, kind)
    assert sorted(solve_table(archive)["part1"]) == [13, 18]
    cli("solve", archive, "--output", "answers.csv", check=True)
    assert cli("check", "answers.csv").stderr == "2 match, 0 differ, 0 failed\n"
    assert sorted(os.listdir()) == [archive.name, "answers.csv"]


def test_one_compressed_file():
    write_files(".", {"a.txt.gz": gzip.compress(PATROL), "cut.gz": gzip.compress(PATROL)[:-9]})
    assert cli("solve", "a.txt.gz", "--part", "1").stdout == "13\n"
    assert "cannot read the compressed file" in cli("solve", "cut.gz").stderr


@pytest.mark.parametrize("kind", ["tar", "gztar"])
def test_the_rows_before_the_damage_are_kept(kind):
    archive = archive_of({f"{n:02}.txt": generate("2024/6", seed=n) for n in range(20)}, kind)
    archive.write_bytes(archive.read_bytes()[: archive.stat().st_size * 3 // 4])
    table = solve_table(archive)
    assert all(table["part1"][:10])
    assert "cannot read the archive" in table["error"][-1]


def test_the_size_limit_holds_for_each_member(monkeypatch):
    with zipfile.ZipFile("all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("2024/day06/input.txt", b"." * (129 << 20), compresslevel=1)
        archive.writestr("b.txt", PATROL)
    table = solve_table(Path("all.zip"))
    assert ("128 MiB" in table["error"][0], table["part1"]) == (True, [None, 13])
