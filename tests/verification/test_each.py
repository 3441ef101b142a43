"""A whole folder of solvers."""

import csv
import json
from pathlib import Path

import pytest

import fastaoc
from fastaoc.rivals.invocation import Overrides
from fastaoc.verification import roster
from fastaoc.verification.each import MOST_TIMED_RUNS, verify_each
from fastaoc.verification.hunt import Terms
from solvers import BOARDING, changed
from support import PASSES, cli, on_terminal, write_files

pytestmark = pytest.mark.usefixtures("apart")

RIGHT = BOARDING + "print(*solve(open(0).read()))\n"
CLASS = {
    "=1+[a](b)&_c_.py": RIGHT,
    "dropped/main.py": changed(RIGHT, "text.split()", "text.split()[:-1]"),
    "empty/notes.md": "",
    "needs.py": "import helper\nimport absent_package",
    "tidy.py": RIGHT + "import os, shutil; shutil.rmtree(os.getcwd(), True)",
    "z.rb": "",
    "helper.py": "",
    "README.md": "",
    "inputs/05.txt": PASSES,
}
VERDICTS = ["right", "wrong", "cannot run", "cannot run", "right", "cannot run"]


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    write_files(folder := tmp_path_factory.mktemp("class") / "a" / "b" / "c", CLASS)
    return verify_each(folder, [], Terms("2020/5", budget=0.01), Overrides())


def test_one_solvers_trouble_never_stops_the_rest(reports):
    assert [each.solver for each in reports] == [name.split("/")[0] for name in CLASS][:6]
    assert [each.verdict for each in reports] == VERDICTS
    assert [each.seconds is not None for each in reports] == [True, True, False, False, True, False]
    assert json.loads(roster.as_json(reports))[1]["parts"][1]["mistake"] == reports[1].mistake


def test_a_name_stays_text(reports):
    rows = list(csv.DictReader(roster.as_csv(reports).splitlines()))
    assert (rows[0]["solver"], rows[1]["part2"]) == ("'=1+[a](b)&_c_.py", "wrong")
    assert r"=1+\[a\](b)&amp;\_c\_.py" in roster.as_lines(reports, markdown=True)[2]
    assert "always dropped" in roster.as_lines(reports, markdown=False)[2]


def test_everyone_gets_the_same_cases_in_the_same_order(apart):
    for name, pause in (("quick", 0), ("slow", 0.02)):
        log = f"open({str(apart / name)!r}, 'a').write(f'{{hash(tuple(text.encode()))}} ')"
        body = f"    {log}; __import__('time').sleep({pause})\n    return"
        write_files("class", {f"{name}.py": changed(BOARDING, "    return", body)})
    rows = fastaoc.verify_each("class", "2020/5", budget=1)
    logs = (Path(name).read_text().split()[:-MOST_TIMED_RUNS] for name in ("quick", "slow"))
    quick, slow = (list(dict.fromkeys(log)) for log in logs)
    shorter = min(len(quick), len(slow))
    assert (quick[:shorter], shorter > 20) == (slow[:shorter], True)
    assert [(row["solver"], row["part2"]) for row in rows] == [
        ("quick.py", "right"),
        ("slow.py", "right"),
    ]
    assert [row["tried"] for row in rows] == [len(quick), len(slow)]


def test_the_command():
    write_files("class", {"a.py": RIGHT, "b.py": "print(1 / 0)"})
    write_files(".", {"mine.txt": PASSES})
    done = cli("verify", "--each", "class", "mine.txt", "--budget=0.01", "--output", "marks.csv")
    rows = list(csv.DictReader(Path("marks.csv").read_text().splitlines()))
    assert (done.returncode, [row["verdict"] for row in rows]) == (1, ["right", "cannot run"])
    assert done.stdout.split()[:3] == ["solver", "puzzle", "verdict"]
    assert (
        cli("verify", "--each", "class", "--output", "class/a.py", "--format=csv").returncode == 2
    )
    assert cli("verify", "--each", "absent").returncode == 2


def test_it_shows_progress():
    write_files("class", {"a.py": RIGHT})
    assert "checking 1 solver" in on_terminal("verify", "--each", "class", "--budget=0.01")
