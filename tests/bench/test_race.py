"""`fastaoc bench`. Nothing here asserts how long anything really takes."""

import csv
import json
import re
import sys
from pathlib import Path

import pytest

from fastaoc import generate, solve
from fastaoc.bench import results, rounds, stopwatch
from fastaoc.bench.contenders import Contender
from fastaoc.bench.estimates import ratio_interval, spread
from fastaoc.files.given import Case
from fastaoc.render.text import duration
from fastaoc.rivals import Failure, Kind, Trial, Usage, by_name
from solvers import BOARDING, changed
from support import CASES, INPUTS, PATROL, cli, cli_process, needs_posix, write_files

pytestmark = pytest.mark.usefixtures("warm_cache", "apart")

QUICK = ("--budget", "0.2", "--threads", "1", "--engines", "python,tuned")
SMALL = INPUTS / "2024-06-small.txt"
VERSION_1 = CASES.parent / "saved" / "bench-version-1.json"
RIVALS = """
import fastaoc

def right(year, day, data):
    print("chatter")
    assert not data.endswith("\\n")
    return tuple(map(str, fastaoc.solve(data)[1:3]))

def wrong(y, d, text):
    return 1, 2

def raises(year, day, data):
    raise SystemExit("no")

def hangs(year, day, data):
    while True:
        pass

def absent(year, day, data):
    return None, None
"""


def bench(*arguments):
    given = {str(argument).partition("=")[0] for argument in arguments}
    quick = [f"{o}={x}" for o, x in zip(QUICK[::2], QUICK[1::2], strict=True) if o not in given]
    done = cli("bench", *quick, "--format", "json", *arguments)
    run = json.loads(done.stdout)
    return run, {row["name"]: row for row in run["tables"][-1]["rows"]}, done


class Staged:
    """A rival whose times are made up."""

    one_at_a_time, whole_process, thread_seconds, parts = False, False, 0.0, (1, 2)

    def __init__(self, name, cost, log):
        self.name, self.cost, self.log = name, cost, log

    def run(self, cases, limit):
        seconds = len(cases) * self.cost(sum(name == self.name for name, *_ in self.log))
        self.log.append((self.name, [case.text for case in cases], seconds))
        self.usage = Usage(seconds, thread_seconds=self.thread_seconds)
        return [Trial(case, (1, 2), dict(enumerate(case.answer[1:3], 1))) for case in cases]


def staged_race(given=0, news=None, **costs):
    cases = [
        Case(text, solve(text)) for text in (generate("2020/5", seed=n) for n in range(4 + given))
    ]
    table, log = results.Table(results.WARM, "2020/5", "generated", 4, 0, None, "python"), []
    contenders = [
        Contender(n, Staged(n, cost, log), ours=n != "rival") for n, cost in costs.items()
    ]
    workload = stopwatch.Workload(cases[:4], cases[4:], budget=8, timeout=60)
    rounds.race(table, contenders, workload, stopwatch.Watcher(tell=(news or [None]).append))
    return table, [entry[:2] for entry in log], sum(entry[2] for entry in log)


def test_rows_are_ranked_and_tied_where_their_intervals_overlap():
    def steady(seconds):
        return lambda turn: seconds * (1 + turn % 5 / 20)

    table, _, _ = staged_race(
        python=steady(1e-2), a=steady(1.01e-4), b=steady(1e-4), c=steady(1e-5)
    )
    assert [row.rank for row in table.rows] == [1, 2, 2, 4]
    assert (table.rows[0].name, table.rows[3].name) == ("c", "python")


def test_a_long_check_is_announced_and_done():
    news = [""]
    table, log, _ = staged_race(given=20, news=news, python=lambda _: 0.5)
    assert news[1:] == ["checking python on 20 more inputs, which takes about 10.0 s"]
    assert (len({text for _, texts in log for text in texts}), table.rows[0].timed) == (24, 4)


def test_contenders_take_turns_rotate_loop_and_keep_to_the_budget():
    table, log, elapsed = staged_race(python=lambda _: 0.5, fast=lambda _: 1e-4)
    fast, slow = table.rows
    assert (fast.speedup, *fast.interval) == pytest.approx((5000,) * 3)
    assert not table.noisy
    assert elapsed < 8
    assert len({texts[0] for name, texts in log if name == "python"}) == 4
    assert len(log[-1][1]) >= 100 or len(log[-2][1]) >= 100
    turns = "".join(name[0] for name, _ in log)
    assert turns.count("fp") >= len(slow.samples) - 2 > 3


