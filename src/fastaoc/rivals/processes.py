"""A solver's process. It may hang, flood its output or leave children, and never stalls us."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

KEPT = 1 << 22  # bytes at each end of an output
FLOOD = 1 << 28  # bytes after which the pipe is closed
BLOCK = 1 << 16
LAST_OUTPUT_SECONDS = 0.2  # a detached child may hold a pipe open for ever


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

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def status(self) -> int | None:
        """None while it runs."""
        return self._process.poll()

    @property
    def flooded(self) -> bool:
        return max(self.stdout.total, self.stderr.total) >= FLOOD

    @contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """A timer ends it. Waiting with a time-out would poll, which adds to the time."""
        timer = threading.Timer(seconds, self._expire)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def finish(self, limit: float) -> float:
        """Wait for its end. Returns how long it ran."""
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
        """With the processes that it started. Windows has no process groups to do that by."""
        with suppress(OSError, psutil.Error):
            if hasattr(os, "killpg"):
                os.killpg(self._process.pid, signal.SIGKILL)
            elif self.status is None:
                for child in psutil.Process(self._process.pid).children(recursive=True):
                    child.kill()
        with suppress(OSError):
            self._process.kill()
