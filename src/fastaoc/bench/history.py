"""Tell which source a solver has, and check out what it had at an earlier git revision."""

import inspect
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from fastaoc.rivals import Discovery, InPlace, Limits, Solver, Workspace

IMPORT_PATH = "import sys; print(*sys.path, sep=chr(10))"


def digest_of(contents: Iterable[bytes]) -> str:
    """Return a digest that is the same in any order."""
    digests = sorted(blake2b(content, digest_size=32).digest() for content in contents)
    return blake2b(b"".join(digests), digest_size=32).hexdigest()[:16]


def source_of(discovery: Discovery) -> dict[str, Any]:
    """Return the fields of a row that trace its time to a source, as far as they are known."""
    fields: dict[str, Any] = {}
    with suppress(OSError, TypeError, ValueError, IndexError):
        if not (files := _files_of(discovery)):  # a function from a notebook has source but no file
            return {"source_digest": digest_of([inspect.getsource(_inner(discovery)).encode()])}
        fields["source_digest"] = digest_of(file.read_bytes() for file in files)
        top = _top_of("", discovery)
        own = [file for file in files if file.is_relative_to(top)]
        if _git(top, "ls-files", "--", own[0]):
            fields["commit"] = _git(top, "rev-parse", "HEAD")
            fields["modified"] = bool(_git(top, "status", "--porcelain", "--", *own))
    return fields


def _inner(discovery: Discovery) -> Any:
    """Return a solver that is a function, without Numba's wrapper or any other."""
    solver: Any = discovery.solver
    return inspect.unwrap(getattr(solver, "py_func", solver))


def _files_of(discovery: Discovery) -> list[Path]:
    if not callable(discovery.solver):
        return discovery.sources()
    with suppress(TypeError):
        if (file := Path(inspect.getfile(_inner(discovery)))).is_file():
            return [file.resolve()]
    return []


def _git(folder: Path, *words: str | Path, **settings: str) -> str:
    options = ("--no-optional-locks", "--literal-pathspecs", "-C", str(folder))
    return _printed(["git", *options, *map(str, words)], **settings)


def _printed(command: list[str], **settings: str) -> str:
    """Return what a command prints. Raises ValueError with its complaint."""
    try:
        environment = {**os.environ, **settings}
        done = subprocess.run(
            command, capture_output=True, timeout=Limits.QUESTION, env=environment
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise ValueError(f"cannot run {command[0]}: {error}") from None
    if done.returncode:
        raise ValueError(f"{command[0]} says: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout).strip()


class Checkout(NamedTuple):
    """A repository's files at one revision, in a temporary folder."""

    revision: str  # as the user wrote it
    commit: str
    top: Path  # of the user's working copy
    copy: Path

    def moved(self, path: str | Path) -> Path:
        """Return the path as it was at the revision, or as it is now if it did not exist."""
        now = Path(path).resolve()
        if (
            now.is_relative_to(self.top)
            and (then := self.copy / now.relative_to(self.top)).exists()
        ):
            return then
        return Path(os.path.abspath(path))

    @contextmanager
    def on_import_path(self, python: str | None) -> Iterator[None]:
        """Make PYTHONPATH lead to the revision, wherever an import led to the working copy."""
        usual = os.environ.get("PYTHONPATH", "")
        theirs = _printed([python, "-c", IMPORT_PATH]).splitlines() if python else []
        folders = map(self.moved, filter(None, [*usual.split(os.pathsep), *theirs, *sys.path]))
        moved = [str(folder) for folder in folders if folder.is_relative_to(self.copy)]
        os.environ["PYTHONPATH"] = os.pathsep.join([*moved, usual])
        try:
            yield
        finally:
            os.environ["PYTHONPATH"] = usual
            if not usual:
                del os.environ["PYTHONPATH"]

    def solver(self, discovery: Discovery) -> Solver:
        """Return the solver with each file that it names moved to the revision."""
        if callable(solver := discovery.solver):
            return f"{self.moved(_files_of(discovery)[0])}:{_inner(discovery).__name__}"
        text = os.fspath(solver)
        if os.path.exists(text):
            moved = str(self.moved(text))
        elif (moved := self._moved_word(text)) == text:
            moved = shlex.join(map(self._moved_word, shlex.split(text)))
        return InPlace(moved) if isinstance(solver, InPlace) else moved

    def _moved_word(self, word: str) -> str:
        if os.path.isfile(word):  # and no folder, which may share its name with a program
            return str(self.moved(word))
        file, colon, function = word.rpartition(":")
        return f"{self.moved(file)}{colon}{function}" if os.path.isfile(file) else word


def check_out(
    name: str, discovery: Discovery, revisions: Iterable[str], workspace: Workspace
) -> list[Checkout]:
    """Copy the solver's repository at each revision, the newest first. Raises ValueError.

    git gets an index of its own, so nothing in the user's repository changes.
    """
    top, checkouts = _top_of(name, discovery), []
    for revision in dict.fromkeys(revisions):
        try:
            commit = _git(
                top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"
            )
        except ValueError:
            raise ValueError(f"the repository of {name} has no revision {revision!r}") from None
        folder = workspace.new_folder()
        (copy := folder / top.name).mkdir()
        own = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")
        for words in (("read-tree", commit), ("checkout-index", "--all", f"--prefix={copy}/")):
            _git(top, *own, *words, GIT_INDEX_FILE=str(folder / ".index"))
        checkouts.append(Checkout(revision, commit, top, copy))
    return sorted(checkouts, key=lambda each: -int(_git(top, "rev-list", "--count", each.commit)))


def _top_of(name: str, discovery: Discovery) -> Path:
    reason = "it has no file"
    for file in reversed(_files_of(discovery)):  # a command's interpreter comes before its script
        try:
            return Path(_git(file.parent, "rev-parse", "--show-toplevel")).resolve()
        except ValueError as error:
            reason = str(error)
    raise ValueError(f"{name} has no earlier version; {reason}")
