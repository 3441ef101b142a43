"""Write a file whole or not at all."""

import os
import signal
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from shutil import copyfileobj
from typing import IO, cast

from fastaoc.files.outcomes import likeness_of_file
from fastaoc.model import LIKELY, CommandError

DESCRIPTORS = ("/dev/stderr", "/dev/fd/", "/proc/self/fd/")
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def why_precious(path: str, inputs: list[str]) -> str | None:
    """Why the file must not be overwritten, if so."""
    if not os.path.isfile(path):
        return None
    for name in inputs:
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(0) if name == "-" else os.stat(name)):
                return f"{path} is an input"
    return f"{path} holds a puzzle input" if likeness_of_file(path) >= LIKELY else None


def check_writable(path: str) -> None:
    """To fail before the work, and not after it."""
    if os.path.isdir(path) or not os.path.basename(path):
        raise _refusal(path, "it is a folder")
    if _is_device(path):
        return
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise _refusal(path, "its folder does not exist")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise _refusal(path, "permission denied")


def spool() -> TextIOWrapper:
    """A file without a name to collect text in, so that a killed process leaves nothing behind."""
    return TextIOWrapper(tempfile.TemporaryFile(), "utf-8", "surrogateescape", newline="")


def save(path: str, content: bytes | TextIOWrapper) -> None:
    try:
        with open(path, "ab") if _is_device(path) else _replacing(os.path.realpath(path)) as file:
            if isinstance(content, bytes):
                file.write(content)
            else:
                content.seek(0)
                copyfileobj(cast(IO[bytes], content.buffer), file)
    except OSError as error:
        raise _refusal(path, error.strerror) from None


def _refusal(path: str, reason: object) -> CommandError:
    return CommandError(f"cannot write {path}: {str(reason).lower()}")


def _is_device(path: str) -> bool:
    """A pipe, /dev/null or Windows' NUL must be written to, and not replaced."""
    with suppress(OSError):
        return path.startswith(DESCRIPTORS) or not stat.S_ISREG(os.stat(path).st_mode)
    return os.path.abspath(path).startswith("\\\\.\\")


@contextmanager
def _replacing(path: str) -> Iterator[IO[bytes]]:
    """Ctrl-C waits meanwhile, or it would leave the draft behind."""
    from boltons.fileutils import atomic_save

    caught: list[int] = []
    before = {stop: signal.signal(stop, lambda n, _: caught.append(n)) for stop in STOP_SIGNALS}
    try:
        with atomic_save(path, part_file=f".fastaoc-{os.urandom(8).hex()}") as file:
            yield file
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)
        for number in caught:
            signal.raise_signal(number)
