"""Ctrl-C ends a command at once, but for the few moments in which that would leave a mess."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

# Ctrl-C, `kill`, and a terminal that is closed. Windows has no SIGHUP.
STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@contextmanager
def tidying_up_first(*, interrupt: bool) -> Iterator[None]:
    """Put off a signal that would end the process until this block is left.

    With `interrupt`, the signal also raises KeyboardInterrupt in the block, to end that soon.
    """
    caught: list[int] = []

    def catch(number: int, _: object) -> None:
        caught.append(number)
        if interrupt and len(caught) == 1:
            raise KeyboardInterrupt

    def pass_on() -> None:
        if caught:
            signal.raise_signal(caught[0])

    may_catch = threading.current_thread() is threading.main_thread()
    with ExitStack() as afterwards:
        afterwards.callback(pass_on)
        for stop in STOP_SIGNALS:
            if may_catch and signal.getsignal(stop) == signal.SIG_DFL:
                afterwards.callback(signal.signal, stop, signal.signal(stop, catch))
        yield
