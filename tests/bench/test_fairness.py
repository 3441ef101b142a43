"""Who meets whom in `bench`, and what a row says was timed."""

import shutil
import subprocess
from pathlib import Path
from statistics import median

import pytest

import fastaoc
from fastaoc.bench import compiling
from fastaoc.bench.estimates import fill_in
from fastaoc.bench.results import Row, Table
from fastaoc.rivals.child import meter
from solvers import BOARDING
from support import PASSES, ROOT, UNDER_WINE, needs_linux, needs_two_cores, write_files

pytestmark = pytest.mark.usefixtures("warm_cache", "apart")

SCRIPT = BOARDING + "answers = solve(open('input').read())\n"
SEPARATE = """
def part1(text): return solve(text)[0]
def part2(text): return solve(text)[1]
"""
LIBRARY = """
#include <stddef.h>
#include <stdint.h>
void solve(const char *text, size_t size, int64_t parts[2]) {
    for (size_t start = 0; start < size; start += 11) {
        int64_t seat = 0;
        for (int n = 0; n < 10; n++) seat = 2 * seat + !(text[start + n] & 4);
        if (seat > parts[0]) parts[0] = seat;
    }
}
"""
PROGRAM = """
#include <stdio.h>
int main(void) {
    static char text[1 << 16];
    int64_t parts[2] = {0};
    solve(text, fread(text, 1, sizeof text, stdin), parts);
    printf("%d\\n", (int)parts[0]);
}
"""
needs_c = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


def race(*against, **options):
    return fastaoc.race(against, "2020/5", **{"budget": 0.1, "engines": (), **options})


def ranked(results):
    """By each table's kind and parts, the names that have a rank."""
    tables = results._run.tables
    return {(t.kind, *t.parts): {row.name for row in t.rows if row.rank} for t in tables}


def test_a_rival_that_answers_one_part_meets_engines_that_do_that_part():
    write_files(".", {"one.py": SCRIPT + "print(answers[0])", "both.py": BOARDING})
    results = race("one.py", "both.py:solve", engines=["python"])
    assert ranked(results) == {
        ("warm", 1, 2): {"python", "both.py:solve"},
        ("warm", 1): {"python"},
        ("process", 1): {"python", "one.py"},
    }
    hows = [row["how"] for row in results if row["name"] == "python"]
    assert ["part=1" in how for how in hows] == [False, True, True]
    assert "boarding passes, part 1, whole processes" in repr(results)


def test_each_part_gets_a_table_in_which_only_equal_work_is_ranked():
    told = (ROOT / "src/fastaoc/puzzles/boarding/baseline.py").read_text()
    told += "\ndef told(text: bytes, part: int | None = None):\n    return solve(text, part)[:2]\n"
    second = BOARDING + "def second(text): return solve(text)[1]"
    write_files(".", {"a.py": BOARDING + SEPARATE, "b.py": second, "c.py": told})
    results = race("a.py", "b.py:solve", "b.py:second", "c.py:told", part=(1, 2))
    assert ranked(results) == {
        ("warm", 1): {"a.py", "c.py:told"},
        ("warm", 2): {"a.py", "b.py:solve", "b.py:second", "c.py:told"},
    }
    whole, other = (
        next(r for r in results if r["name"] == n) for n in ("b.py:solve", "b.py:second")
    )
    assert (whole["parts"], "solves part 2 as well" in whole["note"]) == ([1, 2], True)
    assert (other["status"], other["note"]) == ("left out", "does not solve part 1")


@needs_two_cores
@pytest.mark.skipif(UNDER_WINE, reason="Wine's clocks are too coarse to count threads")
def test_each_count_of_threads_gets_a_row_and_overrules_the_users_settings(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "7")
    names = ("NUMBA", "OMP", "OPENBLAS", "RAYON")
    variables = " ".join(f"${name}_NUM_THREADS" for name in names)
    telling = f"import os; os.system('echo {variables} >> {Path('log').resolve()}')\n"
    write_files(".", {"f.py": telling + BOARDING})
    results = race("f.py:solve", engines=["tuned"], threads=[1, 2])
    rows = sorted((row["name"], row["thread_limit"], row["threads"]) for row in results)
    assert rows[:4] == [
        ("f.py:solve", 1, 1),
        ("f.py:solve", 2, 1),
        ("tuned", 1, 1),
        ("tuned", 2, 1),
    ]
    assert {"1 1 1 1", "2 2 2 2"} <= set(Path("log").read_text().splitlines())


@needs_linux
def test_memory_is_that_of_the_contenders_own_process():
    ours = bytearray(b"x") * 200_000_000  # a child must not be charged for this
    greedy = "kept = bytearray(b'x') * 100_000_000\n"
    files = {"f.py": BOARDING, "g.py": greedy + BOARDING, "s.py": SCRIPT + "print(*answers)"}
    write_files(".", files)
    results = race("f.py:solve", "g.py:solve", "s.py")
    assert len(results) == 5
    for row in results:
        extra = len(ours) // 2 * (row["name"] == "g.py:solve")
        assert 5e6 < row["peak_bytes"] - extra < 5e7


