import os
from pathlib import Path

import pytest
from hypothesis import settings

# Compiled code outlives a test run, but stays out of the user's own cache.
os.environ["FASTAOC_CACHE_DIR"] = str(Path(__file__).parents[1] / "build" / "test-cache")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def warm_cache():
    from support import cli

    return cli("warmup", check=True)


@pytest.fixture
def in_tmp(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
