"""Write a file whole or not at all."""

import os
import signal
import stat
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper

from fastaoc.cli.sifting import why_unlike
from fastaoc.cli.terminal import CommandError
from fastaoc.puzzles import PUZZLES

DESCRIPTORS = ("/dev/stderr", "/dev/fd/", "/proc/self/fd/")
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def check_target(arguments: Namespace, path: str, inputs: list[str]) -> None:
    """Fail before the work, not after it, if `path` cannot be written or holds an input."""
    check_writable(path)
    if not os.path.isfile(path):
        return
    for name in inputs:
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(0) if name == "-" else os.stat(name)):
                arguments.usage_error(f"{path} is an input, and would be overwritten")
    if not why_unlike(path, list(PUZZLES)):
        arguments.usage_error(f"{path} holds a puzzle input, and would be overwritten")


def check_writable(path: str) -> None:
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path) or not os.path.basename(path):
        raise CommandError(f"cannot write {path}: it is a folder")
    if not os.path.isdir(folder):
        raise CommandError(f"cannot write {path}: its folder does not exist")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise CommandError(f"cannot write {path}: permission denied")


def spool() -> TextIOWrapper:
    """A file without a name to collect text in, so that a killed process leaves nothing behind."""
    return TextIOWrapper(tempfile.TemporaryFile(), "utf-8", "surrogateescape", newline="")


def save_spool(path: str, text: TextIOWrapper) -> None:
    text.seek(0)
    save(path, bytes(text.buffer.read()))


def save(path: str, content: bytes) -> None:
    try:
        if path.startswith(DESCRIPTORS) or (os.path.exists(path) and not os.path.isfile(path)):
            with open(path, "ab") as device:  # a pipe or /dev/null must not be replaced
                device.write(content)
        else:
            with _signals_deferred():
                _replace(os.path.realpath(path), content)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {str(error.strerror).lower()}") from None


def _replace(path: str, content: bytes) -> None:
    draft = os.path.join(os.path.dirname(path), f".fastaoc-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb") as file:
            file.write(content)
            if os.path.exists(path):
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
                file.flush()
                os.fsync(file.fileno())  # the old content is about to go
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)


@contextmanager
def _signals_deferred() -> Iterator[None]:
    caught: list[int] = []
    before = {stop: signal.signal(stop, lambda n, _: caught.append(n)) for stop in STOP_SIGNALS}
    try:
        yield
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)
        for number in caught:
            signal.raise_signal(number)
