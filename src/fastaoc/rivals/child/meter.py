"""Measure what a process costs. As a script, it runs a command and saves that as JSON.

    python -I -S meter.py REPORT_FILE COMMAND...

Linux counts the memory of a process's parent, up to the fork, towards the process's own peak. So a
program is started from this small script, and not from fastaoc.
"""

from __future__ import annotations

import _io  # whose functions are never hooked
import _signal as signal  # type: ignore[import-not-found]  # `signal` would make this larger
import os
import sys
import time

RSS_UNIT = 1 if sys.platform == "darwin" else 1024  # of ru_maxrss, in bytes


def _kernel_file(path: str) -> bytes:
    """Read a file of /proc, or return nothing on a system that has none."""
    if sys.platform == "win32":  # Wine shows the files of another process
        return b""
    try:
        with _io.FileIO(path) as file:
            return file.readall()
    except OSError:
        return b""


def running_and_waiting(task: str = "thread-self") -> list[float]:
    """Return for how long a thread has had a core, and has waited for one. Only Linux tells."""
    return [int(word) / 1e9 for word in _kernel_file(f"/proc/{task}/schedstat").split()[:2]]


def own_peak_bytes() -> int | None:
    if peak := _kernel_file("/proc/self/status").partition(b"VmHWM:")[2]:
        return 1024 * int(peak.split()[0])
    if sys.platform != "darwin":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def may_have_children() -> bool:
    """Return False if this process surely has none. That spares a search of all processes."""
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    except AttributeError:  # not every system has waitid
        pass
    return True


class Stopwatch:
    """Measures this process, from its creation to `usage`."""

    def __init__(self) -> None:
        self.scheduled = running_and_waiting()
        self.opened = time.perf_counter()
        self.cpu, self.own = time.process_time(), time.thread_time()
        self.began = time.perf_counter()

    def usage(self) -> dict[str, float]:
        """Return those fields of a `Usage` that it has measured."""
        seconds = time.perf_counter() - self.began
        own, cpu = time.thread_time() - self.own, time.process_time() - self.cpu
        # Reading the clocks takes processor time, which a short span would show as a second thread.
        cpu = max(cpu - (time.perf_counter() - self.opened - seconds), 0)
        usage = {"seconds": seconds, "cpu_seconds": cpu, "thread_seconds": max(cpu - own, 0)}
        if self.scheduled and (scheduled := running_and_waiting()):
            # A wait may have fallen just outside the timed span.
            usage["waiting_seconds"] = min(scheduled[1] - self.scheduled[1], max(seconds - own, 0))
        return usage


def _start(words: list[str]) -> int:
    if child := os.fork():
        return child
    try:
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        os.execvp(words[0], words)
    finally:
        os._exit(127)


def _run(words: list[str]) -> tuple[int, dict[str, float]]:
    os.get_exec_path()  # its first call imports a module, which must not be timed
    began, usage = time.perf_counter(), {}
    child = _start(words)
    if sys.platform == "linux":  # the scheduler's figures go when the process is reaped
        os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
        usage["seconds"] = time.perf_counter() - began
    scheduled = running_and_waiting(str(child))
    _, status, used = os.wait4(child, 0)
    usage.setdefault("seconds", time.perf_counter() - began)
    cpu = used.ru_utime + used.ru_stime
    usage |= {"cpu_seconds": cpu, "peak_bytes": RSS_UNIT * used.ru_maxrss}
    if scheduled:
        usage |= {"thread_seconds": max(cpu - scheduled[0], 0), "waiting_seconds": scheduled[1]}
    return os.waitstatus_to_exitcode(status), usage


def main(report: str, *words: str) -> None:
    """Run the command, save its usage, and end as it did."""
    status, usage = _run(list(words))
    import json

    with open(report, "w") as file:
        json.dump(usage, file)
    if status < 0:
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    sys.exit(status)


if __name__ == "__main__":
    main(*sys.argv[1:])
