"""What a program may rely on since the first release. Things may be added here, never changed."""

import csv
import hashlib
import inspect
import json
import re
from dataclasses import asdict

import pytest

import fastaoc
from fastaoc.bench import saved
from support import BEAMS, CASES, INPUTS, PASSES, PATROL, cli

SAVED = CASES.parent / "saved"
SIGNATURES = {
    "Answer": "(puzzle, part1, part2, notes=())",
    "InputError": "(reason, line=None, column=None, file=None)",
    "explain": "(data, puzzle=None)",
    "generate": "(puzzle, *, seed=0, size=None)",
    "solve": "(data, puzzle=None, *, part=None, engine='tuned', threads=None)",
    "solve_arrow": "(column, puzzle=None, *, part=None, engine='tuned', threads=None)",
    "solve_many": "(inputs, puzzle=None, *, part=None, engine='tuned', threads=None)",
    "solve_table": "(inputs, puzzle=None, *, part=None, engine='tuned', threads=None)",
    "verify": "(solver, puzzle=None, inputs=(), *, part=None, reads=None, strict=False, "
    "budget=20.0, timeout=None, seed=0, python=None, **how)",
    "verify_each": "(folder, puzzle=None, inputs=(), *, part=None, reads=None, strict=False, "
    "budget=20.0, timeout=None, seed=0, python=None, **how)",
    "race": "(against=(), puzzle=None, inputs=(), *, engines=('python', 'direct', 'tuned'), "
    "part=None, reads=None, threads=None, budget=None, timeout=60.0, startup=False, sizes=None, "
    "compare=None, threshold=None, since=(), python=None, **how)",
}
HOW = "run-as python build cwd takes answer1 answer2"
FLAGS = {
    "solve": "puzzle engine threads part column format output verbose",
    "check": "engine threads",
    "show": "puzzle obstruct enter format output",
    "generate": "seed size count output force",
    "bench": "puzzle threads budget startup sizes against against-command timeout format output "
    "plot compare threshold engines part reads from since " + HOW,
    "warmup": "tuned-only",
    "verify": "puzzle part reads strict budget timeout seed format output each " + HOW,
}
GENERATED = {
    "2020/5": "65711e050b526855",
    "2023/16": "62661e02c5879f73",
    "2024/6": "cb34491f229653da",
}
EVIDENCE = {
    PASSES: "highest free taken",
    BEAMS: "lit best entries",
    PATROL: "start exit route loop obstructions",
}
BENCH_COLUMNS = (
    "kind,puzzle,size,bytes,contender,threads,status,samples,median_seconds,spread,speedup,"
    "speedup_low,speedup_high,change,noisy,note"
)


def test_names_and_signatures():
    def bare(name):
        parameters = inspect.signature(getattr(fastaoc, name)).parameters.values()
        return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))

    assert {name: bare(name) for name in fastaoc.__all__} == SIGNATURES


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    listed = re.findall(r"^  --([a-z\d-]+)", cli(command, "--help").stdout, re.MULTILINE)
    assert sorted(listed) == sorted(FLAGS[command].split())


@pytest.mark.parametrize("puzzle", GENERATED)
def test_generated_bytes(puzzle):
    sizes, seeds = (None, 1, 9, 200), (-1, 0, 7, 2**70)
    texts = (fastaoc.generate(puzzle, seed=seed, size=size) for seed in seeds for size in sizes)
    assert hashlib.sha256(b"".join(texts)).hexdigest()[:16] == GENERATED[puzzle]


@pytest.mark.parametrize("text", EVIDENCE, ids=range(3))
def test_output_fields(text):
    answer = ["puzzle", "part1", "part2", "notes"]
    assert fastaoc.explain(text)._fields == (*answer, "evidence")
    shown = json.loads(cli("show", "-", "--format", "json", stdin=text).stdout)
    assert list(shown) == answer + EVIDENCE[text].split()
    rows = json.loads(cli("solve", "-", "absent", "--format", "json", stdin=text).stdout)
    assert list(map(list, rows)) == [["file", *answer], ["file", "error"]]


def test_a_stored_answers_csv_opens_and_is_written_the_same():
    stored = SAVED / "answers-version-1.csv"
    assert cli("check", stored).stderr == "2 match, 0 differ, 0 failed\n"
    names = re.findall(r"^\.\.[^,]*", stored.read_text(), re.MULTILINE)
    assert cli("solve", *names, "--format", "csv", cwd=SAVED).stdout == stored.read_text()


def test_the_fields_of_a_stored_verify_json_stay():
    stored = json.loads((SAVED / "verify-version-1.json").read_text())
    new = json.loads(json.dumps(fastaoc.verify(lambda text: (1, 2), "2020/5", budget=0.01)))
    assert list(new)[: len(stored)] == list(stored)
    assert list(new["counterexample"]) == list(stored["counterexample"])
    assert all(type(new[name]) is type(value) for name, value in stored.items())


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return (
        len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old
    )


@pytest.mark.parametrize("path", sorted(SAVED.glob("bench-*.json")), ids=lambda path: path.stem)
def test_a_stored_bench_json_opens_whole(path):
    run, stored = saved.load(str(path)), json.loads(path.read_text())
    assert holds({"format": "fastaoc-bench", "version": 1, **asdict(run)}, stored)
    assert holds(json.loads(cli("bench", "--from", path, "--format", "json").stdout), stored)
    header = next(csv.reader(cli("bench", "--from", path, "--format", "csv").stdout.splitlines()))
    assert ",".join(header).startswith(BENCH_COLUMNS)


def test_a_new_bench_json_has_the_stored_fields():
    stored = json.loads((SAVED / "bench-version-1.json").read_text())
    options = ("--budget", 0.1, "--engines", "tuned", "--format", "json")
    new = json.loads(cli("bench", INPUTS / "2020-05-small.txt", *options).stdout)
    assert (new["format"], new["version"]) == (stored["format"], stored["version"])
    for level in (
        lambda run: run,
        lambda run: run["tables"][0],
        lambda run: run["tables"][0]["rows"][0],
    ):
        assert set(level(stored)) <= set(level(new))
