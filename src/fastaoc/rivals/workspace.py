"""The temporary folder of one command, and the end of every process that was started in it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import choice
from string import ascii_lowercase
from tempfile import gettempdir

import psutil

from fastaoc.rivals.mirror import remove_tree
from fastaoc.rivals.processes import Process
from fastaoc.runtime.signals import tidying_up_first

MARK = "FASTAOC_WORKSPACE"  # in the environment of every process that is started here
NAME_LETTERS = 12


class Cancelled(Exception):
    """Stops a thread that goes on working after the command has been interrupted."""


class Workspace:
    def __init__(self, root: Path, settings: Mapping[str, str]) -> None:
        """The `settings` are environment variables, which give way to the user's own."""
        self.root, self._cancelled = root, False
        own = {MARK: str(root), "PYTHONDONTWRITEBYTECODE": "1"}
        own["RUST_BACKTRACE"] = "0"  # a backtrace would push the message out of the last lines
        self._environment = {**settings, **os.environ, **own}

    def new_folder(self) -> Path:
        self._check()
        return _new_folder(self.root, "")

    def start(
        self, words: Sequence[str], folder: Path, settings: Mapping[str, str], stdin: int
    ) -> Process:
        self._check()
        process = Process(words, folder, {**self._environment, **settings}, stdin)
        if self._cancelled:  # by another thread, while this one was starting it
            process.stop()
        return process

    def end_processes(self) -> None:
        """Even those that have left their parents and their process groups."""
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get(MARK) == str(self.root):
                    process.kill()

    def cancel(self) -> None:
        self._cancelled = True
        self.end_processes()

    def _check(self) -> None:
        if self._cancelled:
            raise Cancelled


def _new_folder(parent: Path, prefix: str) -> Path:
    """Its name has no digits, as some solvers take the year and the day from their own path."""
    folder = parent / (prefix + "".join(choice(ascii_lowercase) for _ in range(NAME_LETTERS)))
    folder.mkdir(0o700)
    return folder


@contextmanager
def open_workspace(**settings: str) -> Iterator[Workspace]:
    with tidying_up_first(interrupt=True):
        workspace = Workspace(_new_folder(Path(gettempdir()).resolve(), "fastaoc-"), settings)
        try:
            yield workspace
        finally:
            workspace.cancel()
            remove_tree(workspace.root)
