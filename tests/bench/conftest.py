import pytest

from fastaoc.bench import calls, contenders, control, turns
from staged import Staged

# Seconds for a byte of input.
COSTS = {"python": 1e-5, "direct": 1e-7, "tuned": 1e-9}


@pytest.fixture(autouse=True)
def without_waiting(monkeypatch):
    monkeypatch.setattr(control, "STEPS", 100)
    monkeypatch.setattr(turns, "SPINNING_SECONDS", 0)


@pytest.fixture
def staged_engines(monkeypatch):
    """Our engines start no process. Only `direct` compiles, and a `tuned` call uses no threads."""

    def called(prepare, puzzle, parts, workspace):
        engine, threads = prepare.keywords["engine"], prepare.keywords["threads"]
        threads = threads if engine == "direct" or prepare.func is calls.prepare_many else 1
        rival = Staged(lambda case, _: len(case.text) * COSTS[engine] / threads, parts=parts)
        rival.threads, rival.compiling = threads, 3.0 if engine == "direct" else 0.0
        return rival

    def run(words, places, puzzle, workspace):
        rival = Staged(0.001, parts=tuple(places), whole_process=True)
        rival.compiling = 3.0 if "--engine=direct" in words else 0.0
        return rival

    monkeypatch.setattr(contenders, "from_function", called)
    monkeypatch.setattr(contenders, "from_command", run)
    monkeypatch.setattr(control.LoadMeter, "_others_seconds", lambda meter: 0.0)
