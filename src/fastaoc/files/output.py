"""Write a file whole or not at all."""

import os
import stat
import tempfile
from contextlib import ExitStack, suppress
from io import BytesIO, TextIOWrapper
from shutil import copyfileobj
from typing import cast

from boltons.fileutils import atomic_save

from fastaoc.files.names import STDIN
from fastaoc.model import CommandError
from fastaoc.runtime.signals import tidying_up_first

DESCRIPTORS = ("/dev/stderr", "/dev/fd/", "/proc/self/fd/")


def why_precious(path: str, inputs: list[str]) -> str | None:
    """Return why the file must not be replaced, or None if it is absent, empty or our output."""
    if not os.path.isfile(path):
        return None
    for name in inputs:
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(0) if name == STDIN else os.stat(name)):
                return f"{path} is an input"
    if _is_device(path):
        return None  # it is added to, and not replaced
    from fastaoc.files.own_output import why_not_ours

    return (reason := why_not_ours(path)) and f"{path} {reason}"


def check_writable(path: str) -> None:
    """Raise CommandError now if the path cannot be written, so that no work is wasted."""
    if os.path.isdir(path) or not os.path.basename(path):
        raise refusal(path, "it is a folder")
    if _is_device(path):
        return
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise refusal(path, "its folder does not exist")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise refusal(path, "permission denied")


def spool() -> TextIOWrapper:
    """Open an unnamed temporary file for text, so that a killed process leaves nothing behind."""
    return TextIOWrapper(
        tempfile.TemporaryFile(), "utf-8", "surrogateescape", "", write_through=True
    )


def save(path: str, content: bytes | TextIOWrapper) -> None:
    source = BytesIO(content) if isinstance(content, bytes) else cast(BytesIO, content.buffer)
    try:
        with ExitStack() as stack:
            if _is_device(path):
                file = stack.enter_context(open(path, "ab"))
            else:
                # Delay Ctrl-C, which would leave the temporary file behind.
                stack.enter_context(tidying_up_first(interrupt=False))
                temporary = f".fastaoc-{os.urandom(8).hex()}"
                file = stack.enter_context(atomic_save(os.path.realpath(path), part_file=temporary))
            source.seek(0)
            copyfileobj(source, file)
    except OSError as error:
        raise refusal(path, error.strerror) from None


def names_a_folder(path: str) -> bool:
    """Return whether the path is a folder, or ends in a slash to ask for a new one."""
    return path.endswith(("/", os.sep)) or os.path.isdir(path)


def refusal(path: str, reason: object) -> CommandError:
    return CommandError(f"cannot write {path}: {str(reason).lower()}")


def make_folder(path: str) -> set[str]:
    """Make the folder unless it is there, and return the names in it."""
    try:
        os.makedirs(path, exist_ok=True)
        return set(os.listdir(path))
    except OSError as error:
        raise refusal(path, error.strerror) from None


def _is_device(path: str) -> bool:
    """Return whether it must be written to and not replaced, as a pipe or Windows' NUL must."""
    with suppress(OSError):
        return path.startswith(DESCRIPTORS) or not stat.S_ISREG(os.stat(path).st_mode)
    return os.path.abspath(path).startswith("\\\\.\\")
