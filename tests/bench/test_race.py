"""`fastaoc bench`. Nothing here asserts how long anything really takes."""

import csv
import json
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from fastaoc import generate, solve
from fastaoc.bench import changes as comparing
from fastaoc.bench import record
from fastaoc.bench import rounds as racing
from fastaoc.bench.contenders import Case, Contender
from fastaoc.bench.estimates import duration, ratio_interval, spread
from support import CASES, INPUTS, PATROL, cli, write_files

pytestmark = pytest.mark.usefixtures("warm_cache", "in_tmp")

QUICK = ("--budget", "0.2", "--threads", "1")
SMALL = INPUTS / "2024-06-small.txt"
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

def absent(year, day, data):
    return None, None
"""


def bench(*arguments):
    done = cli("bench", *QUICK, "--format", "json", *arguments)
    run = json.loads(done.stdout)
    return run, {row["name"]: row for row in run["tables"][-1]["rows"]}, done


@pytest.fixture
def staged_race(monkeypatch):
    """Races on a clock that only the contenders move."""
    now, log = [0.0], []
    monkeypatch.setattr(racing.time, "perf_counter", lambda: now[0])
    cases = [Case(text, solve(text)) for text in (generate("2020/5", seed=n) for n in range(4))]

    def contender(name, seconds):
        def run(texts):
            log.append((name, texts))
            now[0] += len(texts) * seconds(len(log))
            return [solve(text) for text in texts]

        return Contender(name, None if name == "rival" else 1, run)

    def race(**costs):
        table = record.Table(record.WARM, "2020/5", "generated", 4, 0, None, "python")
        racing.race(table, [contender(*each) for each in costs.items()], cases, 8)
        return table, log, now[0]

    return race


def test_contenders_take_turns_rotate_loop_and_keep_to_the_budget(staged_race):
    table, log, elapsed = staged_race(python=lambda _: 0.5, fast=lambda _: 1e-4)
    slow, fast = table.rows
    assert (fast.speedup, *fast.interval) == pytest.approx((5000,) * 3)
    assert not table.noisy
    assert elapsed < 8
    assert len({texts[0] for name, texts in log if name == "python"}) == 4
    assert len(log[-1][1]) >= 100 or len(log[-2][1]) >= 100
    turns = "".join(name[0] for name, _ in log)
    assert turns.count("fp") >= len(slow.samples) - 2 > 3


def test_a_noisy_race_says_so(staged_race):
    table, _, _ = staged_race(python=lambda turn: 1e-3 * (1 + turn % 3))
    assert table.noisy


def test_a_rival_that_remembers_gets_no_ratio(staged_race):
    table, _, _ = staged_race(python=lambda _: 1e-3, rival=lambda turn: 1e-3 if turn < 6 else 1e-5)
    assert table.rows[1].speedup is None
    assert "remembers" in table.rows[1].note


def test_a_bad_file_is_reported_and_the_rest_are_timed():
    run, _, done = bench("absent", SMALL)
    assert (done.returncode, run["tables"][0]["inputs"]) == (1, 1)


def test_figures():
    assert spread([1, 2, 3, 4, 5]) == pytest.approx(2 / 3)
    low, high = ratio_interval([9, 10, 11, 10, 10, 12], [1, 1.1, 0.9, 1, 1.05])
    assert 8 < low < 10 < high < 13
    assert ratio_interval([1], [1, 2, 3]) is None
    assert list(map(duration, (1.5e-6, 0.0009999, 12.34))) == ["1.50 µs", "1.00 ms", "12.3 s"]


def test_one_table_for_each_puzzle_with_threads_in_rows_of_their_own():
    done = cli(
        "bench", *INPUTS.glob("*-small.txt"), "--budget", "0.2", "--format", "csv", check=True
    )
    rows = list(csv.DictReader(done.stdout.splitlines()))
    threads = {"1", str(record.new_run(1).machine["cores"])}
    for puzzle in ("2020/5", "2023/16", "2024/6"):
        found = {(row["contender"], row["threads"]) for row in rows if row["puzzle"] == puzzle}
        assert found >= {("python", "1"), *((e, n) for e in ("direct", "tuned") for n in threads)}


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


@pytest.mark.parametrize(("name", "note"), [("wrong", "gave (1, 2)"), ("raises", "SystemExit")])
def test_a_wrong_rival_gets_no_ratio(name, note):
    write_files(".", {"rivals.py": RIVALS})
    _, rows, done = bench(SMALL, "--against", f"rivals.py:{name}")
    row = rows[f"rivals.py:{name}"]
    assert (done.returncode, row["status"], row["speedup"], row["samples"]) == (
        1,
        "wrong",
        None,
        [],
    )
    assert note in row["note"]


def test_rival_commands():
    write_files(".", {"$(touch hacked) a": PATROL})
    commands = {
        f"{sys.executable} -m fastaoc solve {{}}": "ok",
        f"{sys.executable} -m fastaoc solve -": "ok",
        "echo Part 1: 13, Part 2: 7": "wrong",
        "echo Part 1: 99 in 13 ms, Part 2: 77 in 1 ms": "wrong",
        "echo 99 in 13 ms, 77 in 1 ms": "wrong",
        "sh -c 'echo 13 1; exit 3'": "wrong",
        "sh -c 'sleep 1000; true'": "wrong",
    }
    options = [word for command in commands for word in ("--against-command", command)]
    _, rows, done = bench("$(touch hacked) a", "--timeout", "3", *options)
    assert [row["status"] for row in rows.values()] == ["ok", "ok", *commands.values()]
    assert "timed out after 3 s" in done.stderr
    assert not Path("hacked").exists()


def test_startup_is_reported_apart():
    run, rows, _ = bench(INPUTS / "2020-05-small.txt", "--startup")
    assert [table["kind"] for table in run["tables"]] == ["warm", "process"]
    assert all(rows[name]["samples"] for name in ("tuned", "tuned, first run (compiling)"))


def test_growth_leaves_out_whoever_would_pass_the_budget():
    run, rows, _ = bench("--puzzle", "2023/16", "--sizes", "8,2000", "--plot", "growth.png")
    assert [table["size"] for table in run["tables"]] == [8, 2000]
    assert (rows["python"]["status"], rows["tuned"]["status"]) == ("left out", "ok")
    assert "would pass the budget" in rows["python"]["note"]
    assert Path("growth.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("factor", "status"), [(1e-4, 1), (1e4, 0)])
def test_comparing_with_a_saved_run(factor, status):
    cli("bench", SMALL, *QUICK, "--output", "saved.json", "--plot", "bars.svg", check=True)
    saved = json.loads(Path("saved.json").read_text())
    saved["machine"]["processor"] = saved["tables"][0]["digest"] = "another"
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
    assert "| change |" in done.stdout
    assert "different machine" in done.stderr
    assert "other inputs" in done.stderr


def test_version_1_of_the_json_opens_whole():
    path = CASES.parent / "saved" / "bench-version-1.json"
    run, saved = record.load(str(path)), json.loads(path.read_text())
    assert {"format": "fastaoc-bench", "version": 1, **asdict(run)} == saved
    assert comparing.compare(run, record.load(str(path))) == len(saved["tables"][0]["rows"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[]", "no saved benchmark"),
        ("{", "no saved"),
        ('{"format":"fastaoc-bench","version":9}', "9"),
    ],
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
        ["--budget", "nan"],
        ["--sizes", "99999999"],
        ["--plot", "chart.gif"],
    ],
)
def test_wrong_usage(arguments):
    assert cli("bench", *arguments).returncode == 2
