"""A solver is taken as it is written, and leaves nothing behind."""

import functools
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import fastaoc
from solvers import BOARDING
from support import COMMAND, HANG_SECONDS, PASSES, cli, needs_posix, write_files

pytestmark = pytest.mark.usefixtures("in_tmp")

PYTHON = f'"{sys.executable}"'
PRELUDE = "import fileinput, os, sys\nfrom pathlib import Path\n" + BOARDING
READING = [
    "sys.stdin.read()",
    "open(0).read()",
    "open(sys.argv[1]).read()",
    "''.join(fileinput.input())",
    "open('input.txt').read()",
    "open('./input').read()",
    "open('day05/absent.txt').read()",
    "open('../inputs/2020/05.in').read()",
    "open('example.txt').read()",
    "open(os.path.join(os.path.dirname(__file__), 'input.txt')).read()",
    "(Path(__file__).resolve().parent / 'day05.txt').read_text()",
    "Path('input.txt').read_text() if Path('absent.txt').exists() else ''",
    "open('input.txt').read() if len(sys.argv) == 1 else 1 / 0",
    "__import__('aocd').data",
    "__import__('helper').read()",
]
FUNCTIONS = {
    "s.py:solve": "",
    "s:solve": "",
    "s.py:dated": "def dated(year, day, data): return solve(data) if day == 5 else None",
    "s.py:of_lines": "def of_lines(data): return solve(' '.join(data + []))",
    "s.py:of_path": "def of_path(x): return solve(open(x).read())",
    "s.py:stripped": "def stripped(t): return solve(t) if all(t.split('\\n')) else 1 / 0",
    "s.py:main": "def main(): print(*solve(open('input.txt').read()))",
    "s.py:words": "def words(t): yield from map(str, solve(t))",
    "s.py:once": "seen = []\ndef once(t): seen.append(t); return solve(seen[0])",
    "s.py:Day.both": "class Day:\n def both(self, t): return solve(t)",
    "s.py": "def part1(t): return solve(t)[0]\ndef part2(t): return solve(t)[1]",
    "s": "def part_1(lines): return solve(' '.join(lines))[0]\n"
    "def part_2(lines): return solve(' '.join(lines))[1]",
}


def verify(solver, **options):
    return fastaoc.verify(solver, "2020/5", budget=0.2, **options)


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize("reading", READING)
def test_a_script_finds_the_input_wherever_it_looks(reading):
    helper = "import pathlib\nread = pathlib.Path(__file__).with_name('in.txt').read_text"
    files = {"day/s.py": f"{PRELUDE}\nprint(*solve({reading}))", "day/helper.py": helper}
    write_files(".", files | dict.fromkeys(("input.txt", "day/input.txt", "example.txt"), PASSES))
    before = snapshot()
    result = verify("day/s.py")
    assert (result.verdict, snapshot()) == ("right", before)
    assert not any("Only part" in note for note in result.notes)


def test_a_script_keeps_its_example_and_what_it_writes_is_thrown_away():
    script = """
assert solve(open("example.txt").read()) == (359, 358)
text = open("input.txt").read()
for path in ("input.txt", "out/log.txt", Path(__file__).with_name("new.txt")):
    Path(path).write_text("overwritten")
print(*solve(text))
"""
    files = {
        "s.py": PRELUDE + script,
        "example.txt": PASSES,
        "input.txt": "mine",
        "out/log.txt": "",
    }
    write_files("day", files)
    write_files(".", {"out/log.txt": ""})
    before = snapshot()
    assert (verify("day/s.py").verdict, snapshot()) == ("right", before)


@pytest.mark.parametrize("solver", FUNCTIONS)
def test_functions(solver):
    write_files(".", {"s.py": f"{PRELUDE}\n{FUNCTIONS[solver]}"})
    result = verify(solver)
    assert result.verdict == "right"
    assert not any("Only part" in note for note in result.notes)
    assert os.listdir() == ["s.py"]


@pytest.mark.parametrize("part", [1, 2])
def test_a_solver_of_one_part(part):
    write_files(".", {"s.py": f"{PRELUDE}\ndef f(t): return solve(t)[{part - 1}]"})
    assert f"Only part {part} was checked." in verify("s.py:f").notes
    assert verify("s.py:f", part=3 - part).verdict == "wrong"


