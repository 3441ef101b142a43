"""The threads of one batch."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from threading import Event
from typing import Any

from fastaoc.runtime.interrupts import give_up_on


class Pool:
    """A batch's own threads. Work that they cannot take is left to the caller.

    That is so in a forked child, when no more threads are allowed, and once the main thread has
    ended, after which Python's executors refuse all work.
    """

    def __init__(self, threads: int) -> None:
        self._threads, self._process, self._given_up = threads, os.getpid(), Event()
        self._executor: Any = None
        self._has_refused = False

    def is_lost(self) -> bool:
        return os.getpid() != self._process

    def submit(self, work: Callable[[], object]) -> Any:
        """Return a future of the work's result, or None if the caller must do the work."""
        if self._has_refused or self.is_lost():
            return None
        # An executor that cannot start a thread raises, but keeps the work in its queue. So the
        # work has a future of its own, by which it can be taken back.
        future: Future[object] = Future()
        try:
            self._started().submit(_fulfil, future, work)
        except RuntimeError:
            self._has_refused = True
            return None if future.cancel() else future
        return future

    def _started(self) -> Any:
        from concurrent.futures import ThreadPoolExecutor  # raises after the main thread

        if not self._executor:
            settings = self._threads, "fastaoc", give_up_on, (self._given_up,)
            self._executor = ThreadPoolExecutor(*settings)
        return self._executor

    def close(self) -> None:
        """Drop the work that waits, and tell the work under way to stop."""
        if self._executor and not self.is_lost():
            self._given_up.set()
            self._executor.shutdown(wait=False, cancel_futures=True)


def _fulfil(future: Any, work: Callable[[], object]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
