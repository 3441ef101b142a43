"""Let Ctrl-C end long work. Python sees it only in the main thread, and between native calls."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from typing import TypeVar

Result = TypeVar("Result")

POLL_SECONDS = 0.05  # on Windows, Ctrl-C does not end a wait for a lock

_worker = threading.local()


def give_up_on(event: threading.Event) -> None:
    """Make `check` raise in this thread once the event is set."""
    _worker.given_up = event


def check() -> None:
    """Raise CancelledError in a batch's worker, if nobody waits for that batch any more."""
    if hasattr(_worker, "given_up") and _worker.given_up.is_set():
        raise CancelledError


def result_of(future: "Future[Result]") -> Result:
    while not future.done():
        wait([future], POLL_SECONDS)
        check()
    return future.result()


def in_background(work: Callable[[], Result], cancel: Callable[[], None]) -> Result:
    """Do the work in another thread, and call `cancel` if this one is interrupted meanwhile."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    try:
        try:
            threading.Thread(target=run, name="fastaoc", daemon=True).start()
        except RuntimeError:  # no more threads are allowed, or the interpreter is ending
            run()
        return result_of(future)
    except BaseException:
        cancel()
        raise