@pytest.mark.parametrize(
    ("command", "reads", "code"),
    [
        ("s.py {}", None, "print(*solve(open(sys.argv[1]).read()))"),
        ("s.py", None, "print(*solve(sys.stdin.read()))"),
        ("s.py", "data/input.txt", "print(*solve(open('data/input.txt').read()))"),
        ("s.py", "../absent/in", "print(*solve(open('../absent/in').read()))"),
        ("s.py {part}", None, "print(solve(sys.stdin.read())[int(sys.argv[1]) - 1])"),
        ("s.py", None, "print(*solve(sys.stdin.read()), sep=os.environ['GAP'].strip('x'))"),
    ],
)
def test_commands(command, reads, code):
    write_files(".", {"s.py": f"{PRELUDE}\n{code}", "data/input.txt": "mine"})
    before = snapshot()
    assert verify(f"GAP='x x' {PYTHON} {command}", reads=reads).verdict == "right"
    assert snapshot() == before


def test_a_plain_function_may_use_closures_and_caches():
    @functools.cache
    def value(letters):
        return 2 * value(letters[:-1]) + (letters[-1] in "BR") if letters else 0

    assert fastaoc.verify(lambda text: max(map(value, text.split())), "2020/5", budget=0.2)


def test_the_puzzle_is_guessed():
    write_files(".", {"s.py": BOARDING, "day06/empty.py": ""})
    assert fastaoc.verify("s.py:solve", budget=0.1).puzzle == "2020/5"
    assert fastaoc.verify("day06/empty.py").puzzle == "2024/6"


@pytest.mark.parametrize("solver", ["absent.py", "absent:f", "s.py:absent", "no-such-program {}"])
def test_a_solver_that_is_not_there(solver):
    write_files(".", {"s.py": BOARDING})
    done = cli("verify", solver, "--puzzle", "2020/5")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("os._exit(0)", "crashed"),
        ("sys.exit('giving up')", "crashed"),
        ("while True: pass", "timed out"),
        ("while True: print('y' * 9999)", "timed out"),
        ("os.write(1, b'noise 1 2'); return solve(text)", "right"),
        ("return [1, 2, 3]", "no answer"),
    ],
)
def test_a_bad_function_costs_nothing(body, verdict):
    write_files(".", {"s.py": f"{PRELUDE}\ndef f(text):\n {body}"})
    options = ("--puzzle", "2020/5", "--budget", 0.2, "--timeout", 2, "--format", "json")
    done = cli("verify", "s.py:f", *options)
    assert (json.loads(done.stdout)["verdict"], done.returncode) == (verdict, verdict != "right")


@needs_posix
@pytest.mark.parametrize("solver", ["yes", "echo 603 602", "sh -c 'cat >/dev/null; seq 1024'"])
def test_programs_that_give_no_answer(solver):
    result = verify(solver)
    assert (result.verdict, result.counterexample) == ("no answer", None)


def running(mark):
    processes = psutil.process_iter(["cmdline"])
    return [process for process in processes if mark in (process.info["cmdline"] or ())]


@needs_posix
@pytest.mark.parametrize("stop", [None, signal.SIGINT, signal.SIGTERM])
def test_nothing_is_left_running(stop, in_tmp):
    mark = str(in_tmp)
    script = f"""
import subprocess, time
sleeper = [sys.executable, "-c", "import time; time.sleep(999)", {mark!r}]
subprocess.Popen(sleeper, start_new_session=True)
time.sleep({999 if stop else 0})
print(*solve(sys.stdin.read()))
"""
    write_files(".", {"s.py": PRELUDE + script, "temp/.keep": ""})
    command = [*COMMAND, "verify", "s.py", "--puzzle=2020/5", "--budget=0.1", "--timeout=100"]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(in_tmp / "temp")}) as process:
        while stop and not running(mark):
            assert process.poll() is None
            time.sleep(0.02)
        if stop:
            process.send_signal(stop)
        assert process.wait(HANG_SECONDS) == -(stop or 0)
    assert psutil.wait_procs(running(mark), 10)[1] == []
    assert os.listdir("temp") == [".keep"]