def test_a_noisy_race_says_so():
    table, _, _ = staged_race(python=lambda turn: 1e-3 * (1 + turn % 3))
    assert table.noisy


def test_a_bad_file_is_reported_and_the_rest_are_timed():
    run, _, done = bench("absent", SMALL)
    assert (done.returncode, run["tables"][0]["inputs"]) == (1, 1)


def test_figures():
    assert spread([1, 2, 3, 4, 5]) == pytest.approx(2 / 3)
    low, high = ratio_interval([9, 10, 11, 10, 10, 12], [1, 1.1, 0.9, 1, 1.05])
    assert 8 < low < 10 < high < 13
    assert ratio_interval([1], [1, 2, 3]) is None
    assert list(map(duration, (1.5e-6, 0.0009999, 12.34))) == ["1.50 µs", "1.00 ms", "12.3 s"]


def test_one_table_for_each_puzzle():
    done = cli(
        "bench", *INPUTS.glob("*-small.txt"), "--budget", "0.2", "--format", "csv", check=True
    )
    rows = list(csv.DictReader(done.stdout.splitlines()))
    alone = {(name, "1") for name in ("python", "direct", "tuned", "tuned, solve_many")}
    for puzzle in ("2020/5", "2023/16", "2024/6"):
        found = {(row["contender"], row["threads"]) for row in rows if row["puzzle"] == puzzle}
        assert found == alone  # these inputs are too small for threads


@pytest.mark.parametrize(("aside", "rows"), [(0.0, 0), (1.0, 1)])
def test_a_row_claims_threads_only_if_they_did_work(aside, rows):
    rival, table = Staged("direct", lambda _: 1e-3, []), results.Table("warm", "", "", 1, 0, None)
    rival.thread_seconds, workload = (
        aside,
        stopwatch.Workload([Case(PATROL, solve(PATROL))], (), 1, 60),
    )
    rounds.race(
        table, [Contender("direct", rival, 2, needs_threads=True)], workload, stopwatch.Watcher()
    )
    assert len(table.rows) == rows


@pytest.mark.parametrize("name", ["tuned.py", "bare interpreter"])
def test_a_rivals_name_gets_it_no_favours(name):
    class Hanging(Staged):
        def run(self, cases, limit):
            return [Trial(cases[0], (1, 2), {}, (Failure(Kind.TIMED_OUT, ""),))]

    table = results.Table("growth", "", "", 1, 0, None)
    workload = stopwatch.Workload([Case(PATROL, solve(PATROL))], (), 1, 60, large=True)
    rival = Contender(name, Hanging(name, None, []), ours=False)
    rounds.race(table, [rival], workload, stopwatch.Watcher())
    assert table.rows[0].note == "would pass the budget: over 500 ms a call"


def test_the_json_holds_what_a_sceptic_needs():
    run, rows, _ = bench("--puzzle", "2020/5")
    assert (run["format"], run["version"], run["threads"]) == ("fastaoc-bench", 1, 1)
    assert run["machine"]["processor"]
    assert {"fastaoc", "python", "numba", "numpy"} <= set(run["versions"])
    assert run["tables"][0]["source"] == "generated"
    assert rows["tuned"]["speedup"] == pytest.approx(
        rows["python"]["median"] / rows["tuned"]["median"]
    )
    assert len(rows["tuned"]["samples"]) >= 1


def test_rival_functions():
    write_files(".", {"rivals.py": RIVALS})
    _, rows, done = bench(SMALL, "--against", "rivals:right", "--against", "rivals.py:absent")
    assert done.returncode == 0
    assert rows["rivals:right"]["speedup"] > 0
    assert rows["rivals.py:absent"]["status"] == "left out"


