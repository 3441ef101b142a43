"""How often `bench` ranks rightly, and how often its gate is right, idle and beside busy loops.

The solvers repeat one small piece of work, so that their true ratios are known by construction.
"""

import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import fastaoc

RUNS, BUDGET, THRESHOLD = 20, 3, 10
LOADS = {"Idle": 0, "Beside four busy loops": 4}
USUAL = 20  # repeats
SOLVER = """
BITS = str.maketrans("FBLR", "0101")

def solve(text):
    for _ in range({repeats}):
        seats = {{int(line, 2) for line in text.translate(BITS).split()}}
        gap = next(seat for seat in range(min(seats), max(seats)) if seat not in seats)
    return max(seats), gap
"""


@contextmanager
def busy_loops(count):
    with ExitStack() as stack:
        for _ in range(count):
            loop = subprocess.Popen([sys.executable, "-c", "while True: pass"])
            stack.callback(stack.enter_context(loop).kill)
        yield


def written(file, repeats):
    file.write_text(SOLVER.format(repeats=repeats))
    return f"{file}:solve"


def race(against, **options):
    return fastaoc.race(against, "2020/5", engines=(), budget=BUDGET, **options)


def ranks(folder, repeats):
    """Return the rank of the usual solver, and that of one with so many repeats."""
    against = {"a": written(folder / "a.py", USUAL), "b": written(folder / "b.py", repeats)}
    found = {row["name"]: row["rank"] for row in race(against)}
    return found["a"], found["b"]


def gate(folder, repeats):
    """Return the verdict on a change from the usual solver to one with so many repeats."""
    if not (folder / ".git").exists():
        written(folder / "gated.py", USUAL)
        git = [
            "git",
            "-C",
            folder,
            "-c",
            "user.name=rates",
            "-c",
            "user.email=rates@example.invalid",
        ]
        for words in (["init", "-q"], ["add", "gated.py"], ["commit", "-qm", "The usual solver"]):
            subprocess.run([*git, *words], check=True)
    rows = race(written(folder / "gated.py", repeats), since="HEAD", threshold=THRESHOLD)
    return next(row["gate"] for row in rows if not row["version_of"])


CLAIMS = {
    "A function that is 5% slower gets a lower rank": lambda folder: ranks(folder, 21) == (1, 2),
    "Two copies of one function are tied": lambda folder: ranks(folder, USUAL) == (1, 1),
    "Unchanged code passes the gate": lambda folder: gate(folder, USUAL) == "passed",
    "Code that is 25% slower fails the gate": lambda folder: gate(folder, 25) == "regressed",
}


def count_right(claim, load, runs=RUNS):
    with tempfile.TemporaryDirectory() as folder, busy_loops(LOADS[load]):
        return sum(CLAIMS[claim](Path(folder)) for _ in range(runs))


def rates():
    for claim in CLAIMS:
        yield claim, {load: [count_right(claim, load), RUNS] for load in LOADS}
