"""Measure what docs/performance.md shows, into benchmarks/recorded. Run it with `make record`.

Each section is a dict of comparisons, and each comparison has the median seconds of its sides,
which took turns. Name sections on the command line to measure only those.
"""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fastaoc import generate, solve_table
from fastaoc.engine.kernels import SOLVE_ONE
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.runtime.callables import DispatchTable
from fastaoc.runtime.library import Library
from fastaoc.runtime.scratch import Scratch
from forms import forms
from hostile import count_quadratic, nanoseconds_a_cell, search_thin
from pipelines import archives, arrow, batches, cluster, folders, generating, parquet
from rates import rates
from shapes import HOSTILE
from turns import at_once, full_size, in_turns, looping

ROOT = Path(__file__).parents[1]
RECORDED = ROOT / "benchmarks" / "recorded"
HUGE, THIN_PATTERNS = 10_000, 500
PEAK_MEMORY = """
import re, sys, time, pathlib, fastaoc
began = time.perf_counter()
fastaoc.solve(pathlib.Path(sys.argv[1]), threads=1)
seconds, status = time.perf_counter() - began, open("/proc/self/status").read()
print(seconds, 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", status)[1]))
"""


def levels():

    def at_level(level, puzzle, texts):
        (library := Library()).level = level
        table = DispatchTable(1)
        table.register(1, [puzzle], b"", True, library.address_of(PUZZLES[puzzle].export))
        call, scratch = table.builtin(library.address_of(SOLVE_ONE)), Scratch()
        return lambda: [call(scratch, puzzle, None, text) for text in texts]

    for puzzle in PUZZLES:
        texts, names = full_size(puzzle, 96 if PUZZLES[puzzle].is_grid else 2000), Library().levels
        yield puzzle, in_turns({n: at_level(n, puzzle, texts) for n in names}, 60, names)


def parts():
    for puzzle in PUZZLES:
        texts = full_size(puzzle, 96 if PUZZLES[puzzle].is_grid else 2000)
        yield (
            puzzle,
            in_turns({"both": looping(texts, puzzle), "one": looping(texts, puzzle, part=1)}, 60),
        )


def thin():
    found = list(search_thin(0, THIN_PATTERNS))
    usual = nanoseconds_a_cell(generate("2023/16", size=400))
    slowest = round(max(cost for _, cost, _ in found) / usual, 1)
    yield (
        "2023/16",
        {"patterns": len(found), "quadratic": count_quadratic(found), "slowest": slowest},
    )


def growth():
    for puzzle in HOSTILE:
        large = [
            generate(puzzle, seed=n, size=10 * PUZZLES[puzzle].official_size) for n in range(3)
        ]
        sides = {"small": looping(full_size(puzzle, 300), puzzle), "large": looping(large, puzzle)}
        yield puzzle, in_turns(sides, 30)


def shapes():
    for puzzle, hostile in HOSTILE.items():
        usual = looping([generate(puzzle, size=1100)], puzzle)
        for shape in hostile:
            large, small = [shape(1100)], [shape(200)]
            times = in_turns({"usual": usual, "large": looping(large, puzzle)}, 7)
            engines = {e: looping(small, puzzle, engine=e) for e in ("tuned", "direct")}
            yield f"{puzzle} {shape.__name__}", times | in_turns(engines, 5, list(engines))


def threads():
    """Time two threads against one. Two independent calls show what the machine has to give."""
    work = {f"One patrol map of {n:,} a side": [generate("2024/6", size=n)] for n in (1300, 4000)}
    with ThreadPoolExecutor(1) as pool:
        for name, texts in work.items():
            one, two = (
                looping(texts * (60_000_000 // len(texts[0])), "2024/6", threads=n) for n in (1, 2)
            )
            sides = {"one": one, "two": two, "control": lambda one=one: at_once(pool, one)}
            yield name, in_turns(sides, 11, ["one", "two"])
        for puzzle in HOSTILE:
            texts = full_size(puzzle, 4000)
            one, two = (lambda n=n, t=texts: solve_table(t, threads=n) for n in (1, 2))
            sides = {"one": one, "two": two, "control": lambda one=one: at_once(pool, one)}
            yield f"`solve_table`, 4,000 of {puzzle}", in_turns(sides, 11, ["one", "two"])


def memory():
    for puzzle in HOSTILE:
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(generate(puzzle, size=HUGE))
            output = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, file.name])
        seconds, peak = map(float, output.split())
        yield puzzle, {"seconds": round(seconds, 2), "bytes a cell": round(peak / HUGE**2, 1)}


def bench(name, *arguments):
    command = [sys.executable, "-m", "fastaoc", "bench", "--output", RECORDED / f"{name}.json"]
    subprocess.run([*command, *arguments], cwd=ROOT, check=True)


SECTIONS = (levels, parts, growth, shapes, thin, threads, memory, rates)
SECTIONS += (forms, generating, batches, folders, archives, arrow, parquet, cluster)
YARDSTICK = "advent-of-code (Rust)=benchmarks/yardstick.py:solve"
RACES = {
    "engines": ("--against", YARDSTICK, "--python", sys.executable, "--budget", "8"),
    "startup": ("--puzzle", "2024/6", "--engines", "tuned", "--startup", "--budget", "8"),
}

if __name__ == "__main__":
    wanted, path = sys.argv[1:], RECORDED / "figures.json"
    for race in (race for race in RACES if race in wanted or not wanted):
        bench(race, *RACES[race])
    for section in (section for section in SECTIONS if section.__name__ in wanted or not wanted):
        figures = json.loads(path.read_text()) | {section.__name__: dict(section())}
        path.write_text(json.dumps(figures, indent=1) + "\n")
