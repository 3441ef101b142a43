"""Ctrl-C ends a command at once, but for the few moments in which that would leave a mess."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def tidying_up_first(*, interrupt: bool) -> Iterator[None]:
    """A signal that would end the process does so behind this block, which it may `interrupt`."""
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
        for stop in (signal.SIGINT, signal.SIGTERM):
            if may_catch and signal.getsignal(stop) == signal.SIG_DFL:
                afterwards.callback(signal.signal, stop, signal.signal(stop, catch))
        yield
