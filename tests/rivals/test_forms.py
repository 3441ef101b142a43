"""A solver is taken as it is written, and leaves nothing behind."""

import functools
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import fastaoc
from fastaoc.rivals.child.hooks import SITE, without_the_site
from solvers import BOARDING, discovered, how_it_is_run, is_right_in_both_parts
from support import COMMAND, HANG_SECONDS, PASSES, cli, needs_posix, snapshot, write_files

pytestmark = pytest.mark.usefixtures("apart", "few_lists")

PYTHON = f'"{sys.executable}"'
PRELUDE = "import os, sys\n" + BOARDING
# Each of these doubles the time of a run, so only the scripts that use one import it.
PATH, FILEINPUT = "__import__('pathlib').Path", "__import__('fileinput').input()"
READING = [
    "sys.stdin.read()",
    "open(0).read()",
    "open(sys.argv[1]).read()",
    f"''.join({FILEINPUT})",
    "open('input.txt').read()",
    "open('./input').read()",
    "open('day05/absent.txt').read()",
    "open('../inputs/2020/05.in').read()",
    "open('example.txt').read()",
    "open(os.path.join(os.path.dirname(__file__), 'input.txt')).read()",
    f"({PATH}(__file__).resolve().parent / 'day05.txt').read_text()",
    f"{PATH}('input.txt').read_text() if {PATH}('absent.txt').exists() else ''",
    "open('input.txt').read() if len(sys.argv) == 1 else 1 / 0",
    "__import__('aocd').data",
    "__import__('helper').read()",
    "open('/absent/from/here/input.txt').read()",
    "open(input('File name: ')).read()",
    "open(input()).read()",
    "open('passes').read()",
    "open('absent.txt').read() if os.path.isfile('absent.txt') else ''",
]
FUNCTIONS = {
    "s.py:solve": "",
    "s:solve": "",
    "s.py:dated": "def dated(year, day, data): return solve(data) if day == 5 else None",
    "s.py:of_lines": "def of_lines(data): return solve(' '.join(data + []))",
    "s.py:of_path": "def of_path(x): return solve(open(x).read())",
    "s.py:stripped": "def stripped(t): return solve(t) if all(t.split('\\n')) else 1 / 0",
    "s.py:of_bytes": "def of_bytes(data: bytes): return solve(data.decode())",
    "s.py:of_array": "import numpy as np\n"
    "def of_array(rows: np.ndarray): return solve(' '.join(r.tobytes().decode() for r in rows))",
    "s.py:of_rows": "def of_rows(x): return solve(' '.join(r[:10].ljust(10, 'F') for r in x))",
    "s.py:of_parsed": "parse = str.split\ndef of_parsed(x): return solve(' '.join(x))",
    "s.py:main": "def main(): print(*solve(open('input.txt').read()))",
    "s.py:words": "def words(t): yield from map(str, solve(t))",
    "s.py:Day.both": "class Day:\n def both(self, t): return solve(t)",
    "s.py": "def part1(t): return solve(t)[0]\ndef part2(t): return solve(t)[1]",
    "s": "def part_1(lines): return solve(' '.join(lines))[0]\n"
    "def part_2(lines): return solve(' '.join(lines))[1]",
}


def verify(solver, **options):
    return fastaoc.verify(solver, "2020/5", budget=0.01, **options)


@pytest.mark.parametrize("reading", READING)
def test_a_script_finds_the_input_wherever_it_looks(reading):
    helper = "import pathlib\nread = pathlib.Path(__file__).with_name('in.txt').read_text"
    files = {"day/s.py": f"{PRELUDE}\nprint(*solve({reading}))", "day/helper.py": helper}
    write_files(".", files | dict.fromkeys(("input.txt", "day/input.txt", "example.txt"), PASSES))
    before = snapshot()
    assert "as a script" in how_it_is_run("day/s.py")
    assert snapshot() == before


