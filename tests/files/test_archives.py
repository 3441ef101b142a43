"""Archives are read in place."""

import gzip
import io
import os
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from fastaoc import generate, solve_table
from fastaoc.cli.main import main
from fastaoc.files import tars, zips
from support import BEAMS, PASSES, PATROL, cli, needs_posix, python, write_files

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


def write_archive(kind, members):
    """The names are stored as they are. A member of a tar may be a TarInfo without content."""
    if kind == "zip":
        with zipfile.ZipFile("all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in members:
                archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    else:
        with tarfile.open("all.tar", "w") as archive:
            for name, text in members:
                member = tarfile.TarInfo(name) if isinstance(name, str) else name
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text))
    return Path(f"all.{kind}")


@needs_posix
@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("kind", ["zip", "tar"])
def test_check_finds_every_name_in_any_order_and_reads_the_archive_once(kind, monkeypatch, capsys):
    names = [
        "../../up.txt",
        "/root.txt",
        "",
        "a\\b",
        " a ",
        "x.zip/y",
        "./dot//z",
        "é",
        "twice",
        "twice",
    ]
    texts = [PATROL, BEAMS, PASSES] * 4
    cli(
        "solve",
        write_archive(kind, zip(names, texts, strict=False)),
        "--output",
        "a.csv",
        check=True,
    )
    header, *rows = Path("a.csv").read_text().splitlines(keepends=True)
    Path("a.csv").write_text("".join([header, *rows[::-1], f"all.{kind}/absent,,1,1\n"]))
    module, opened = zips if kind == "zip" else tars, []
    real = module.columns_in
    monkeypatch.setattr(module, "columns_in", lambda *given: opened.append(1) or real(*given))
    assert (main(["check", "a.csv"]), len(opened)) == (1, 1)
    assert capsys.readouterr().err.endswith(
        "not found in the archive\n10 match, 0 differ, 1 failed\n"
    )


@pytest.mark.parametrize("value", [0, 1, 47, 255])
def test_no_damaged_byte_of_a_zip_loses_a_member_in_silence(value):
    archive = write_archive("zip", [("a.txt", PATROL), ("b.txt", BEAMS), ("c.txt", PASSES)])
    whole = archive.read_bytes()
    for place in range(len(whole)):
        archive.write_bytes(whole[:place] + bytes([value]) + whole[place + 1 :])
        table = solve_table(archive)
        assert table["part1"] == [13, 18, 359] or any(table["error"]), place
        assert set(table["part1"]) <= {13, 18, 359, None}


def test_links_and_special_members_of_a_tar():
    def special(name, kind, target=""):
        member = tarfile.TarInfo(name)
        member.type, member.linkname = kind, target
        return member, b""

    members = [("a", PATROL), special("pipe", tarfile.FIFOTYPE)]
    members += [special(f"to {name}", tarfile.LNKTYPE, name) for name in ("a", "pipe", "nothing")]
    done = cli("solve", write_archive("tar", members))
    assert "2 solved, 1 failed, 2 skipped" in done.stderr


@pytest.mark.parametrize("kind", ["zip", "tar"])
def test_whatever_a_decompressor_raises_is_a_failed_row(kind, monkeypatch):
    """Python 3.14's zstd has an error class of its own."""

    def fail(*_):
        raise type("ZstdError", (Exception,), {})("unknown frame")

    archive = write_archive(kind, [("a.txt", PATROL)])
    monkeypatch.setattr(zipfile.ZipExtFile, "read", fail)
    monkeypatch.setattr(tarfile.TarFile, "next", fail)
    assert "unknown frame" in solve_table(archive)["error"][0]


def test_a_python_without_lzma():
    write_archive("zip", [("a.txt", PATROL), ("b.txt", BEAMS)])
    archive_of(FILES, "xztar")
    code = """
        sys.modules["_lzma"] = None
        from fastaoc.cli.main import main
        commands = ("solve all.zip --output a.csv", "check a.csv", "solve all.tar.xz")
        print([main(command.split()) for command in commands])
    """
    assert python(code) == "[0, 0, 1]"


@pytest.mark.parametrize("kind", ["zip", "tar"])
def test_two_archives_that_were_joined_fail_in_solve_and_in_check(kind):
    archive = write_archive(kind, [("a.txt", PATROL)])
    archive.write_bytes(archive.read_bytes() * 2)
    assert "1 solved, 1 failed" in cli("solve", archive, "--output", "answers.csv").stderr
    assert "joined" in cli("check", "answers.csv").stderr
