"""What a run of a solver cost."""

from contextlib import suppress
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    """Only `seconds` is measured for every invocation. None means that a figure is unknown."""

    seconds: float = 0.0
    cpu_seconds: float | None = None  # of all its threads and processes
    thread_seconds: float = 0.0  # of those, by others than its first thread
    waiting_seconds: float | None = None  # that its first thread waited for a free core
    peak_bytes: int | None = None
    compile_seconds: float = 0.0  # in Numba, if the process was told to watch for that

    def then(self, later: "Usage") -> "Usage":
        """Two runs, one after the other."""
        if not self.seconds:
            return later
        return Usage(
            self.seconds + later.seconds,
            _sum_if_known(self.cpu_seconds, later.cpu_seconds),
            self.thread_seconds + later.thread_seconds,
            _sum_if_known(self.waiting_seconds, later.waiting_seconds),
            max(self.peak_bytes or 0, later.peak_bytes or 0) or None,
            self.compile_seconds + later.compile_seconds,
        )

    def without(self, seconds: float) -> "Usage":
        """Take off a span of time that was like the rest."""
        kept = 1 - seconds / self.seconds
        times = ("seconds", "cpu_seconds", "waiting_seconds")
        return self._replace(**{name: x * kept for name in times if (x := getattr(self, name))})

    def with_helpers(self, seconds: float) -> "Usage":
        """Add the processor time of the processes that it started."""
        cpu_seconds = _sum_if_known(self.cpu_seconds, seconds)
        return self._replace(cpu_seconds=cpu_seconds, thread_seconds=self.thread_seconds + seconds)


def _sum_if_known(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first + second


def cpu_seconds_below(pid: int) -> float:
    """The processor time so far of a process's descendants, whether they have ended or not."""
    total = 0.0
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        total += sum(process.cpu_times()[2:4])
        for child in process.children(recursive=True):
            with suppress(psutil.Error):
                total += sum(child.cpu_times()[:4])
    return total