def test_a_script_keeps_its_example_and_what_it_writes_is_thrown_away():
    script = """
from pathlib import Path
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
    assert how_it_is_run(solver).startswith("called")
    assert os.listdir() == ["s.py"]


def test_a_function_that_keeps_state_gets_a_fresh_process_for_each_input():
    once = "seen = []\ndef once(t): seen.append(t); return solve(seen[0])"
    write_files(".", {"s.py": BOARDING + once})
    assert is_right_in_both_parts(result := fastaoc.verify("s.py:once", "2020/5", budget=0.3))
    assert "each input got a fresh process" in result.how


@pytest.mark.parametrize("solver", ["s.py:of_lines", "s.py:stripped", "s.py:of_rows", "s.py:main"])
def test_how_it_is_run_does_not_depend_on_being_right(solver):
    right = f"{PRELUDE}\n{FUNCTIONS[solver]}"
    hows = []
    for source in (right, right.replace("return max(seats),", "return max(seats) + 1,")):
        write_files(".", {"s.py": source})
        with discovered(solver) as rival:
            hows.append((rival.first_trials[0].verdict, rival.describe()))
    assert hows == [("right", hows[0][1]), ("wrong", hows[0][1])]


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_multiprocessing(method):
    script = f"""
import multiprocessing
text = open("/absent/input.txt").read()
def part(index): return solve(text)[index]
if __name__ == "__main__":
    with multiprocessing.get_context({method!r}).Pool(1) as pool:
        print(*pool.map(part, (0, 1)))
