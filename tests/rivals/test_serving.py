"""A solver gets the real thing where there is one, and is never blamed for what we lack."""

import json
import sys
import venv

import pytest

import fastaoc
from fastaoc.rivals.running.projects import interpreter_in
from solvers import BOARDING, discovered, how_it_is_run
from support import PASSES, needs_posix, snapshot, write_files

pytestmark = pytest.mark.usefixtures("apart")

WITH_TABLE = """
import os, sys
assert open("bits.txt").read() == "F 0\\nB 1\\n"
"""
BITS = {"bits.txt": "F 0\nB 1\n"}


def start_failure_of(solver, **how):
    with discovered(solver, **how) as rival:
        return rival.start_failure.verdict, rival.start_failure.detail.splitlines()[-1]


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    """An interpreter without any package."""
    venv.create(folder := tmp_path_factory.mktemp("bare"), symlinks=sys.platform != "win32")
    return str(interpreter_in(folder))


@needs_posix
@pytest.mark.parametrize("solver", ["s.py", "s.py:main", "sh -c 'cat /dev/stdin | PYTHON s.py'"])
def test_standard_input_however_it_is_read(solver):
    main = "def main(): print(*solve(open('/dev/stdin').read()))\nif __name__ == '__main__': main()"
    write_files(".", {"s.py": BOARDING + main})
    how = how_it_is_run(solver.replace("PYTHON", sys.executable))
    assert ("no argument" if solver == "s.py:main" else "standard input") in how


def test_a_function_may_write_bytes_to_standard_output():
    body = "def f(text): sys.stdout.buffer.write(b'%d %d' % solve(text))"
    write_files(".", {"s.py": f"import sys\n{BOARDING}{body}"})
    assert "its last number" in how_it_is_run("s.py:f")


@pytest.mark.parametrize(
    ("reading", "files", "how", "words"),
    [
        ("sys.stdin.read()", {}, {}, "standard input"),
        ("open('input.txt').read()", {}, {}, "it read input.txt;"),
        ("open('input.txt').read()", {"input.txt": PASSES}, {}, "it read input.txt;"),
        ("open('in.txt').read()", {"in.txt": "1 2 3"}, {"reads": "in.txt"}, "it read in.txt;"),
        (
            "1 / 0 if os.path.exists('debug.txt') and open('debug.txt') else open(0).read()",
            {},
            {},
            "standard",
        ),
    ],
)
def test_a_solvers_own_files_stay_its_own(reading, files, how, words):
    write_files(".", {"s.py": f"{BOARDING}{WITH_TABLE}print(*solve({reading}))", **BITS, **files})
    assert words in how_it_is_run("s.py", **how)


@pytest.mark.parametrize("folder", ["mine.egg-info", "mine-1.dist-info"])
def test_a_packages_metadata_is_not_taken_for_the_input(folder):
    """Numba reads the entry points of each package on the import path, as this script does."""
    script = "from importlib.metadata import *\nDistribution.at({!r}).entry_points\n"
    script = f"{script.format(folder)}{BOARDING}print(*solve(open(0).read()))"
    write_files(".", {"s.py": script, f"{folder}/METADATA": ""})
    assert "standard input" in how_it_is_run("s.py")


def test_two_files_of_which_neither_holds_an_input_are_not_guessed_between():
    script = f"{BOARDING}text = open('in.txt').read()\ndict(map(str.split, open('bits.txt')))\n"
    write_files(".", {"s.py": script + "print(*solve(text))", "in.txt": "1 2 3", **BITS})
    assert start_failure_of("s.py") == (
        "cannot run",
        "we cannot tell which of in.txt and bits.txt is its input; name that with --reads",
    )


@pytest.mark.parametrize(
    ("how", "served"),
    [
        ({"takes": "stdin"}, "stdin"),
        ({"takes": "argument"}, "argument"),
        ({"takes": "aocd"}, "aocd"),
        ({"reads": "input.txt"}, "name"),
    ],
)
def test_only_what_an_option_names_is_served(how, served):
    script = f"""
import aocd, os, sys
ways = {{"stdin": sys.stdin.read(), "aocd": getattr(aocd, "data", "")}}
ways["name"] = os.path.exists("input.txt") and open("input.txt").read()
ways["argument"] = sys.argv[1:] and open(sys.argv[1]).read()
assert [way for way in ways if ways[way]] == [{served!r}] and not os.path.exists("other.txt")
print(*solve(ways[{served!r}]))
"""
    write_files(".", {"s.py": BOARDING + script})
    assert how_it_is_run("s.py", **how).startswith("ran s.py")


def test_what_a_late_run_writes_is_undone_too():
    script = "import os\ntext = open(0).read()\nassert not os.path.exists('mark')\n"
    script += "len(text) < 100 and open('mark', 'w')\nprint(*solve(text))"
    write_files(".", {"s.py": BOARDING + script})
    with discovered("s.py") as rival:
        usual = rival.first_trials[0].case
        short = usual._replace(text=PASSES, answer=fastaoc.solve(PASSES))
        assert all(trial.is_right for trial in rival.run([*[usual] * 9, short, usual], 60))


