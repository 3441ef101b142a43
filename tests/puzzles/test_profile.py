"""`make profile`, which has to follow whatever the kernels become."""

import re
import sys

import pytest

from support import ROOT, run

PHASES = {"2023/16": {"scan", "condense", "find_best"}, "2024/6": {"scan", "weigh", "count_traps"}}


@pytest.mark.parametrize("puzzle", PHASES)
@pytest.mark.slow
def test_it_names_the_phases(puzzle):
    command = [sys.executable, ROOT / "benchmarks" / "phases.py", "--puzzle", puzzle]
    printed = run(command, check=True, env={"PYTHONUTF8": 1}).stdout
    assert PHASES[puzzle] <= set(re.findall(r"^  (\w+) +[\d,.]+ µs +\d+%$", printed, re.MULTILINE))
