import os
from pathlib import Path

import pytest

from fastaoc.render.tables import as_table
from fastaoc.render.text import duration, rounded

os.environ["FASTAOC_CACHE_DIR"] = str(Path(__file__).parents[1] / "build" / "test-cache")

MEDIANS = pytest.StashKey[dict]()  # by contender and puzzle, the seconds for one input


@pytest.fixture
def in_summary(request, benchmark, puzzle):
    """Give a function that puts the finished benchmark in the summary, under a name."""

    def add(name):
        if not benchmark.disabled:
            medians = request.config.stash.setdefault(MEDIANS, {})
            medians.setdefault(name, {})[puzzle] = benchmark.stats["median"]

    return add


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    medians = config.stash.get(MEDIANS, {})
    if not (python := medians.get("python")):
        return

    def cell(own, puzzle):
        seconds = own.get(puzzle)
        return f"{duration(seconds)}, {rounded(python[puzzle] / seconds)}x" if seconds else ""

    rows = [{"": name} | {p: cell(own, p) for p in python} for name, own in medians.items()]
    terminalreporter.section("the time for one input, and the speed-up over pure Python")
    terminalreporter.line(as_table(rows, "table", [""]))
