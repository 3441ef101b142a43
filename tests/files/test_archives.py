"""Archives are read in place."""

import gzip
import io
import lzma
import os
import random
import shutil
import tarfile
import tracemalloc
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
    real = module.sources_in
    monkeypatch.setattr(module, "sources_in", lambda *given: opened.append(1) or real(*given))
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


def special(name, kind, target=""):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = kind, target
    return member, b""


def test_links_and_special_members_of_a_tar():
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


def test_hard_links_in_any_order_take_a_fixed_number_of_passes(monkeypatch):
    texts = [generate("2024/6", seed=seed, size=30) for seed in range(100)]
    order = random.Random(0).sample(range(100), 100)
    members = [(f"{number}", text) for number, text in enumerate(texts)]
    members += [special(f"to {number}", tarfile.LNKTYPE, f"{number}") for number in order]
    Path("all.tgz").write_bytes(gzip.compress(write_archive("tar", members).read_bytes()))
    passes, real = [], gzip._GzipReader._read_gzip_header
    monkeypatch.setattr(
        gzip._GzipReader, "_read_gzip_header", lambda x: passes.append(1) or real(x)
    )
    expected = solve_table(texts + [texts[number] for number in order])["part1"]
    assert (solve_table(Path("all.tgz"))["part1"], len(passes) < 10) == (expected, True)


def test_a_hard_link_has_the_content_that_its_target_had_then():
    link = special("link", tarfile.LNKTYPE, "a")
    members = [("a", PATROL), link, ("a", BEAMS), link, special("more", tarfile.LNKTYPE, "link")]
    assert solve_table(write_archive("tar", members))["part1"] == [13, 13, 18, 18, 18]


@pytest.mark.parametrize("zeros", [0, 4, 512, 3 << 20])
def test_an_xz_may_be_padded_with_zeros(zeros):
    tar = write_archive("tar", [("a", PATROL), ("b", BEAMS)]).read_bytes()

    def errors_of(*streams, cut=0):
        whole = b"".join(lzma.compress(stream, preset=0) + bytes(zeros) for stream in streams)
        Path("all.txz").write_bytes(whole[: -zeros - cut] if cut else whole)
        return list(map(bool, solve_table(Path("all.txz"))["error"]))

    assert errors_of(tar) == errors_of(tar[:700], tar[700:]) == [False, False]
    assert errors_of(tar, tar) == errors_of(tar, cut=4) == [False, False, True]


def peak_of(archive):
    tracemalloc.start()
    table = solve_table(archive)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return table, peak


@pytest.mark.parametrize("declared", [100, 1 << 30])
@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_no_method_inflates_a_member_beyond_its_size_or_the_limit(method, declared):
    with zipfile.ZipFile("all.zip", "w", method) as archive:
        archive.writestr("a.txt", bytes(6 << 20))
        archive.writestr("b.txt", PATROL)
        archive.filelist[0].file_size = declared
    solve_table([b"Title\n" + PATROL])  # so that imports do not count
    table, peak = peak_of(Path("all.zip"))
    lzmas_dictionary = 8 << 20 if method == zipfile.ZIP_LZMA else 0
    assert (table["part1"], peak - lzmas_dictionary < 3 << 20) == ([None, 13], True)


def test_a_tars_header_cannot_fill_the_memory():
    members = [("a", PATROL), (special("name", tarfile.GNUTYPE_LONGNAME)[0], bytes(16 << 20))]
    table, peak = peak_of(write_archive("tar", members))
    assert (table["part1"], peak < 8 << 20) == ([13, None], True)