def test_the_rest_of_aocd_is_the_real_package_without_its_way_to_the_site(bare_python):
    script = """
from aocd import data, exceptions
from aocd.get import current_day
from aocd.utils import coerce
import aocd
assert current_day() > 0 and coerce(3.0) == "3" and aocd.utils.http is None
assert current_day.__globals__["Puzzle"] is aocd.Puzzle and not hasattr(aocd, "no_such_name")
assert issubclass(exceptions.CoercionError, aocd.AocdError)
print(*solve(data))
"""
    write_files(".", {"s.py": BOARDING + script})
    assert "through aocd" in how_it_is_run("s.py")
    verdict, cause = start_failure_of("s.py", python=bare_python)
    assert (verdict, "cannot import aocd" in cause) == ("cannot run", True)


def test_what_only_the_site_knows_is_our_lack():
    write_files(".", {"s.py": "import aocd\naocd.data\naocd.puzzle.my_stats"})
    assert start_failure_of("s.py") == (
        "cannot run",
        "only the site knows the puzzle's my_stats, and we do not ask it",
    )


def test_a_file_is_named_though_aocd_was_imported():
    script = "from aocd import data\nprint(*solve(open('input.txt').read()))"
    write_files(".", {"s.py": BOARDING + script})
    assert "it read input.txt;" in how_it_is_run("s.py")


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source, "outputs": []} for source in sources]
    failed = {"cell_type": "code", "source": ["1 / 0"], "outputs": [{"output_type": "error"}]}
    return json.dumps({"cells": [{"cell_type": "markdown"}, failed, *cells]})


def test_a_notebook_runs_on_ipython_without_a_shell(apart):
    cells = [
        "pip install nothing",
        f"%pip install nothing\n!touch {apart}/a\n%run -i helpers\n%run helpers",
        f"%%bash\ntouch {apart}/b",
        "import asyncio\nawait asyncio.sleep(0)\nname = 'input.txt'\nrows = !cat {name}",
        "%%capture quiet\nprint(7)\n%time one, two = solve(rows.n)\nodd = (one\n% 2)",
        "one",
        "one + 1;",
        "%%writefile made.py\nx = 1",
        "import made\nif two:\n    %timeit -n 1000000 solve(rows.n)\ntwo",
    ]
    write_files(".", {"n.ipynb": notebook(*cells), "helpers.py": BOARDING})
    before = snapshot()
    assert "as a notebook" in how_it_is_run("n.ipynb")
    assert snapshot() == before


def test_a_notebook_that_needs_a_shell_or_lacks_ipython_cannot_run(bare_python):
    write_files(".", {"n.ipynb": notebook("rows = !cat input.txt | sort\nrows[0]")})
    assert start_failure_of("n.ipynb") == (
        "cannot run",
        "we leave out shell commands such as `cat input.txt | sort`",
    )
    assert "needs IPython" in start_failure_of("n.ipynb", python=bare_python)[1]


@pytest.mark.parametrize("puzzle", [None, "2020/5"])
def test_a_missing_package_ends_the_search_at_once(puzzle, monkeypatch):
    write_files(".", {"s.py": "open(0).read()\nimport absent_package"})
    started = count_starts(monkeypatch)
    assert (fastaoc.verify("s.py", puzzle).verdict, len(started) <= 2) == ("cannot run", True)


def test_a_typing_error_ends_the_search_with_numbas_own_message(monkeypatch):
    script = "import numba\nopen(0).read()\nnumba.njit(lambda x: x.no_such_field)(1)\nsolve = len"
    write_files(".", {"s.py": script})
    started = count_starts(monkeypatch)
    result = fastaoc.verify("s.py", "2020/5")
    assert (result.verdict, result.counterexample, len(started)) == ("cannot run", None, 1)
    assert "Numba cannot compile it: Unknown attribute 'no_such_field'" in result.detail


def test_an_error_that_no_input_changes_takes_few_runs(monkeypatch):
    write_files(".", {"s.py": "open('input.txt').read()\nundefined"})
    started = count_starts(monkeypatch)
    result = fastaoc.verify("s.py", "2024/6")
    assert (result.verdict, "crashed alike on every input" in repr(result)) == ("crashed", True)
    assert len(started) < 20


def test_arguments_are_not_varied_for_a_script_that_never_looks_at_them(monkeypatch):
    write_files(".", {"s.py": "import pathlib, pickle\n1 / 0"})
    started = count_starts(monkeypatch)
    assert (fastaoc.verify("s.py", "2024/6").verdict, len(started) < 8) == ("cannot run", True)


@pytest.mark.parametrize(
    "name",
    [
        "(lambda parser: parser.add_argument('f') and parser.parse_args().f)(ArgumentParser())",
        "__import__('helper').argv[1]",
    ],
)
def test_any_look_at_the_arguments_counts(name):
    script = f"from argparse import *\n{BOARDING}print(*solve(open({name}).read()))"
    write_files(".", {"s.py": script, "helper.py": "from sys import *"})
    assert "named in its arguments" in how_it_is_run("s.py")


def count_starts(monkeypatch):
    from fastaoc.rivals import Workspace

    started, start = [], Workspace.start
    monkeypatch.setattr(Workspace, "start", lambda *given: started.append(1) or start(*given))
    return started


@pytest.mark.parametrize("hider", ["", "import dataclasses"], ids=["lacks a name", "in a circle"])
def test_a_file_that_hides_a_standard_module_is_named(hider):
    script = "from dataclasses import dataclass\nfrom copy import deepcopy"
    write_files(".", {"s.py": script, "copy.py": hider.replace("import", "from s import")})
    assert start_failure_of("s.py", run_as="script") == (
        "cannot run",
        "copy.py hides Python's own module of that name; rename it",
    )
