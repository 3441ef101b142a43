import os
from pathlib import Path

import pytest
from hypothesis import settings

# Compiled code outlives a test run, but stays out of the user's own cache.
os.environ["FASTAOC_CACHE_DIR"] = str(Path(__file__).parents[1] / "build" / "test-cache")
# Idle OpenMP threads would spin, on the cores that the other test workers need.
os.environ["OMP_WAIT_POLICY"] = "passive"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that are marked slow")


def pytest_collection_modifyitems(config, items):
    for item in items:
        mark = item.get_closest_marker("slow")
        is_kept = mark and any(words in item.name for words in mark.kwargs.get("but", ()))
        if mark and not is_kept and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="slow; `make test-all` runs it"))


@pytest.fixture(scope="session")
def warm_cache():
    from support import cli_process

    return cli_process("warmup", check=True)


@pytest.fixture
def in_tmp(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def apart(tmp_path, monkeypatch):
    """A working folder so deep that a solver's mirror never reaches the files of other tests."""
    (folder := tmp_path / "a" / "b" / "c").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def brief_full_size(monkeypatch):
    """For solvers in plain Python, which would use seconds on a full-size grid and not finish."""
    from fastaoc.verification import hunt

    monkeypatch.setattr(hunt, "LEAST_FULL_SIZE_SECONDS", 0)
    monkeypatch.setattr(hunt, "LEAST_DECISIVE_SECONDS", 0)


@pytest.fixture
def few_lists(monkeypatch):
    """For the tests of how a solver is run, which need no search for rare faults."""
    from fastaoc.verification.puzzles.boarding import cases

    monkeypatch.setattr(cases, "AIMED", cases.AIMED[:1])


@pytest.fixture
def verdicts_only(monkeypatch):
    """Shrinking and naming the mistake take seconds, and have tests of their own."""
    from fastaoc.verification import checking

    monkeypatch.setattr(checking, "LEAST_SHRINKING_SECONDS", 0)
    monkeypatch.setattr(checking.Check, "_diagnose", lambda *_: ([], []))