@pytest.mark.parametrize(
    ("name", "verdict", "words"),
    [
        ("wrong", "wrong", "got 1 and 2"),
        ("raises", "crashed", "SystemExit"),
        ("hangs", "timed out", "1 s"),
    ],
)
def test_a_failing_rival_gets_a_verdict_and_no_ratio(name, verdict, words):
    write_files(".", {"rivals.py": RIVALS})
    _, rows, done = bench(SMALL, "--against", f"ada=rivals.py:{name}", "--timeout", 1)
    found = [
        rows["ada"][field] for field in ("status", "verdict", "file", "speedup", "rank", "samples")
    ]
    assert (done.returncode, found) == (1, ["wrong", verdict, str(SMALL), None, None, []])
    expected = "expected {} and {}".format(*solve(SMALL)[1:3])
    assert all(part in done.stderr for part in (words, expected, "fastaoc verify rivals.py"))


@needs_posix
def test_a_rival_that_dies_between_rounds_or_cannot_start_stops_nobody_else():
    dying = "import os, threading\nthreading.Timer(0.3, os._exit, [0]).start()\n" + BOARDING
    write_files(".", {"dies.py": dying, "needs.py": "import absent_package", "f.py": BOARDING})
    against = ("--against=dies.py:solve", "--against=needs.py", "--against=f.py:solve")
    run, _, done = bench("--puzzle=2020/5", "--budget=2", *against)
    rows = {row["name"]: row for table in run["tables"] for row in table["rows"]}
    verdicts = [rows[name]["verdict"] for name in ("dies.py:solve", "needs.py", "f.py:solve")]
    assert (done.returncode, verdicts) == (1, ["crashed", "cannot run", "right"])
    assert "absent_package" in rows["needs.py"]["note"]
    assert (rows["f.py:solve"]["parts"], "took the text" in rows["f.py:solve"]["how"]) == (
        [1, 2],
        True,
    )


def test_a_name_stays_text_in_markdown():
    write_files(".", {"f.py": BOARDING})
    against = ("--against", "a|<img>=f.py:solve", "--against", "*b*=f.py:solve")
    text = cli(
        "bench", "--puzzle=2020/5", "--engines=none", "--budget=.1", "--format=markdown", *against
    ).stdout
    assert ("<img>" in text, "a|" in text, "*b*" in text, r"a\|&lt;img&gt;" in text) == (
        False,
        False,
        False,
        True,
    )


def test_every_given_input_is_checked_though_only_some_are_timed():
    texts = {f"in/{seed:03}": generate("2020/5", seed=seed, size=20) for seed in range(100)}
    flawed = changed(
        BOARDING, "max(seats),", f"max(seats) + (text == {texts['in/099'].decode()!r}),"
    )
    write_files(".", texts | {"s.py": flawed})
    run, rows, _ = bench("in", "--against", "s.py:solve")
    assert (run["tables"][0]["inputs"], rows["tuned"]["timed"]) == (100, 50)
    assert Path(rows["s.py:solve"]["file"]) == Path("in/099")


def test_functions_also_meet_programs_as_processes_and_each_solver_races_its_own_puzzle():
    write_files(".", {"f.py": BOARDING, "s.py": BOARDING + "print(*solve(open('input').read()))"})
    run, _, _ = bench("--engines", "none", "--against", "f.py:solve", "--against", "s.py")
    found = [(t["kind"], {r["name"] for r in t["rows"] if r["rank"]}) for t in run["tables"]]
    assert found == [("warm", {"f.py:solve"}), ("process", {"f.py:solve", "s.py"})]
    assert {table["puzzle"] for table in run["tables"]} == {"2020/5"}


@needs_posix
def test_a_name_is_told_from_a_setting():
    texts = ["bob=echo {}", "LC_ALL=C echo", "echo --part=2", "X=m:f", "a/s.py:f", "b/s.py:f"]
    assert list(by_name(texts)) == ["bob", *texts[1:3], "X", "s.py:f", "b/s.py:f"]


@pytest.mark.parametrize("saved", ["new.json", VERSION_1])
def test_a_saved_run_is_reported_again_whatever_matplotlibs_settings(saved):
    first = cli("bench", SMALL, *QUICK, "--output", "new.json", check=True).stdout
    write_files(".", {"matplotlibrc": "text.usetex: True\n"})
    env = {"MPLBACKEND": "module://absent"}
    again = cli_process("bench", "--from", saved, "--plot", "a.svg", env=env, check=True).stdout
    assert (again == first, again.splitlines()[2][0], again.count("noisy") <= 1) == (
        saved == "new.json",
        "1",
        True,
    )
    assert all(words in Path("a.svg").read_text() for words in ("Pure Python", "better algorithm"))