"""
    write_files(".", {"s.py": PRELUDE + script})
    assert "as a script" in how_it_is_run("s.py")


@pytest.mark.parametrize(
    "script",
    [
        "from aocd.models import Puzzle\np = Puzzle(2020, 5)\n"
        "p.answer_a, p.answer_b = solve(p.input_data)",
        "import aocd\np = aocd.get_puzzle(day=5, year=2020)\nfor each in p.examples:\n"
        "    assert tuple(map(str, solve(each.input_data))) == each.answers\n"
        "assert p.examples and not p.answered_a\np.answers = solve(p.input_data)",
        "from aocd import data, extra, submit\nassert extra == {}\n"
        "for answer, part in zip(solve(data), 'ab'): submit(answer, part=part)",
    ],
)
def test_aocd(script):
    write_files(".", {"s.py": f"{PRELUDE}\n{script}"})
    assert "as a script" in how_it_is_run("s.py")


def test_even_a_command_never_gets_the_real_aocd():
    script = (
        "import aocd\nassert aocd.submit.__module__ == '_fastaoc.aocd'\nprint(*solve(aocd.data))"
    )
    write_files(".", {"s.py": PRELUDE + script})
    assert is_right_in_both_parts(verify(f"{PYTHON} s.py"))


def test_the_sites_name_is_never_looked_up():
    asked = []
    look_up = without_the_site(lambda host, port: asked.append(host))
    look_up("localhost", 80)
    with pytest.raises(OSError, match="does not let"):
        look_up(SITE, 443)
    assert asked == ["localhost"]


BOTH, EACH = "print(*solve(open('input').read()))", "print(solve(open('input').read())[{}])"


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": BOTH, "scratch.py": "1 / 0"},
        {"seats.py": f"import helper\n{BOTH}", "helper.py": "", "test_seats.py": "1 / 0"},
        {"part1.py": EACH.format(0), "part2.py": EACH.format(1)},
        {"day5a.py": EACH.format(0), "day5b.py": EACH.format(1)},
        {"inner/main.py": BOTH},
    ],
    ids=lambda files: " ".join(files),
)
def test_a_folder(files):
    write_files("day", {name: f"{PRELUDE}\n{code}" for name, code in files.items()})
    assert ".py as a script" in how_it_is_run("day")


@pytest.mark.parametrize(
    "start",
    [
        "from ..lib.seats import solve",
        "from repo.lib.seats import solve",
        "from lib.seats import *",
    ],
)
def test_helpers_elsewhere_in_the_repository(start):
    write_files("repo", {"lib/seats.py": BOARDING, "day/s.py": f"{start}\n{BOTH}", ".git/HEAD": ""})
    assert how_it_is_run("repo/day/s.py").startswith("ran")


@pytest.mark.parametrize(
    ("main", "verdict", "words"),
    [
        ("assert part1(open(0).read()) == 123", "right", "called part1"),
        ("print(part1(open(0).read())); 1 / 0", "crashed", "ZeroDivisionError"),
        ("open(0).read() / 0\ndef part2(t): return solve(t)[1]", "right", "As a script it crashes"),
        ("print(part1(t := open(0).read())); t.split('\\n')[-1][0]", "crashed", "final newline"),
    ],
)
def test_a_script_that_fails_and_has_functions(main, verdict, words):
    script = f"def part1(text): return solve(text)[0]\nif __name__ == '__main__': {main}"
    write_files(".", {"s.py": PRELUDE + script})
    assert ((result := verify("s.py")).verdict, words in repr(result)) == (verdict, True)


@pytest.mark.parametrize(
    ("result", "verdict"), [("None", "no answer"), ("{solve(t)[1]}", "right"), ("[7]", "wrong")]
)
def test_a_function_named_for_a_part_is_always_judged(result, verdict):
    write_files(
        ".", {"s.py": f"{BOARDING}def part1(t): return solve(t)[0]\ndef part2(t): return {result}"}
    )
    with discovered("s.py") as rival:
        assert [rival.first_trials[0].verdict_on(part) for part in (1, 2)] == ["right", verdict]


@pytest.mark.parametrize(("error", "verdict"), [(0, "right"), (1, "wrong")])
def test_the_parts_may_come_on_different_streams(error, verdict):
    script = f"one, two = solve(open(0).read())\nprint('Part 1:', one + {error}, file=sys.stderr)"
    write_files(".", {"s.py": f"{PRELUDE}{script}\nprint('Part 2:', two)"})
    with discovered("s.py") as rival:
        assert [rival.first_trials[0].verdict_on(part) for part in (1, 2)] == [verdict, "right"]


@pytest.mark.parametrize(
    "habit",
    [
        "os.path.exists('best.txt') and int(open('best.txt').read())",
        "assert open('rows.txt').read().count('F') == 2000",
        "__import__('shelve').open('memo').close()",
    ],
)
def test_a_file_beside_the_input_is_left_alone_if_replacing_it_breaks_the_script(habit):
    script = f"{PRELUDE}{habit}\n{BOTH}"
    write_files(".", {"s.py": script, "rows.txt": "FF\n" * 1000, "input": ""})
    assert "it read input;" in how_it_is_run("s.py")


def test_a_script_that_takes_the_part():
    write_files(".", {"s.py": PRELUDE + EACH.format("int(sys.argv[1]) - 1")})
    assert "s.py {part}" in how_it_is_run("s.py")


def test_the_report_says_how_it_was_run():
    write_files(".", {"day05.py": PRELUDE + "print(*solve(open('input.txt').read()))"})
    how = json.loads(cli("verify", "day05.py", "--budget=0.01", "--format=json").stdout)["how"]
    assert how == (
        f"ran day05.py as a script with {sys.executable}; it read input.txt; "
        "part 1 is its second-last number; part 2 is its last number"
    )
    assert how in cli("verify", "day05.py", "--budget=0.01").stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "standard input"),
        ({"takes": "argument"}, "named in its arguments"),
        ({"run_as": "function"}, "called part1 of s.py"),
        ({"run_as": "module"}, "as a module"),
        ({"takes": "lines"}, "a list of lines"),
        ({"cwd": "elsewhere"}, "in elsewhere"),
        ({"answer1": "x", "answer2": "2"}, 'part 1 is the number after "x"; part 2 is its second'),
    ],
)
def test_each_choice_can_be_overridden(options, words):
    script = f"""
def part1(text): return solve(text if isinstance(text, str) else " ".join(text))[0]
if __name__ == "__main__": print("x", *solve("".join({FILEINPUT})))
"""
    write_files(".", {"s.py": PRELUDE + script, "elsewhere/.keep": ""})
    with discovered("s.py", **options) as rival:
        assert {trial.verdict for trial in rival.first_trials} == {"right"}
        assert words in rival.describe()


@pytest.mark.parametrize("solver", ["s.py", "s.py:f"])
def test_a_given_input_arrives_byte_for_byte(solver):
    saved = b"\xef\xbb\xbf" + PASSES.replace(b"\n", b"\r\n") + b"\r\n"
    script = f"""
def f(data: bytes):
    assert data == {saved!r} or len(data) > 100
    return solve(data.decode("utf-8-sig"))
