"""Tell the parent how long Numba takes to load and to compile."""

from __future__ import annotations

import time
from importlib import import_module
from importlib.machinery import PathFinder
from typing import Any

from . import journal


def find_spec() -> Any:
    """Find Numba, with a loader that starts to listen once it has run."""
    spec: Any = PathFinder.find_spec("numba")
    if spec:
        load = spec.loader.exec_module
        spec.loader.exec_module = lambda module: _load_and_listen(load, module)
    return spec


def _record_since(began: float) -> None:
    journal.record(journal.COMPILED, str(time.perf_counter() - began))


def _load_and_listen(load: Any, module: Any) -> None:
    began = time.perf_counter()
    load(module)
    _record_since(began)
    event: Any = import_module("numba.core.event")

    class Listener(event.Listener):  # type: ignore[misc]
        """Numba holds this lock while it compiles, and takes it again for each inner function."""

        depth, began = 0, 0.0

        def on_start(self, _: object) -> None:
            self.began = self.began if self.depth else time.perf_counter()
            self.depth += 1

        def on_end(self, _: object) -> None:
            self.depth -= 1
            if not self.depth:
                _record_since(self.began)

    event.register("numba:compiler_lock", Listener())