@needs_posix
def test_rival_commands():
    write_files(".", {"a": PATROL})
    commands = {
        f"{sys.executable} -m fastaoc solve {{}}": "ok",
        f"{sys.executable} -m fastaoc solve -": "ok",
        "echo Part 1: 13, Part 2: 1 '$(touch shell)' > shell": "ok",
        "sh -c 'touch here; echo 13 1'": "ok",
        "echo Part 1: 13, Part 2: 7": "wrong",
        "echo Part 1: 99 in 13 ms, Part 2: 77 in 1 ms": "wrong",
        "echo 99 in 13 ms, 77 in 1 ms": "wrong",
        "sh -c 'echo 13 1; exit 3'": "wrong",
        "sh -c 'sleep 1000; true'": "wrong",
    }
    options = [word for command in commands for word in ("--against-command", command)]
    run, _, done = bench("a", "--timeout", "3", *options)
    tables = (table for table in run["tables"] if table["kind"] == "process")
    rows = {row["name"]: row for table in tables for row in table["rows"]}
    assert {name: row["status"] for name, row in rows.items()} == commands | {
        "python": "ok",
        "tuned": "ok",
    }
    assert "timed out after 3 s" in done.stderr
    assert (Path("here").exists(), Path("shell").exists()) == (True, False)


def test_growth_leaves_out_whoever_would_pass_the_budget():
    run, rows, _ = bench("--puzzle", "2023/16", "--sizes", "8,2000", "--plot", "growth.png")
    assert [table["size"] for table in run["tables"]] == [8, 2000]
    assert (rows["python"]["status"], rows["tuned"]["status"]) == ("left out", "ok")
    assert "would pass the budget" in rows["python"]["note"]
    assert rows["tuned"]["exponent"] > 0
    assert Path("growth.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("factor", "status"), [(1e-4, 1), (1e4, 0)])
def test_comparing_with_a_saved_run(factor, status):
    cli("bench", SMALL, *QUICK, "--output", "saved.json", "--plot", "bars.svg", check=True)
    saved = json.loads(Path("saved.json").read_text())
    saved["machine"]["processor"] = saved["tables"][0]["digest"] = "another"
    saved["tables"][0]["load"] = 1000  # so that other tests cannot make this machine look busier
    for row in saved["tables"][0]["rows"]:
        row["samples"] = [sample * factor for sample in row["samples"]]
    Path("saved.json").write_text(json.dumps(saved))
    done = cli(
        "bench",
        SMALL,
        *QUICK,
        "--compare",
        "saved.json",
        "--threshold",
        "10",
        "--format",
        "markdown",
    )
    assert done.returncode == status
    assert re.search(r"\| +change \|", done.stdout)
    assert "different machine" in done.stderr
    assert "other inputs" in done.stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[]", "no saved benchmark"),
        ("{", "no saved"),
        ('{"format":"fastaoc-bench","version":9}', "9"),
        (VERSION_1.read_text().replace('"median": 0.00074635', '"median": "quick"'), "no saved"),
        (VERSION_1.read_text().replace("[0.00074635]", "[Infinity]"), "no saved"),
    ],
    ids=["a list", "cut short", "a later version", "a word for a time", "an endless time"],
)
def test_a_saved_run_that_cannot_be_read(text, words):
    write_files(".", {"saved.json": text})
    done = cli("bench", "--compare", "saved.json")
    assert done.returncode == 1
    assert words in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["--against", "absent:f"],
        ["--against", "json"],
        ["--against-command", "no-such-program {}"],
        ["--threshold", "5"],
        ["--engines", "none"],
        ["--engines", "fast"],
        ["--budget", "nan"],
        ["--sizes", "99999999"],
        ["--plot", "chart.gif"],
        ["--part", "3"],
        ["--threads", "1,0"],
        ["--from", "a", "--from", "b"],
        ["--output", "a.json", "--output", "b.csv"],
    ],
)
def test_wrong_usage(arguments):
    assert cli("bench", *arguments).returncode == 2