@needs_c
def test_a_library_is_called_in_a_native_loop_and_meets_ours():
    write_files(".", {"lib.c": LIBRARY})
    subprocess.run(["cc", "-shared", "-fPIC", "lib.c", "-o", "lib.so"], check=True)
    results = race("lib.so:solve", engines=["tuned"])
    names = {"lib.so:solve", "tuned", "tuned, solve_many", "tuned, solve_table"}
    assert ranked(results) == {("warm", 1): names}
    assert "native loop" in next(row["how"] for row in results if row["rival"])


@needs_c
def test_a_build_is_timed():
    write_files(".", {"built.c": LIBRARY + PROGRAM})
    (row,) = (row for row in race("built.c", startup=True) if row["rival"])
    assert row["compile_seconds"] == row["setup_seconds"] > 0


def test_whoever_compiles_says_for_how_long():
    jitted = "import numba\nnumba.njit(lambda: 1)()\n" + BOARDING
    write_files(".", {"jitted.py": jitted, "plain.py": BOARDING})
    results = fastaoc.race(
        ["plain.py:solve", "jitted.py:solve"],
        inputs=PASSES,
        engines=["direct"],
        budget=0.1,
        startup=True,
    )
    compiled = {row["name"] for row in results if row["compile_seconds"]}
    assert compiled - {"tuned, first run"} == {
        "jitted.py:solve",
        "direct",
        "tuned, first run (compiling)",
    }
    assert [row["kind"] for row in results if row["name"] == "plain.py:solve"] == [
        "warm",
        "process",
    ]


def test_overtaking_is_counted_only_for_a_row_that_is_surely_quicker():
    times = {"python": 1.0, "quick": 0.25, "tied": 1.0, "slow": 3.0}
    rows = [
        Row(name, 1, samples=[x] * 3, rated=True, setup_seconds=3.0) for name, x in times.items()
    ]
    fill_in(table := Table("warm", "2020/5", "given", 1, 1, None, "python", rows=rows))
    compiling.find_overtaking(table)
    assert {row.name: row.overtakes_after for row in rows if row.overtakes_after} == {"quick": 5}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_rivals_row_names_its_source_and_its_commit():
    def git(*words):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        return subprocess.check_output(["git", *identity, *words], text=True).strip()

    write_files(".", {"f.py": "from helper import solve", "helper.py": BOARDING})
    git("init", "-q"), git("add", "."), git("commit", "-qm", "first")
    (before,) = race("f.py:solve")
    write_files(".", {"helper.py": BOARDING + "\n", "new.py": BOARDING})
    after, untracked = sorted(race("f.py:solve", "new.py:solve"), key=lambda row: row["name"])
    assert before["commit"] == after["commit"] == git("rev-parse", "HEAD")
    assert (before["modified"], after["modified"], untracked["commit"]) == (False, True, None)
    assert len({row["source_digest"] for row in (before, after, untracked)} - {None}) == 3


@pytest.mark.parametrize("inputs", [(), fastaoc.generate("2020/5")], ids=["generated", "one"])
def test_a_function_that_remembers_its_inputs_gets_no_rank(inputs):
    remembering = """
import time
seen = {}
def cached(text):
    if text not in seen:
        time.sleep(0.005)
        seen[text] = solve(text)
    return seen[text]
"""
    write_files(".", {"f.py": BOARDING + remembering})
    results = race("f.py:solve", "f.py:cached", inputs=inputs)
    assert ranked(results) == {("warm", 1, 2): {"f.py:solve"}}
    assert "remembers" in results[-1]["note"]


def test_a_function_is_told_its_part_and_ranked_only_if_it_keeps_to_it():
    functions = """
def plain(text, part=None): return solve(text)[part - 1] if part else solve(text)
def usual(text, part=1): return solve(text)[part - 1]
def needs(text, part): return solve(text)[part - 1]
def ignores(text, part: int | None = None): return solve(text)
"""
    write_files(".", {"f.py": BOARDING + functions})
    names = {f"f.py:{name}" for name in ("plain", "usual", "needs", "ignores")}
    expected = {("warm", 1): names - {"f.py:ignores"}, ("warm", 2): names}
    assert ranked(race(*names, part=(1, 2))) == expected
    assert ranked(race("f.py:needs")) == {("warm", 1, 2): {"f.py:needs"}}


def test_a_function_that_returns_none_for_a_part_is_raced_on_the_other():
    write_files(".", {"f.py": BOARDING + "def first(text): return solve(text)[0], None"})
    assert ranked(race("f.py:first")) == {("warm", 1): {"f.py:first"}}
    assert race("f.py:first", part=2)[0]["note"] == "does not solve part 2"


def test_reading_the_clocks_does_not_count_as_a_second_thread():
    usages = [meter.Stopwatch().usage() for _ in range(101)]
    assert median(each["cpu_seconds"] - each["seconds"] for each in usages) <= 0
