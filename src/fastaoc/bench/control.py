"""Measure how fast and how busy the machine is, apart from any contender.

Pairs need neither figure. They are saved for a later comparison with this run.
"""

import os
import time

import psutil

from fastaoc.rivals import Stopwatch, Workspace

# Saved runs hold the time of this work, so it must never change.
STEPS = 20_000


def time_control() -> float:
    """Time a few milliseconds of fixed work, less any wait for a free core."""
    stopwatch, state, cells = Stopwatch(), 1, [0] * 1024
    for _ in range(STEPS):
        state = (state * 75 + 74) % 65537
        cells[state & 1023] += 1
    usage = stopwatch.usage()
    return float(f"{usage['seconds'] - usage.get('waiting_seconds', 0):.4g}")


class LoadMeter:
    """Measures how many cores other programs keep busy, from its creation to `load`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._others, self._began = self._others_seconds(), time.perf_counter()

    def load(self) -> float:
        seconds = max(time.perf_counter() - self._began, 1)  # the system's counts are coarse
        return round(max(self._others_seconds() - self._others, 0) / seconds, 2)

    def _others_seconds(self) -> float:
        """Return their processor time, with what a hypervisor has given to other machines."""
        times = psutil.cpu_times()
        busy: float = sum(getattr(times, kind, 0.0) for kind in ("user", "nice", "system", "steal"))
        ours = sum(os.times()[:4])  # with the children that have ended
        return busy - ours - self._workspace.running_seconds()
