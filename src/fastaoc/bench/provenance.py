"""Which source a solver had, so that a saved time can be traced to it."""

import inspect
import subprocess
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from fastaoc.rivals import (
    Discovery,
    Limits,
)


class Provenance(NamedTuple):
    source_digest: str | None = None
    commit: str | None = None
    modified: bool | None = None


def digest_of(contents: list[bytes]) -> str:
    """The same in any order."""
    digests = sorted(blake2b(content, digest_size=32).digest() for content in contents)
    return blake2b(b"".join(digests), digest_size=32).hexdigest()[:16]


def provenance_of(setup: Discovery) -> Provenance:
    """A function from a notebook has source, but no file."""
    files = setup.sources()
    with suppress(OSError, TypeError):
        if callable(setup.solver):
            function = inspect.unwrap(getattr(setup.solver, "py_func", setup.solver))
            files = [Path(inspect.getfile(function)).resolve()]
            if not files[0].is_file():
                return Provenance(digest_of([inspect.getsource(function).encode()]))
        if files:
            return Provenance(digest_of([file.read_bytes() for file in files]), *_in_git(files))
    return Provenance()


def _in_git(files: list[Path]) -> tuple[str | None, bool | None]:
    """A file that git does not track has no commit, even inside a repository."""

    def git(*words: str) -> str:
        command = ["git", "--no-optional-locks", "--literal-pathspecs", "-C", str(files[0].parent)]
        done = subprocess.run(
            [*command, *words], capture_output=True, check=True, timeout=Limits.QUESTION
        )
        return done.stdout.decode(errors="replace").strip()

    with suppress(OSError, subprocess.SubprocessError):
        if git("ls-files", "--", str(files[0])):
            return git("rev-parse", "HEAD"), bool(
                git("status", "--porcelain", "--", *map(str, files))
            )
    return None, None
