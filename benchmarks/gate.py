"""How often `bench --compare --threshold 10` is right, on a quiet and on a busy machine.

Each run races the engines and three solvers, each also in a version that does its work twice. Every
run is compared with every other run that was made on the quiet machine.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from pathlib import Path

import fastaoc
from fastaoc.bench import changes, record
from fastaoc.bench.results import INCONCLUSIVE, PASSED, REGRESSED

THRESHOLD, BUDGET, TWICE = 10, 2, " twice"
SPIN = "while True: pass"
CHURN = "memory = bytearray(1 << 26)\nwhile True: bytes(memory)"
LOADS = {"quiet": (), "one busy loop": (SPIN,), "four loops, two on memory": (SPIN, CHURN) * 2}
PYTHON = """
def solve(text):
    for _ in range({times}):
        seats = {{int(p.translate(str.maketrans("FBLR", "0101")), 2) for p in text.split()}}
        gap = next(seat for seat in range(min(seats), max(seats)) if seat not in seats)
    return max(seats), gap
"""
KERNEL = """
import fastaoc
def solve(text: bytes):
    return [fastaoc.solve(text) for _ in range({times})][0]
"""
PROGRAM = """
#include <stdio.h>
int main(void) {{
    char pass[16];
    int low = 1024, high = 0, sum = 0;
    for (volatile long step = 0; step < {times} * 30000000L; step++);
    while (scanf("%15s", pass) == 1) {{
        int seat = 0;
        for (int n = 0; n < 10; n++) seat = 2 * seat + !(pass[n] & 4);
        low = seat < low ? seat : low, high = seat > high ? seat : high, sum += seat;
    }}
    printf("%d %d\\n", high, (low + high) * (high - low + 1) / 2 - sum);
}}
"""
# Each race has its puzzle, its engines, and its solvers' sources.
RACES = (
    ("2020/5", ("python", "tuned"), {"plain.py:solve": PYTHON, "program.c": PROGRAM}),
    ("2024/6", ("direct", "tuned"), {"kernel.py:solve": KERNEL}),
)


@contextmanager
def loaded_with(programs):
    with ExitStack() as stack:
        for program in programs:
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", program]))
            stack.callback(process.kill)
        yield


def measure(folder, name):
    runs = []
    for number, (puzzle, engines, sources) in enumerate(RACES):
        against = {}
        for (solver, source), times in ((each, n) for each in sources.items() for n in (1, 2)):
            (own := folder / f"times{times}").mkdir(exist_ok=True)
            (own / solver.partition(":")[0]).write_text(source.format(times=times))
            against[solver + TWICE * (times - 1)] = str(own / solver)
        path = folder / f"{name} {number}.json"
        if not path.exists():
            fastaoc.race(against, puzzle, engines=engines, budget=BUDGET).save(path)
        runs.append(record.load(str(path)))
    runs[0].tables += runs[1].tables
    return runs[0]


def unchanged(run, saved):
    """The worst verdict of any row."""
    for table in (run := deepcopy(run)).tables:
        table.rows = [row for row in table.rows if not row.name.endswith(TWICE)]
    changes.review(run, saved, THRESHOLD)
    return max(
        (row.gate or PASSED for _, row in run.rows()), key=[PASSED, INCONCLUSIVE, REGRESSED].index
    )


def doubled(run, saved):
    """The verdict of each solver. A function's whole process is not twice as slow."""
    for table in (run := deepcopy(run)).tables:
        own = ".c" if table.kind == "process" else ":solve"
        table.rows = [row for row in table.rows if row.name.endswith(own + TWICE)]
        for row in table.rows:
            row.name = row.name.removesuffix(TWICE)
    changes.review(run, saved, THRESHOLD)
    return [row.gate for _, row in run.rows()]


def rates(folder, count):
    """The loads take turns, so that the machine's own moods fall on all of them alike."""
    runs = {load: [] for load in LOADS}
    for number in range(count):
        for load, programs in LOADS.items():
            with loaded_with(programs):
                runs[load].append(measure(folder, f"{load} {number}"))
    for load, own in runs.items():
        pairs = [(run, saved) for run in own for saved in runs["quiet"] if run is not saved]
        same = Counter(unchanged(*pair) for pair in pairs)
        slower = Counter(verdict for pair in pairs for verdict in doubled(*pair))
        yield load, {"runs": count, "unchanged": same, "twice as slow": slower}


def gate():
    with tempfile.TemporaryDirectory() as folder:
        yield from rates(Path(folder), 10)
