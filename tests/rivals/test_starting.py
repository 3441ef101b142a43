"""Other interpreters, and solvers that cannot start."""

import json
import sys
import venv
from pathlib import Path

import pytest

import fastaoc
from fastaoc.rivals.running.projects import interpreter_in
from solvers import BOARDING, how_it_is_run, is_right_in_both_parts
from support import PASSES, cli, installed, needs_posix, write_files

pytestmark = pytest.mark.usefixtures("apart", "few_lists")

SCRIPT = BOARDING + "from pathlib import Path\nprint(*solve(Path('/absent/in.txt').read_text()))\n"


def verify(solver, **options):
    return fastaoc.verify(solver, "2020/5", budget=0.01, **options)


def environment_with_a_package(folder):
    venv.create(folder, symlinks=sys.platform != "win32")
    (packages,) = {path.resolve() for path in Path(folder).rglob("site-packages")}
    (packages / "only_there.py").write_text("")
    return interpreter_in(Path(folder))


@pytest.mark.parametrize("version", ["3.9", "3.10", "3.13"])
@pytest.mark.parametrize("solver", ["s.py", "s.py:solve", "a.py"])
def test_other_versions_of_python(version, solver):
    with_aocd = BOARDING + "import aocd\nprint(*solve(aocd.puzzle.input_data))"
    write_files(".", {"s.py": SCRIPT, "a.py": with_aocd})
    assert str(python := installed(version)) in how_it_is_run(solver, python=str(python))


def test_the_projects_own_environment_is_used_unless_another_is_named():
    write_files("repo", {"day/s.py": "import only_there\n" + SCRIPT, ".git/HEAD": ""})
    python = environment_with_a_package("repo/.venv")
    assert str(python) in how_it_is_run("repo/day/s.py")
    assert verify("repo/day/s.py", python=sys.executable).verdict == "cannot run"


def test_outside_a_project_an_environment_further_up_needs_a_usual_name():
    write_files("top", {"day/s.py": SCRIPT})
    python = environment_with_a_package("top/anyones")
    assert str(python) not in how_it_is_run("top/day/s.py")
    python = environment_with_a_package("top/venv")
    assert str(python) in how_it_is_run("top/day/s.py")


@needs_posix
def test_a_command_may_use_an_environment_by_a_relative_path():
    write_files(".", {"s.py": f"import only_there\n{BOARDING}print(*solve(open(0).read()))"})
    python = environment_with_a_package(".venv")
    assert is_right_in_both_parts(verify(f"{python} s.py"))
    assert "standard input" in how_it_is_run(f"sh -c '{python} s.py'")


@pytest.mark.parametrize(
    ("solver", "options", "words"),
    [
        ("needs.py", (), ["absent_package", "--python"]),
        ("needs.py:solve", (), ["absent_package", "--python"]),
        ("late.py", (), ["absent_package", "--python"]),
        ("syntax.py", (), ["SyntaxError", "line 1"]),
        ("early.py", (), ["ZeroDivisionError", "before it read"]),
        ("checks.py", (), ["example.txt", "not there"]),
        ("two.py", (), ["`size` besides the input", "default"]),
        ("three.py:solve", (), ["`rows` besides the input"]),
        ("shaped.py", (), ["no attribute 'shape'", "another form", "--takes"]),
        ("s.py", ("--python", "absent/python"), ["absent/python", "not found"]),
        ("cat {} | sort", (), ["`|`", "sh -c"]),
        ("s.pl", (), ["'perl ", "--build"]),
        ("absent-interpreter s.pl", (), ["absent-interpreter", "install"]),
        ("several", (), ["one.py", "--each"]),
        ("s.so:solve", (), ["cannot be loaded"]),
    ],
)
def test_a_solver_that_cannot_start(solver, options, words):
    files = {
        "needs.py": "import absent_package",
        "late.py": "open(0).read()\nimport absent_package",
        "syntax.py": "print 1",
        "early.py": "1 / 0",
        "shaped.py": "def part1(data): return data.shape[0]",
        "two.py": "def part1(text): return 1\ndef part2(text, size): return 2",
        "three.py": "def solve(text, rows, columns): return len(text)",
        "checks.py": BOARDING + "assert solve(open('example.txt').read())[0] == 820",
    }
    files |= dict.fromkeys(("s.py", "s.pl", "s.so", "several/one.py", "several/other.py"), SCRIPT)
    write_files(".", files)
    done = cli("verify", solver, *options, "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"], report["counterexample"]) == (1, "cannot run", None)
    assert [word for word in words if word not in report["detail"]] == []


def test_one_program_of_a_pair_that_cannot_start():
    first = BOARDING + "print(solve(open(0).read())[0])"
    write_files("day", {"part1.py": first, "part2.py": "import absent_package"})
    result = verify("day")
    assert (result.verdict, result.counterexample) == ("cannot run", None)
    assert [each.verdict for each in result.parts] == ["right", "cannot run"]


@needs_posix
def test_a_script_whose_interpreter_is_missing_is_not_called_missing():
    write_files(".", {"run": "#!/absent/interpreter\n", "input": PASSES})
    Path("run").chmod(0o755)
    result = verify("./run")
    assert (result.verdict, "interpreter on its first line" in result.detail) == (
        "cannot run",
        True,
    )
