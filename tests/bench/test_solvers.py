"""The user's solvers in `bench`: who meets whom, and what a row says was timed.

The solvers are real, and our engines are staged. Nothing asserts how long anything takes.
"""

import json
import select
import shutil
import socket
import subprocess
from pathlib import Path
from statistics import median
from unittest.mock import patch

import pytest

import fastaoc
from fastaoc.bench import remembering
from fastaoc.bench.plan import by_name
from fastaoc.files.given import Case
from fastaoc.rivals import Rival
from fastaoc.rivals.child import meter
from solvers import BOARDING, changed, discovered
from support import (
    HANG_SECONDS,
    PASSES,
    PATROL,
    ROOT,
    UNDER_WINE,
    cli,
    needs_linux,
    needs_posix,
    needs_two_cores,
    write_files,
)

pytestmark = pytest.mark.usefixtures("apart", "staged_engines")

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
AOCD = """
def right(year, day, data):
    print("chatter")
    assert not data.endswith("\\n")
    return tuple(map(str, solve(data)))

def wrong(y, d, text):
    return 1, 2

def raises(year, day, data):
    raise SystemExit("no")

def hangs(year, day, data):
    __import__("time").sleep(1000)

def absent(year, day, data):
    return None, None
"""
needs_c = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


def race(*against, **options):
    """Race on one small input, with a budget for no more than a first turn."""
    usual = {"inputs": fastaoc.generate("2020/5", size=40), "budget": 1e-4, "engines": ()}
    return fastaoc.race(against, "2020/5", **usual | options)


def rated(results):
    """By each table's kind and parts, the names that are rated."""
    tables = results._run.tables
    return {(t.kind, *t.parts): {row.name for row in t.rows if row.rated} for t in tables}


def rows_of(results):
    return {row["name"]: row for row in results}


