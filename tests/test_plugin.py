"""The plugin for aocd."""

import sys
from pathlib import Path

import pytest

from fastaoc.plugin import solve_for_aocd
from support import PATROL, needs_posix, run, write_files


def test_the_plugin_leaves_other_days_alone():
    assert solve_for_aocd(year=2024, day=7, data="x") == (None, None)
    assert solve_for_aocd(year=2024, day=6, data=PATROL.decode().strip()) == (13, 1)


NO_NETWORK = """
import sys

def refuse(event, arguments):
    if event == "socket.getaddrinfo" or (event == "socket.connect" and type(arguments[1]) is tuple):
        raise RuntimeError("the test tried to use the network")

sys.addaudithook(refuse)
"""


@needs_posix
@pytest.mark.parametrize(("part2", "status"), [("1", 0), ("2", 1)])
def test_through_aocds_own_runner(part2, status, tmp_path):
    files = {
        "sitecustomize.py": NO_NETWORK,
        "token2id.json": '{"dummy": "me"}',
        "me/2024_06_input.txt": PATROL,
        "me/2024_06a_answer.txt": "13",
        "me/2024_06b_answer.txt": part2,
        "prose/2024_06_prose.0.html": "<h2>--- Day 6: X ---</h2>",
    }
    write_files(tmp_path, files)
    runner = Path(sys.executable).with_name("aoc")
    folders = dict.fromkeys(("AOCD_DIR", "AOCD_CONFIG_DIR", "PYTHONPATH"), tmp_path)
    arguments = [runner, "-p", "fastaoc", "--no-submit", "-y", "2024", "-d", "6"]
    done = run(arguments, env={"AOC_SESSION": "dummy", **folders})
    assert done.returncode == status
    assert "part a: 13" in done.stdout
