"""No write of a solver changes a real file."""

import ctypes
import os
import runpy
import sys
from functools import partial
from pathlib import Path

import pytest

import fastaoc
from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.rivals import open_workspace
from fastaoc.rivals.launch import Form, Launch, Program
from fastaoc.rivals.running.confinement import CREATE_RULESET
from fastaoc.rivals.running.programs import ProgramRunner
from fastaoc.rivals.running.runner import Site, hook_settings
from solvers import BOARDING, how_it_is_run, is_right_in_both_parts
from support import (
    HANG_SECONDS,
    PASSES,
    installed,
    needs_linux,
    needs_posix,
    run,
    snapshot,
    write_files,
)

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
    assert how_it_is_run(solver)
    assert snapshot(apart) == before


@pytest.mark.parametrize("start", ["", f'"{sys.executable}"'], ids=["script", "command"])
def test_a_python_path_in_front_of_the_solver(start, apart):
    script = f"import helper\n{SOLVE}open({str(apart / 'log')!r}, 'w').write('changed')"
    write_files(".", {"s.py": script, "lib/helper.py": "", "log": "mine"})
    assert how_it_is_run(f"PYTHONPATH=lib {start} s.py")
    assert Path("log").read_text() == "mine"


@needs_posix
def test_a_write_through_the_users_own_link(apart):
    write_files(".", {"day/s.py": SOLVE + "open('link/a', 'w'), open('b', 'w')", "real/a": "mine"})
    Path("day/link").symlink_to(apart / "real")
    Path("day/b").symlink_to(apart / "real/a")
    Path("day/circle").symlink_to(apart / "day")
    assert how_it_is_run("day/s.py")
    assert Path("real/a").read_text() == "mine"


@needs_posix
@pytest.mark.parametrize("folder", ["os.getcwd()", "'..'"])
def test_a_solver_that_deletes_its_folder(folder):
    write_files("day", {"s.py": f"{SOLVE}import os, shutil\nshutil.rmtree({folder}, True)"})
    before = snapshot()
    assert how_it_is_run("day/s.py")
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
    assert how_it_is_run("s.py")


REWRITES = """
from pathlib import Path
def solve_file():
    path = Path({path!r})
    path.write_text(path.read_text().replace("\\r", ""))
    return solve(path.read_text())
"""


@pytest.mark.parametrize("solver", ["s.py", "helped.py", "s.py:solve_file"])
def test_an_input_that_is_written_back_by_its_absolute_path(solver, apart):
    script = BOARDING + REWRITES.format(path=str(apart / "data/input.txt"))
    files = {"day/s.py": script + "if __name__ == '__main__': print(*solve_file())"}
    files["day/helped.py"] = "import s\nprint(*s.solve_file())"
    write_files(".", files | {"data/input.txt": PASSES})
    before = snapshot()
    assert (is_right_in_both_parts(verify(f"day/{solver}")), snapshot()) == (True, before)


@pytest.mark.parametrize(
    "tool", [fastaoc.verify, partial(fastaoc.race, engines=())], ids=["verify", "race"]
)
def test_a_function_object_leaves_the_files_beside_its_module(tool, apart):
    logs = "from os import remove\ndef logs(text):\n    remove(__file__ + '.log')\n"
    logs += "    open(__file__ + '.log', 'w').write(text)\n"
    logs += "    return solve(open(__file__ + '.log').read())"
    write_files(".", {"s.py": BOARDING + logs, "s.py.log": "mine"})
    before, function = snapshot(), runpy.run_path(str(apart / "s.py"))["logs"]
    result = tool(function, "2020/5", budget=0.01)
    assert ((result[0] if isinstance(result, list) else result)["verdict"], snapshot()) == (
        "right",
        before,
    )


@needs_linux
@pytest.mark.parametrize(
    ("write", "verdict"),
    [
        ("os.system(f'rm {path}; echo new >{path}')", "right"),
        ("ctypes.CDLL(None).truncate(path.encode(), 9)", "right"),
        ("sqlite3.Connection(path).execute('create table t (x)')", "cannot run"),
    ],
)
def test_linux_refuses_a_write_that_no_hook_sees(write, verdict, apart):
    if ctypes.CDLL(None).syscall(CREATE_RULESET, None, 0, 1) < 3:
        pytest.skip("needs Landlock, from Linux 6.2")
    script = f"import ctypes, os, sqlite3\npath = {str(apart / 'mine')!r}\n{SOLVE}{write}"
    write_files(".", {"s.py": script, "mine": ""})
    before = snapshot()
    assert (verify("s.py").verdict, snapshot()) == (verdict, before)
    run([sys.executable, "s.py"], stdin=PASSES, check=True)
    assert snapshot() != before