if __name__ == "__main__": print(*f(open("input.txt", "rb").read()))
"""
    write_files(".", {"s.py": PRELUDE + script, "mine.txt": saved})
    assert "Given inputs: 1 of 1 right" in verify(solver, inputs=Path("mine.txt")).notes


@pytest.mark.parametrize("part", [1, 2])
def test_a_solver_of_one_part(part):
    write_files(".", {"s.py": f"{PRELUDE}\ndef f(t): return solve(t)[{part - 1}]"})
    assert f"Only part {part} was checked." in verify("s.py:f").notes
    with discovered("s.py:f", part=3 - part) as rival:
        assert rival.first_trials[0].verdict == "wrong"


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
    assert "ran the command" in how_it_is_run(f"GAP='x x' {PYTHON} {command}", reads=reads)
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
    function = f"def f(text: str):\n if not text.endswith('\\n\\n'): return solve(text)\n {body}"
    write_files(".", {"s.py": f"{PRELUDE}\n{function}"})
    with discovered("s.py:f") as rival:
        (good,) = rival.run([case := rival.first_trials[0].case], HANG_SECONDS)
        limit = 0.1 if verdict == "timed out" else HANG_SECONDS
        (bad,) = rival.run([case._replace(text=case.text + b"\n")], limit)
        (after,) = rival.run([case], HANG_SECONDS)
    assert (good.verdict, bad.verdict, after.verdict) == ("right", verdict, "right")


@pytest.mark.parametrize("solver", ["s.py", "s.py:main"])
def test_a_traceback_shows_the_solvers_own_frames_only(solver):
    script = "def main(): open(0).read(), open('.')\nif __name__ == '__main__': main()"
    write_files(".", {"s.py": script})
    detail = verify(solver).detail
    assert ("in main" in detail, "hooks.py" in detail or "callee.py" in detail) == (True, False)


def test_a_function_that_hangs_on_every_input():
    result = verify(lambda text: time.sleep(999), timeout=0.05)
    assert (result.verdict, bool(result)) == ("timed out", False)


@needs_posix
@pytest.mark.parametrize("solver", ["yes", "echo 603 602", "sh -c 'cat >/dev/null; seq 1024'"])
def test_programs_that_give_no_answer(solver):
    result = verify(solver)
    assert (result.verdict, result.counterexample) == ("no answer", None)


def running(mark):
    processes = psutil.process_iter(["cmdline"])
    return [process for process in processes if mark in (process.info["cmdline"] or ())]


@needs_posix
def test_a_child_that_keeps_the_output_open_stalls_nothing_and_is_ended(apart):
    sleeper = [sys.executable, "-c", "import time; time.sleep(999)", str(apart)]
    start = f"import subprocess\nsubprocess.Popen({sleeper}, start_new_session=True)"
    write_files(".", {"s.py": f"{start}\n{BOARDING}"})
    with discovered("s.py:solve") as rival:
        assert (rival.first_trials[0].verdict, len(running(str(apart)))) == ("right", 3)
    assert psutil.wait_procs(running(str(apart)), 10)[1] == []


@needs_posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_nothing_is_left_running(stop, apart):
    mark, stop = str(apart), getattr(signal, stop)
    script = f"""
import subprocess, time
sleeper = [sys.executable, "-c", "import time; time.sleep(999)", {mark!r}]
subprocess.Popen(sleeper, start_new_session=True)
time.sleep(999)
print(*solve(sys.stdin.read()))
"""
    write_files(".", {"s.py": PRELUDE + script, "temp/.keep": ""})
    command = [*COMMAND, "verify", "s.py", "--puzzle=2020/5", "--budget=0.1", "--timeout=100"]
    env = {**os.environ, "TMPDIR": str(apart / "temp")}
    # A shell ignores some signals for a job in the background, and its children inherit that.
    heed = functools.partial(signal.signal, stop, signal.SIG_DFL)
    with subprocess.Popen(command, env=env, preexec_fn=heed) as process:
        while not running(mark):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.wait(HANG_SECONDS) == -stop
    assert psutil.wait_procs(running(mark), 10)[1] == []
    assert os.listdir("temp") == [".keep"]
