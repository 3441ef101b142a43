"""`make profile`, which has to follow whatever the kernels become."""

import re
import sys

from support import ROOT, run

PHASES = {"2023/16": {"scan", "condense", "find_best"}, "2024/6": {"scan", "weigh", "count_traps"}}


def test_it_names_and_times_the_phases():
    command = [sys.executable, ROOT / "benchmarks" / "phases.py", "--seconds", 0.05, "--size", 130]
    printed = run(command, check=True, env={"PYTHONUTF8": 1}).stdout
    sections = {text.partition(",")[0]: text for text in re.split(r"\n(?=\d)", printed)}
    for puzzle, phases in PHASES.items():
        shares = dict(re.findall(r"^  (\w+) +[\d,.]+ µs +(\d+)%$", sections[puzzle], re.MULTILINE))
        assert phases <= set(shares)
        assert sum(map(int, shares.values())) > 0