# Each line is run with the working folder's real path as `top`, and then every file is listed.
CHANGES = """
(top / "a").write_text("new")
with open(top / "b", "a") as file: file.write(" more"); print(file.name == str(top / "b"))
with open(top / "c", "r+") as file: file.write("M")
with io.FileIO(top / "d", "w") as file: file.write(b"raw")
os.write(os.open(top / "e", os.O_WRONLY | os.O_TRUNC), b"by descriptor")
os.truncate(top / "f", 1)
open(top / "a", "x")
open(top / "absent/a", "w")
os.remove(top / "g")
os.remove(top / "g")
(top / "g").write_text("again")
os.rename(top / "h", top / "moved")
os.replace(src=top / "moved", dst=top / "i")
(top / "made/deep").mkdir(parents=True); (top / "made/deep/a").write_text("deep")
os.mkdir(top / "tree")
os.rmdir(top / "tree")
os.rename(top / "tree", top / "made/tree")
shutil.copytree(top / "made", top / "copied")
shutil.move(top / "j", tempfile.mkdtemp())
shutil.copy2(top / "a", top / "k")
shutil.rmtree(top / "other"); os.mkdir(top / "other")
os.removedirs(top / "empty/inner")
os.chmod(top / "l", 0o600); print(oct(os.stat(top / "l").st_mode))
os.link(top / "l", top / "hard"); (top / "hard").write_text("through a hard link")
os.symlink(top / "m", top / "soft"); (top / "soft").write_text("through a new link")
(top / "link").write_text("through the user's link")
os.unlink(top / "link")
os.unlink("n", dir_fd=os.open(top, os.O_RDONLY))
with tempfile.NamedTemporaryFile(dir=top, delete=False) as file: os.replace(file.name, top / "o")
for line in fileinput.input(top / "p", inplace=True): print(line.upper(), end="")
open("q", "w").write("relative"); os.remove("r")
os.chdir(top); open("s", "w").write("after chdir")
with sqlite3.connect(top / "db") as db: db.execute("create table t (x)")
print(sqlite3.connect(f"file:{top}/db", uri=True).execute("select * from t").fetchall())
with shelve.open(str(top / "shelf")) as shelf: shelf["key"] = 1
with shelve.open(str(top / "shelf"), "r") as shelf: print(dict(shelf))
subprocess.run([sys.executable, "-c", "import os; os.remove('t')"])
print(isinstance(open(top / "a", "rb", 0), io.FileIO), open(os.devnull, "w").write("x"))
"""
CHANGER = """
import fileinput, io, os, shelve, shutil, sqlite3, subprocess, sys, tempfile
from pathlib import Path
top = Path({top!r})
for line in {changes!r}.splitlines():
    try:
        exec(line)
    except OSError as error:
        print(line, type(error).__name__)
for path in sorted(top.rglob("*")):
    print(path.relative_to(top), path.is_file() and path.name != "s.py" and path.read_bytes()[:20])
"""


@needs_posix
@pytest.mark.parametrize("version", [None, "3.9", "3.13"])
def test_every_change_goes_to_a_copy_and_is_seen_as_it_would_be_by_hand(version, apart):
    python, top = installed(version) if version else sys.executable, apart / "top"
    names = [*"abcdefghijklmnopqrstu", "tree/a", "tree/inner/b", "other/a", "other/inner/b"]
    write_files(top, {name: f"mine: {name}" for name in names})
    write_files(top, {"s.py": CHANGER.format(top=str(top), changes=CHANGES)})
    (top / "empty/inner").mkdir(parents=True)
    (top / "link").symlink_to(top / "u")
    before, mode = snapshot(), (top / "l").stat().st_mode
    with open_workspace() as workspace:
        (mirror := workspace.new_mirror()).add_folder(top)
        program = Program(Form.COMMAND, "s.py", (str(python), "s.py"), hook_settings())
        runner = ProgramRunner(Launch(program, top), Site(workspace, mirror, PUZZLES["2020/5"]))
        (result,) = runner.run([Case(PASSES, None)], HANG_SECONDS)
    assert (result.failure, snapshot(), (top / "l").stat().st_mode) == (None, before, mode)
    assert result.stdout == run([python, "s.py"], cwd=top, env={"TMPDIR": apart}, check=True).stdout
    assert snapshot() != before


@needs_posix
def test_temporary_files_go_with_the_workspace(apart, monkeypatch):
    write_files(
        ".", {"s.py": f"import os, tempfile\ntempfile.mkstemp()\nos.system('mktemp >&2')\n{SOLVE}"}
    )
    (apart / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(apart / "temp"))
    monkeypatch.setattr("tempfile.tempdir", None)
    assert (bool(how_it_is_run("s.py")), os.listdir("temp")) == (True, [])
