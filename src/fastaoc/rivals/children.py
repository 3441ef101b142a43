"""A solver's process. It may hang, flood its output or leave children, and never stalls us."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

KEPT = 1 << 16  # bytes at each end of an output
FLOOD = 1 << 28  # bytes after which the pipe is closed
LAST_WORDS_SECONDS = 0.2  # a detached child may hold a pipe open for ever


class Drain(threading.Thread):
    """Empties a pipe, and keeps the beginning and the end of what came through."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._outlet, self.inlet = os.pipe()
        self.news = threading.Event()
        self.kept, self.total = bytearray(), 0
        self.start()

    def run(self) -> None:
        while self.total < FLOOD and (block := os.read(self._outlet, KEPT)):
            self.total += len(block)
            self.kept += block
            del self.kept[KEPT:-KEPT]
            self.news.set()
        os.close(self._outlet)

    def forget(self) -> None:
        self.news.clear()
        self.kept, self.total = bytearray(), 0

    def text(self) -> str:
        return self.kept.decode(errors="replace").replace("\r\n", "\n")


class Child:
    def __init__(
        self, words: Sequence[str], folder: Any, env: Mapping[str, str], stdin: Any
    ) -> None:
        self.output, self.errors, self.expired = Drain(), Drain(), False
        pipes: dict[str, Any] = {"stdout": self.output.inlet, "stderr": self.errors.inlet}
        try:
            self.began = time.perf_counter()
            self.process = subprocess.Popen(
                words, 0, stdin=stdin, cwd=folder, env=env, start_new_session=True, **pipes
            )
        finally:
            for inlet in pipes.values():
                os.close(inlet)

    @property
    def flooded(self) -> bool:
        return max(self.output.total, self.errors.total) >= FLOOD

    @contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """By a timer, because waiting with a time-out polls, and that would add to the time."""
        timer = threading.Timer(seconds, self._expire)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def nudge(self) -> None:
        """One byte on its standard input. If it has ended, that shows soon enough."""
        with suppress(OSError):
            os.write(self.process.stdin.fileno(), b".")  # type: ignore[union-attr]

    def finish(self, limit: float) -> float:
        """Wait for its end. Returns how long it ran."""
        with self.limited_to(limit):
            self.process.wait()
            seconds = time.perf_counter() - self.began
        self.stop()
        return seconds

    def stop(self) -> None:
        self._kill()
        self.process.wait()
        if self.process.stdin:
            self.process.stdin.close()
        for drain in (self.output, self.errors):
            drain.join(LAST_WORDS_SECONDS)

    def _expire(self) -> None:
        self.expired = True
        self._kill()

    def _kill(self) -> None:
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.kill()
