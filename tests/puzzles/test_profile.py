"""`make profile`, which has to follow whatever the kernels become."""

import re

import pytest

from support import ROOT, python

PHASES = {"2023/16": {"scan", "condense", "find_best"}, "2024/6": {"scan", "weigh", "count_traps"}}
# Most of compiling is Numba's work on the phases, which a process does only once. So this one first
# fills the cache for `test_with_bounds_checks`, and then compiles only the top of each kernel.
PROFILE = f"""
    import importlib, runpy
    from fastaoc.engine.kernels import EXPORTS
    from fastaoc.jit import machine_code
    from fastaoc.puzzles.catalogue import PUZZLES

    for export in EXPORTS:
        machine_code.load(export)
    for puzzle in PUZZLES.values():
        importlib.reload(importlib.import_module(f"fastaoc.puzzles.{{puzzle.folder}}.tuned.kernel"))
    sys.argv[1:] = ["--seconds", "0.05", "--size", "130"]
    runpy.run_path({str(ROOT / "benchmarks" / "phases.py")!r}, run_name="__main__")
"""


@pytest.mark.xdist_group("bounds checks")
def test_it_names_and_times_the_phases(tmp_path):
    # NUMBA_BOUNDSCHECK would turn the library off, which the script must do by itself.
    (tmp_path / ".numba_config.yaml").write_text("boundscheck: 1\n")
    printed = python(PROFILE, env={"PYTHONUTF8": 1}, cwd=tmp_path)
    sections = {text.partition(",")[0]: text for text in re.split(r"\n(?=\d)", printed)}
    for puzzle, phases in PHASES.items():
        shares = dict(re.findall(r"^  (\w+) +[\d,.]+ µs +(\d+)%$", sections[puzzle], re.MULTILINE))
        assert phases <= set(shares)
        assert sum(map(int, shares.values())) > 0
