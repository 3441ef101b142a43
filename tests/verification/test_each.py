"""A whole folder of solvers."""

import csv
import json
from pathlib import Path

import pytest

import fastaoc
from fastaoc.rivals import Limits
from fastaoc.verification.checking import Check
from fastaoc.verification.each import as_text, verify_each
from simulated import hunt
from solvers import BOARDING, changed
from support import PASSES, cli, on_terminal, write_files

pytestmark = [pytest.mark.usefixtures("apart"), pytest.mark.xdist_group("each")]

RIGHT = BOARDING + "print(*solve(open(0).read()))\n"
CLASS = {
    "=1+[a](b)&_c_.py": RIGHT,
    "dropped/main.py": changed(RIGHT, "text.split()", "text.split()[:-1]"),
    "empty/notes.md": "",
    "needs.py": "import helper\nimport absent_package",
    "tidy.py": RIGHT + "import os, shutil; shutil.rmtree(os.getcwd(), True)",
    "z.pl": "",
    "helper.py": "",
    "README.md": "",
    "inputs/05.txt": PASSES,
}
VERDICTS = ["right", "wrong", "cannot run", "cannot run", "right", "cannot run"]


class QuickShrinking(Limits):
    shrinking = 0  # it has tests of its own, which need no processes


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    write_files(folder := tmp_path_factory.mktemp("class") / "a" / "b" / "c", CLASS)
    return verify_each(folder, Check("2020/5", limits=QuickShrinking(budget=0.01)))


def test_one_solvers_trouble_never_stops_the_rest(reports):
    assert [each.solver for each in reports] == [name.split("/")[0] for name in CLASS][:6]
    assert [each.verdict for each in reports] == VERDICTS
    assert [each.seconds is not None for each in reports] == [True, True, False, False, True, False]
    assert json.loads(as_text(reports, "json"))[1]["parts"][1]["mistake"] == reports[1].mistake


def test_a_name_stays_text(reports):
    rows = list(csv.DictReader(as_text(reports, "csv").splitlines()))
    assert (rows[0]["solver"], rows[1]["part2"]) == ("'=1+[a](b)&_c_.py", "wrong")
    assert r"=1+\[a\](b)&amp;\_c\_.py" in as_text(reports, "markdown").splitlines()[2]
    assert "always dropped" in as_text(reports, "table").splitlines()[2]


def test_everyone_gets_the_same_cases_in_the_same_order():
    slow = changed(BOARDING, "    return", "    sleep(0.02)\n    return")
    (_, _, quick_got), (_, _, slow_got) = (
        hunt(each, "2020/5", budget=3) for each in (BOARDING, slow)
    )
    assert quick_got[: len(slow_got)] == slow_got
    assert 25 < len(slow_got) < len(quick_got)


@pytest.mark.usefixtures("few_lists")
def test_the_rows_of_functions():
    write_files("class", {"a.py": BOARDING, "b.py": BOARDING})
    rows = fastaoc.verify_each("class", "2020/5", budget=0.01)
    assert [(row["solver"], row["part2"]) for row in rows] == [("a.py", "right"), ("b.py", "right")]
    assert all(row["tried"] > 2 and row["seconds"] > 0 for row in rows)


@pytest.mark.usefixtures("few_lists")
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
