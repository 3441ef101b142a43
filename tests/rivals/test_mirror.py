"""No write by a relative path changes a real file."""

import os
import sys
from pathlib import Path

import pytest

import fastaoc
from solvers import BOARDING, is_right_in_both_parts
from support import needs_posix, snapshot, write_files

pytestmark = pytest.mark.usefixtures("apart", "few_lists")

SOLVE = BOARDING + "print(*solve(open(0).read()))\n"
TARGETS = [
    "../answers.txt",
    "../../top.txt",
    "../other/deep/notes.txt",
    ".hidden/notes.txt",
    "many/2100.txt",
    ".venv/lib/site-packages/notes.txt",
    "large.bin",
]


def verify(solver):
    return fastaoc.verify(solver, "2020/5", budget=0.01)


@pytest.mark.parametrize("solver", ["s.py", f'"{sys.executable}" s.py'], ids=["script", "command"])
def test_writes_near_and_far(solver, monkeypatch, apart):
    writes = f"for path in {TARGETS}: open(path, 'w').write('changed')"
    many = {f"many/{number}.txt": "" for number in range(2100)}
    (day := Path("top/repo/day")).mkdir(parents=True)
    write_files(day, {"s.py": SOLVE + writes} | many | dict.fromkeys(TARGETS, "mine"))
    os.truncate(day / "large.bin", 40 << 20)
    before = snapshot(apart)
    monkeypatch.chdir(day)
    assert is_right_in_both_parts(verify(solver))
    assert snapshot(apart) == before


@needs_posix
def test_a_write_through_the_users_own_link(apart):
    write_files(".", {"day/s.py": SOLVE + "open('link/a', 'w'), open('b', 'w')", "real/a": "mine"})
    Path("day/link").symlink_to(apart / "real")
    Path("day/b").symlink_to(apart / "real/a")
    Path("day/circle").symlink_to(apart / "day")
    assert is_right_in_both_parts(verify("day/s.py"))
    assert Path("real/a").read_text() == "mine"


@needs_posix
@pytest.mark.parametrize("folder", ["os.getcwd()", "'..'"])
def test_a_solver_that_deletes_its_folder(folder):
    write_files("day", {"s.py": f"{SOLVE}import os, shutil\nshutil.rmtree({folder}, True)"})
    before = snapshot()
    assert is_right_in_both_parts(verify("day/s.py"))
    assert snapshot() == before


def test_each_run_finds_the_folder_as_the_user_left_it():
    habits = "import os\nos.mkdir('out')\nassert open('log').read() == 'mine'\n"
    habits += "open('log', 'a').write('x')"
    write_files(".", {"s.py": SOLVE + habits, "log": "mine"})
    assert is_right_in_both_parts(verify("s.py"))


def test_the_mirror_adds_no_digit_to_a_solvers_path(apart):
    digits = "[c for c in {} if c.isdigit()]"
    check = f"assert {digits.format('__file__')} == {digits.format(ascii(str(apart)))}\n"
    write_files(".", {"s.py": check + SOLVE})
    assert is_right_in_both_parts(verify("s.py"))
