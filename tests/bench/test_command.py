"""`fastaoc bench` with our engines alone: its options, its tables and its saved runs."""

import csv
import json
import re
import sys
from pathlib import Path

import pytest

import fastaoc
from support import CASES, INPUTS, cli, cli_process, needs_two_cores, write_files

pytestmark = pytest.mark.usefixtures("in_tmp")
staged = pytest.mark.usefixtures("staged_engines")

SMALL = INPUTS / "2024-06-small.txt"
VERSION_1 = CASES.parent / "saved" / "bench-version-1.json"


def bench(*arguments):
    done = cli("bench", "--format", "json", *arguments)
    return json.loads(done.stdout), done


def test_the_real_engines_race_as_calls_and_as_processes():
    program = f"mine={sys.executable} -m fastaoc solve {{}} --part 1"
    options = ("--threads=1", "--budget=0.1", "--engines=python,tuned", "--against", program)
    run, done = bench(INPUTS / "2020-05-small.txt", *options)
    assert (run["format"], run["version"], run["threads"], done.returncode) == (
        "fastaoc-bench",
        1,
        1,
        0,
    )
    assert run["machine"]["processor"]
    assert {"fastaoc", "python", "numba", "numpy"} <= set(run["versions"])
    assert [{row["name"] for row in t["rows"] if row["speedup"]} for t in run["tables"]] == [
        {"python", "tuned", "tuned, solve_many"},
        {"python", "tuned", "mine"},
    ]


@staged
@needs_two_cores
def test_one_table_for_each_puzzle():
    done = cli("bench", *INPUTS.glob("*-small.txt"), "--threads=2", "--format=csv", check=True)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    alone = {(name, "1") for name in ("python", "direct", "tuned", "tuned, solve_many")}
    threaded = alone | {("direct", "2"), ("tuned, solve_many", "2")}
    for puzzle, expected in {"2020/5": alone, "2023/16": threaded, "2024/6": threaded}.items():
        found = {(row["contender"], row["threads"]) for row in rows if row["puzzle"] == puzzle}
        assert found == expected


@staged
def test_a_bad_file_is_reported_and_the_rest_are_timed():
    run, done = bench("absent", SMALL)
    assert (done.returncode, run["tables"][0]["inputs"]) == (1, 1)


@staged
def test_growth_leaves_out_whoever_would_pass_the_budget():
    run, _ = bench("--puzzle=2023/16", "--sizes=8,600,700", "--engines=python,tuned")
    assert [table["size"] for table in run["tables"]] == [8, 600, 700]
    for table in run["tables"][1:]:
        tuned, python = table["rows"]
        assert (python["status"], tuned["exponent"]) == ("left out", pytest.approx(1))
        assert "would pass the budget" in python["note"]


@staged
@pytest.mark.parametrize(
    ("option", "kinds"),
    [
        ("--part=1", ["growth"]),
        ("--threads=1,2", ["warm", "growth"]),
        ("--startup", ["warm", "growth", "process"]),
    ],
)
def test_growth_keeps_the_main_table_where_that_has_more_to_show(option, kinds):
    run, _ = bench("--puzzle=2020/5", "--sizes=100", option)
    assert [table["kind"] for table in run["tables"]] == kinds


@staged
def test_compiling_is_set_against_pure_python():
    rows = fastaoc.race(puzzle="2020/5", startup=True)
    warm = {row["name"]: row for row in rows if row["kind"] == "warm"}
    assert [warm[name]["compile_seconds"] for name in ("python", "direct", "tuned")] == [None, 3, 0]
    assert (warm["direct"]["overtakes_after"], warm["tuned"]["overtakes_after"]) == (32, 1)
    assert {"tuned, first run (compiling)", "import numba"} <= {row["name"] for row in rows}


@staged
def test_a_saved_run_is_reported_again_whole_or_for_one_puzzle():
    first = cli("bench", SMALL, INPUTS / "2020-05-small.txt", "--output=new.json", check=True)
    assert cli("bench", "--from=new.json", check=True).stdout == first.stdout
    run, done = bench("--from=new.json", "--puzzle=2024/6")
    assert ([table["puzzle"] for table in run["tables"]], done.stderr) == (["2024/6"], "")
    done = cli("bench", "--from=new.json", "--puzzle=2023/16")
    assert (done.returncode, "has no table of 2023/16" in done.stderr) == (1, True)


def test_an_early_run_is_ranked_and_drawn_whatever_matplotlibs_settings():
    write_files(".", {"matplotlibrc": "text.usetex: True\n"})
    env = {"MPLBACKEND": "module://absent"}
    done = cli_process("bench", "--from", VERSION_1, "--plot", "a.svg", env=env, check=True)
    assert (done.stdout.splitlines()[2].split()[:2], done.stdout.count("noisy")) == (
        ["1", "tuned"],
        1,
    )
    assert all(f">{name}<" in Path("a.svg").read_text() for name in ("python", "tuned"))


@staged
@pytest.mark.parametrize(("factor", "status"), [(1e-4, 1), (1e4, 0)])
def test_comparing_with_a_saved_run(factor, status):
    saved, _ = bench(SMALL, "--threads=1")
    saved["machine"]["processor"] = saved["tables"][0]["digest"] = "another"
    saved["tables"][0]["load"] = 1000  # so that other tests cannot make this machine look busier
    for row in saved["tables"][0]["rows"]:
        row["samples"] = [sample * factor for sample in row["samples"]]
    Path("saved.json").write_text(json.dumps(saved))
    options = ("--threads=1", "--compare=saved.json", "--threshold=10%", "--format=markdown")
    done = cli("bench", SMALL, *options)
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
        ["--plot", "chart.gif"],
        ["--threads", "many"],
        ["--from", "a", "--from", "b"],
        ["--from", "a", "--sizes"],
        ["--output", "a.json", "--output", "b.csv"],
        ["--sizes=8", "--", SMALL],
    ],
)
def test_wrong_usage(arguments):
    assert cli("bench", *arguments).returncode == 2


@pytest.mark.parametrize(
    ("option", "text", "value"),
    [
        ("threshold", "5", 5),
        ("since", "HEAD", "HEAD"),
        ("engines", "none", ()),
        ("engines", "fast", "fast"),
        ("puzzle", "2019/1", "2019/1"),
        ("budget", "nan", float("nan")),
        ("timeout", "0", 0.0),
        ("sizes", "99999999", [99999999]),
        ("part", "3", 3),
        ("threads", "1,0", [1, 0]),
    ],
)
def test_the_command_and_race_refuse_an_option_in_the_same_words(option, text, value):
    with pytest.raises(ValueError, match=r"\w") as refusal:
        fastaoc.race(**{option: value})
    done = cli("bench", f"--{option}={text}")
    assert (done.returncode, str(refusal.value) in done.stderr) == (2, True)
