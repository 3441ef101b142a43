"""A solver's source, and `--since`, which races it as it was at a git revision."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fastaoc
from solvers import BOARDING, changed
from support import cli, needs_posix, snapshot, write_files

pytestmark = [
    pytest.mark.usefixtures("apart"),
    pytest.mark.skipif(not shutil.which("git"), reason="needs git"),
]

WRONG = changed(BOARDING, "max(seats),", "max(seats) + 1,")
SLEEPING = changed(BOARDING, "    return", "    __import__('time').sleep(0.2)\n    return")
SCRIPT = "import sys, helper\nprint(*helper.solve(sys.stdin.read()))"


def git(*words):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    return subprocess.check_output(["git", *identity, *words], text=True).strip()


def commit(files):
    write_files(".", files)
    git("init", "-q"), git("add", "."), git("commit", "-qm", "next")
    return git("rev-parse", "HEAD")


def race(against, **options):
    usual = {"inputs": fastaoc.generate("2020/5", size=40), "engines": (), "budget": 1e-4}
    return fastaoc.race(against, "2020/5", **usual | options)


def test_a_rivals_row_names_its_source_and_its_commit():
    first = commit({"f.py": "from helper import solve", "helper.py": BOARDING})
    (before,) = race("f.py:solve")
    write_files(".", {"helper.py": BOARDING + "\n", "new.py": BOARDING})
    after, untracked = sorted(race(["f.py:solve", "new.py:solve"]), key=lambda row: row["name"])
    assert before["commit"] == after["commit"] == first
    assert (before["modified"], after["modified"], untracked["commit"]) == (False, True, None)
    assert len({row["source_digest"] for row in (before, after, untracked)} - {None}) == 3


@pytest.mark.parametrize(
    "solver",
    [
        "f.py:solve",
        "f:solve",
        "s.py",
        pytest.param(f"{sys.executable} s.py", marks=needs_posix, id="a command"),
        pytest.param(lambda: Path("f.py").resolve(), id="a whole path"),
        pytest.param(lambda: runpy.run_path("helper.py")["solve"], id="a function"),
    ],
)
def test_the_revision_runs_its_own_modules_and_the_working_copy_stays(solver):
    first = commit({"f.py": "from helper import solve", "s.py": SCRIPT, "helper.py": WRONG})
    write_files(".", {"helper.py": BOARDING})
    before = snapshot()
    results = race({"it": solver() if callable(solver) else solver}, since="HEAD")
    found = [(row["name"], row["verdict"], row["commit"]) for row in results]
    assert found == [("it", "right", first), ("it @ HEAD", "wrong", first)]
    assert (snapshot(), "fastaoc-" in repr(results)) == (before, False)


def test_the_import_path_leads_to_the_revision_too(monkeypatch):
    commit({"f.py": "from helper import solve", "lib/helper.py": WRONG})
    write_files(".", {"lib/helper.py": BOARDING})
    monkeypatch.setenv("PYTHONPATH", "lib")
    assert [row["verdict"] for row in race("f.py:solve", since="HEAD")] == ["right", "wrong"]


def test_several_revisions_are_a_history_and_the_newest_is_the_gate():
    for source in (BOARDING + "\n", BOARDING):
        commit({"f.py": source})
    write_files(".", {"f.py": SLEEPING, "in": fastaoc.generate("2020/5", size=40)})
    options = (
        "--engines=none",
        "--budget=1e-4",
        "--since=HEAD~1",
        "--since=HEAD",
        "--threshold=10",
    )
    done = cli("bench", "in", "--against=f=f.py:solve", *options)
    lines = {line.split("  ")[0]: line for line in map(str.strip, done.stdout.splitlines())}
    assert (done.returncode, "regression: f on 2020/5 takes" in done.stderr) == (1, True)
    assert ("slower than @ HEAD " in lines["f"], "@ HEAD~1" in lines["f @ HEAD"]) == (True, True)


@pytest.mark.parametrize(
    ("solver", "revision", "words"),
    [
        ("f.py", "absent", "has no revision 'absent'"),
        ("f.py", "--all", "has no revision '--all'"),
        ("new.py", "HEAD", "new.py was not in git at HEAD"),
        ("../outside.py", "HEAD", "outside.py has no earlier version; git says"),
    ],
)
def test_a_solver_without_that_past_is_refused(solver, revision, words):
    commit({"f.py": BOARDING})
    write_files(".", {"new.py": BOARDING, "../outside.py": BOARDING})
    done = cli("bench", "--against", solver, f"--since={revision}")
    assert (done.returncode, words in done.stderr) == (2, True)