def test_a_rival_that_answers_one_part_meets_engines_that_do_that_part():
    write_files(".", {"one.py": SCRIPT + "print(answers[0])", "both.py": BOARDING})
    results = race("one.py", "both.py:solve", engines=["python"])
    assert rated(results) == {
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
    assert rated(results) == {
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
    # A solver can write no file of ours, so it tells its limits through a socket.
    with socket.create_server(("127.0.0.1", 0), backlog=100) as server:
        limits = f"' '.join(os.getenv(name + '_NUM_THREADS', '') for name in {names})"
        telling = f"socket.create_connection({server.getsockname()}).send({limits}.encode())\n"
        write_files(".", {"f.py": f"import os, socket\n{telling}{BOARDING}"})
        results = race("f.py:solve", engines=["tuned"], threads=[1, 2])
        told = set()
        while select.select([server], [], [], 0)[0]:
            with server.accept()[0] as connection:
                told.add(connection.recv(99).decode())
    rows = sorted((row["name"], row["thread_limit"], row["threads"]) for row in results)
    assert rows[:4] == [
        ("f.py:solve", 1, 1),
        ("f.py:solve", 2, 1),
        ("tuned", 1, 1),
        ("tuned", 2, 1),
    ]
    assert {"1 1 1 1", "2 2 2 2"} <= told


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
    assert rated(results) == {("warm", 1): names}
    assert "native loop" in next(row["how"] for row in results if row["rival"])


@needs_c
def test_a_build_is_timed():
    write_files(".", {"built.c": LIBRARY + PROGRAM})
    row = rows_of(race("built.c", startup=True))["built.c"]
    assert row["compile_seconds"] == row["setup_seconds"] > 0


def test_whoever_compiles_says_for_how_long():
    # Numba is imported only where its cache is new, since that takes longer than all the rest.
    jitted = (
        "import os\nif 'NUMBA_CACHE_DIR' in os.environ: __import__('numba').njit(lambda: 1)()\n"
    )
    write_files(".", {"jitted.py": jitted + BOARDING, "plain.py": BOARDING})
    results = race("plain.py:solve", "jitted.py:solve", startup=True)
    assert {row["name"] for row in results if row["compile_seconds"]} == {"jitted.py:solve"}
    kinds = [row["kind"] for row in results if row["name"] == "plain.py:solve"]
    assert kinds == ["warm", "process"]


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
    assert rated(race(*names, part=(1, 2))) == expected
    assert rated(race("f.py:needs")) == {("warm", 1, 2): {"f.py:needs"}}


def test_a_function_that_returns_none_for_a_part_is_raced_on_the_other():
    write_files(".", {"f.py": BOARDING + "def first(text): return solve(text)[0], None"})
    assert rated(race("f.py:first")) == {("warm", 1): {"f.py:first"}}
    assert race("f.py:first", part=2)[0]["note"] == "does not solve part 2"


def test_a_function_that_remembers_its_input_gets_no_rank():
    caching = """
import time
seen = {}
def cached(text):
    if text not in seen:
        time.sleep(0.005)
        seen[text] = solve(text)
    return seen[text]
"""
    write_files(".", {"f.py": BOARDING + caching})
    results = race("f.py:solve", "f.py:cached", budget=1)
    assert rated(results) == {("warm", 1, 2): {"f.py:solve"}}
    assert "remembers" in results[-1]["note"]


@pytest.mark.parametrize("solver", ["s.py", "f.py:slow"])
def test_a_rival_that_is_too_slow_for_the_budget_solves_a_full_input_once(solver):
    slow = "import fastaoc, time\ndef slow(text):\n"
    slow += "    return time.sleep(0.01) or fastaoc.solve(text)[1:3]\n"
    write_files(".", {"f.py": slow, "s.py": slow + "print(*slow(open('input').read()))"})
    sizes, run = [], Rival.run

    def counted(rival, cases, limit):
        sizes.extend(len(case.text) for case in cases)
        return run(rival, cases, limit)

    with patch.object(Rival, "run", counted), patch.object(remembering, "SLOWEST_LOOKUP", 0):
        (row,) = fastaoc.race(solver, "2024/6", engines=(), budget=0.01)
    assert (sum(size > 5000 for size in sizes), row["timed"], row["rank"]) == (1, 1, None)


def test_a_failing_rival_gets_a_verdict_and_no_ratio_and_stops_nobody_else():
    dying = "import os\ncalls = []\ndef dies(text):\n    calls.append(text)\n"
    dying += "    return solve(text) if len(calls) < 9 else os._exit(0)\n"
    files = {"r.py": BOARDING + AOCD + dying, "needs.py": "import absent_package", "in": PASSES}
    write_files(".", files)
    solvers = ["r:right", "needs.py", *(f"r.py:{n}" for n in ("absent", "wrong", "raises", "dies"))]
    against = (f"--against={solver}" for solver in solvers)
    done = cli("bench", "in", "--engines=tuned", "--format=json", *against)
    rows = {row["name"]: row for t in json.loads(done.stdout)["tables"] for row in t["rows"]}
    verdicts = ["right", "cannot run", None, "wrong", "crashed", "crashed"]
    assert (done.returncode, [rows[name]["verdict"] for name in solvers]) == (1, verdicts)
    assert [name for name in solvers if rows[name]["speedup"] or rows[name]["samples"]] == [
        "r:right"
    ]
    assert (rows["r.py:absent"]["status"], rows["r.py:wrong"]["file"]) == ("left out", "in")
    said = (
        "expected 359 and 358, got 1 and 2",
        "SystemExit",
        "absent_package",
        "verify r.py:wrong",
    )
    assert all(words in done.stderr for words in said)


def test_a_rival_that_hangs_is_stopped():
    write_files(".", {"r.py": AOCD})
    (row,) = race("r.py:hangs", timeout=0.3, takes="aocd")
    assert (row["verdict"], "timed out after 0.3 s" in row["note"]) == ("timed out", True)


def test_every_given_input_is_checked_though_only_some_are_timed():
    texts = {f"in/{seed:03}": fastaoc.generate("2020/5", seed=seed, size=20) for seed in range(100)}
    last = texts["in/099"].decode()
    write_files(
        ".", texts | {"s.py": changed(BOARDING, "max(seats),", f"max(seats) + (text == {last!r}),")}
    )
    rows = rows_of(race("s.py:solve", inputs=Path("in"), engines="tuned", budget=1))
    assert (rows["tuned"]["inputs"], rows["tuned"]["timed"]) == (100, 50)
    assert Path(rows["s.py:solve"]["file"]) == Path("in/099")


def test_functions_also_meet_programs_as_processes_and_each_solver_races_its_own_puzzle():
    write_files(".", {"f.py": BOARDING, "s.py": SCRIPT + "print(*answers)"})
    results = fastaoc.race(["f.py:solve", "s.py"], engines=(), budget=1e-4)
    assert rated(results) == {
        ("warm", 1, 2): {"f.py:solve"},
        ("process", 1, 2): {"f.py:solve", "s.py"},
    }
    assert {row["puzzle"] for row in results} == {"2020/5"}
    assert all("took the text" in row["how"] for row in results if row["name"] == "f.py:solve")


@needs_posix
def test_a_name_is_told_from_a_setting():
    texts = ["bob=echo {}", "LC_ALL=C echo", "echo --part=2", "X=m:f", "a/s.py:f", "b/s.py:f"]
    assert list(by_name(texts)) == ["bob", *texts[1:3], "X", "s.py:f", "b/s.py:f"]


@needs_posix
def test_rival_commands():
    write_files(".", {"a": PATROL})
    commands = {
        "sh -c 'grep -q ^ $0 && echo 13 1' {}": "ok",
        "sh -c 'grep -q ^ && echo 13 1'": "ok",
        "echo Part 1: 13, Part 2: 1 '$(touch shell)' > shell": "ok",
        "sh -c 'touch here; echo 13 1'": "ok",
        "echo Part 1: 13, Part 2: 7": "wrong",
        "echo Part 1: 99 in 13 ms, Part 2: 77 in 1 ms": "wrong",
        "echo 99 in 13 ms, 77 in 1 ms": "wrong",
        "sh -c 'echo 13 1; exit 3'": "wrong",
        "sh -c 'sleep 1000; true'": "wrong",
    }
    options = [word for command in commands for word in ("--against-command", command)]
    done = cli(
        "bench", "a", "--timeout=0.5", "--budget=1e-4", "--engines=none", "--format=json", *options
    )
    run = json.loads(done.stdout)
    tables = (table for table in run["tables"] if table["kind"] == "process")
    rows = {row["name"]: row for table in tables for row in table["rows"]}
    assert {name: row["status"] for name, row in rows.items()} == commands
    assert "timed out after 0.5 s" in done.stderr
    assert (Path("here").exists(), Path("shell").exists()) == (True, False)


@needs_linux
@needs_two_cores
def test_a_function_without_threads_takes_its_later_turns_on_one_core():
    """Its process ends with a status of its own if that happens."""
    pinned = "import os\ndef pinned(text):\n"
    pinned += "    return solve(text) if len(os.sched_getaffinity(0)) > 1 else os._exit(77)\n"
    write_files(".", {"f.py": BOARDING + pinned})
    assert "exit status 77" in race("f.py:pinned", budget=1)[0]["note"]


@needs_posix
@pytest.mark.parametrize("waits", ["helper.wait()", "helper.stdout.read(1)"], ids=["ends", "stays"])
def test_the_work_of_a_functions_helper_process_is_counted(waits):
    work = "import time\nwhile time.process_time() < 0.1: pass\nprint(flush=True)"
    work += "\ntime.sleep(999)" if "read" in waits else ""
    start = f"helper = subprocess.Popen([sys.executable, '-c', {work!r}], stdout=-1)"
    body = f"def f(text: str):\n if len(text) < 99: {start}; {waits}\n return solve(text)"
    write_files(".", {"f.py": f"import subprocess, sys\n{BOARDING}{body}"})
    with discovered("f.py:f") as found:
        (rival := found.metered({})).run([Case(PASSES, fastaoc.solve(PASSES))], HANG_SECONDS)
        assert rival.usage.thread_seconds > 0.05


def test_reading_the_clocks_does_not_count_as_a_second_thread():
    usages = [meter.Stopwatch().usage() for _ in range(101)]
    assert median(each["cpu_seconds"] - each["seconds"] for each in usages) <= 0
