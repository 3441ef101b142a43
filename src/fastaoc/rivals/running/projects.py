"""The project around a solver: its top folder, its interpreter and its packages."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from fastaoc.rivals.child.inputs import content_of
from fastaoc.rivals.limits import Limits
from fastaoc.rivals.results import CannotRun

MARKS = (
    "go.mod",
    "pyproject.toml",
    "Cargo.toml",
    "package.json",
    "pom.xml",
    "build.gradle",
    "setup.py",
)
LEVELS_WITHOUT_MARK = 2
USUAL_ENVIRONMENTS = (".venv", "venv", ".env", "env")
OLD_PYTHON = "for an older one, name a command such as 'python2 day06.py'"


def text_of(source: Path) -> str:
    """Return the start of a source file, or nothing if it cannot be read."""
    return (content_of(str(source)) or b"").decode(errors="replace")


def folders_up(folder: Path) -> list[Path]:
    """Return the folder and those above it, up to the top of its repository or project.

    The home folder is no project, even where its settings are kept in git.
    """
    shared = (Path.home(), *Path.home().parents)
    above = [folder, *(each for each in folder.parents if each.name and each not in shared)]
    tops = [n for n, each in enumerate(above) if os.path.exists(each / ".git")][:1]
    marked = [n for n, each in enumerate(above) if any(os.path.exists(each / m) for m in MARKS)]
    return above[: 1 + (tops or marked or [LEVELS_WITHOUT_MARK])[-1]]


def interpreter_in(environment: Path) -> Path | None:
    names = ("bin/python", "Scripts/python.exe", "python.exe")
    return next((environment / n for n in names if shutil.which(environment / n)), None)


def own_interpreter(folder: Path) -> Path | None:
    """Find the interpreter of the nearest virtual environment.

    Outside a project, one in a folder further up may be anyone's, so only a usual name counts.
    """
    folders = folders_up(folder)
    is_project = any(os.path.exists(folders[-1] / mark) for mark in (".git", *MARKS))
    for above in folders:
        for environment in sorted(each.parent for each in above.glob("*/pyvenv.cfg")):
            belongs = is_project or above == folder or environment.name in USUAL_ENVIRONMENTS
            if belongs and (python := interpreter_in(environment)):
                return python
    return None


def interpreters(folder: Path, named: str | None) -> list[str]:
    """Return the interpreters to try. Ours is the last, in case its own lacks a package."""
    if named is None:
        own = own_interpreter(folder)
        is_ours = own and Path(sys.prefix) == own.parents[1]
        return [str(own), sys.executable] if own and not is_ours else [sys.executable]
    if found := interpreter_in(Path(named)) or shutil.which(named):
        python = os.path.abspath(found)  # a link is not followed: that would leave the environment
        if _is_recent_python(python):
            return [python]
    cause = "is not one" if os.path.exists(named) or found else "was not found"
    raise CannotRun(f"--python takes a Python 3.9 or later, and {named} {cause}; {OLD_PYTHON}")


def _is_recent_python(python: str) -> bool:
    check = [python, "-c", "import sys; print(sys.version_info >= (3, 9))"]
    with suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run(
            check, stdin=subprocess.DEVNULL, capture_output=True, timeout=Limits.QUESTION
        )
        return done.stdout.strip() == b"True"
    return False


def package_top(script: Path) -> Path | None:
    """Find the folder from which a script with relative imports must be run as a module."""
    dots = re.findall(rb"^\s*from +(\.+)", script.read_bytes(), re.MULTILINE)
    if not dots or (levels := max(map(len, dots))) >= len(script.parents):
        return None
    top = script.parents[levels]
    while (top / "__init__.py").exists() and top.name:
        top = top.parent
    return top
