import compileall
import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

import fastaoc

# Compiled code outlives a test run, but stays out of the user's own cache.
os.environ["FASTAOC_CACHE_DIR"] = str(Path(__file__).parents[1] / "build" / "test-cache")
# Idle OpenMP threads would spin, on the cores that the other test workers need.
os.environ["OMP_WAIT_POLICY"] = "passive"
# So would those of NumPy's linear algebra, in every process that imports it.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Where setuptools is installed, each of the tests' thousands of processes would load its shim.
os.environ["SETUPTOOLS_USE_DISTUTILS"] = "stdlib"

# Numba's compiler makes millions of objects, which the collector would otherwise keep scanning.
gc.set_threshold(100_000)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


# Solvers run without writing bytecode, so each of their processes would compile our hooks anew.
compileall.compile_dir(Path(fastaoc.__file__).parent / "rivals" / "child", quiet=1)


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
def no_shrinking(monkeypatch):
    """For the tests that run real processes. Shrinking has tests of its own, which need none."""
    always_zero = property(lambda _: 0, lambda *_: None)
    monkeypatch.setattr("fastaoc.rivals.Limits.shrinking", always_zero, raising=False)


@pytest.fixture
def few_lists(monkeypatch):
    """For the tests of how a solver is run, which need no search for rare faults."""
    from fastaoc.verification.puzzles.boarding import cases

    monkeypatch.setattr(cases, "AIMED", cases.AIMED[:1])
