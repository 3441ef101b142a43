"""The temporary folder of one command, and the processes that are started in it.

A solver's process may hang, flood its output or leave children behind, and never stalls us.
"""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import choice
from string import ascii_lowercase
from tempfile import gettempdir

import psutil

from fastaoc.rivals.child.journal import WORKSPACE
from fastaoc.rivals.running.mirror import Mirror, remove_tree
from fastaoc.runtime.signals import tidying_up_first

NAME_LETTERS = 6  # few, since multiprocessing puts sockets here, whose paths must be short
KEPT = 1 << 22  # bytes at each end of an output
FLOOD = 1 << 28  # bytes after which the pipe is closed
BLOCK = 1 << 16
LAST_OUTPUT_SECONDS = 0.2  # a detached child may hold a pipe open for ever


class Cancelled(Exception):
    """Stops a thread that goes on working after the command has been interrupted."""


class Drain(threading.Thread):
    """Empties a pipe, and keeps the beginning and the end of what came through."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._read_end, self.write_end = os.pipe()
        self.has_data = threading.Event()
        self._kept, self.total = bytearray(), 0
        self.start()

    def run(self) -> None:
        while self.total < FLOOD and (block := os.read(self._read_end, BLOCK)):
            self.total += len(block)
            self._kept += block
            if len(self._kept) > 3 * KEPT:
                del self._kept[KEPT:-KEPT]
            self.has_data.set()
        os.close(self._read_end)

    def clear(self) -> None:
        self.has_data.clear()
        self._kept, self.total = bytearray(), 0

    def text(self) -> str:
        return self._kept.decode(errors="replace").replace("\r\n", "\n")


class Process:
    """A running program, in a process group of its own."""

    def __init__(
        self, words: Sequence[str], folder: Path, environment: Mapping[str, str], stdin: int
    ) -> None:
        self.stdout, self.stderr, self.expired = Drain(), Drain(), False
        try:
            self._began = time.perf_counter()
            self._process = subprocess.Popen(
                words,
                stdin=stdin,
                stdout=self.stdout.write_end,
                stderr=self.stderr.write_end,
                cwd=folder,
                env=environment,
                start_new_session=True,
            )
        finally:
            os.close(self.stdout.write_end)
            os.close(self.stderr.write_end)
        self.pid = self._process.pid

    @property
    def status(self) -> int | None:
        """The exit status, or None while it runs."""
        return self._process.poll()

    @property
    def flooded(self) -> bool:
        return max(self.stdout.total, self.stderr.total) >= FLOOD

    def helpers_seconds(self, *, has_children: bool) -> float:
        """Return the processor time so far of its descendants, whether they have ended or not."""
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            running = process.children(recursive=True) if has_children else []
            return float(sum(process.cpu_times()[2:4]) + _seconds_of(running))
        return 0.0

    @contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """Kill it if the block takes longer. A wait with a time-out would poll, and add time."""
        timer = threading.Timer(seconds, self._expire)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def finish(self, limit: float) -> float:
        """Wait for its end, and return how long it ran."""
        with self.limited_to(limit):
            self._process.wait()
            seconds = time.perf_counter() - self._began
        self.stop()
        return seconds

    def stop(self) -> None:
        self._kill()
        self._process.wait()
        for drain in (self.stdout, self.stderr):
            drain.join(LAST_OUTPUT_SECONDS)

    def _expire(self) -> None:
        self.expired = True
        self._kill()

    def _kill(self) -> None:
        """Kill it and the processes that it started. Windows has no process groups for that."""
        with suppress(OSError, psutil.Error):
            if hasattr(os, "killpg"):
                os.killpg(self._process.pid, signal.SIGKILL)
            elif self.status is None:
                for child in psutil.Process(self._process.pid).children(recursive=True):
                    child.kill()
        with suppress(OSError):
            self._process.kill()


class Workspace:
    """Holds every file that a command's solvers need or make, their temporary files included."""

    def __init__(self, root: Path, settings: Mapping[str, str]) -> None:
        """Take further environment variables, which give way to the user's own."""
        self.root, self._cancelled = root, False
        own = dict.fromkeys((WORKSPACE, "TMPDIR", "TEMP", "TMP"), str(root))
        own["PYTHONDONTWRITEBYTECODE"] = "1"
        own["RUST_BACKTRACE"] = "0"  # a backtrace would push the message out of the last lines
        self._environment = {**settings, **os.environ, **own}

    def new_folder(self) -> Path:
        self._check()
        return _new_folder(self.root, "")

    def new_mirror(self) -> Mirror:
        return Mirror(self.new_folder(), self.root)

    def start(
        self, words: Sequence[str], folder: Path, settings: Mapping[str, str], stdin: int
    ) -> Process:
        self._check()
        process = Process(words, folder, {**self._environment, **settings}, stdin)
        if self._cancelled:  # by another thread, while this one was starting it
            process.stop()
        return process

    def running_seconds(self) -> float:
        """Return the processor time so far of its processes that are still running."""
        return _seconds_of(self._processes())

    def end_processes(self) -> None:
        for process in self._processes():
            with suppress(psutil.Error, OSError):
                process.kill()

    def cancel(self) -> None:
        self._cancelled = True
        self.end_processes()

    def _processes(self) -> list[psutil.Process]:
        """Find them by their environment, since some leave their parents and process groups."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get(WORKSPACE) == str(self.root):
                    found.append(process)
        return found

    def _check(self) -> None:
        if self._cancelled:
            raise Cancelled


def _seconds_of(processes: list[psutil.Process]) -> float:
    """Add up their processor time, and that of their children that have ended."""
    total = 0.0
    for process in processes:
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def _new_folder(parent: Path, prefix: str) -> Path:
    """Make a folder without a digit in its name, as some solvers take the day from their path."""
    while True:
        folder = parent / (prefix + "".join(choice(ascii_lowercase) for _ in range(NAME_LETTERS)))
        with suppress(FileExistsError):
            folder.mkdir(0o700)
            return folder


@contextmanager
def open_workspace(**settings: str) -> Iterator[Workspace]:
    """Provide a workspace, and remove it and its processes however the block ends."""
    with tidying_up_first(interrupt=True):
        workspace = Workspace(_new_folder(Path(gettempdir()).resolve(), "fastaoc-"), settings)
        try:
            yield workspace
        finally:
            workspace.cancel()
            remove_tree(workspace.root)
