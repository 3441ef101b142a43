"""Inputs and ways to run things that many tests share."""

import ctypes
import gc
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path

import pytest

from fastaoc.cli.main import main
from fastaoc.runtime.library import Library, find_library
from fastaoc.runtime.machine import cores

ROOT = Path(__file__).parents[1]
INPUTS = ROOT / "inputs"
CASES = ROOT / "tests" / "cases"
ENGINES = ("python", "direct", "tuned")
COMMAND = (sys.executable, "-m", "fastaoc")
HANG_SECONDS = 180  # only there so that a hang fails the test

PASSES = b"FBFBBFFRLR\nFBFBBFFRRR\nFBFBBFFRLL\n"
BEAMS = b"\\.-.\\\n.....\n\\.|./\n..-..\n"
PATROL = (CASES / "2024-06-obstacle-behind-the-guard.txt").read_bytes()
SAMPLES = {"2020/5": (PASSES, 359, 358), "2023/16": (BEAMS, 18, 18), "2024/6": (PATROL, 13, 1)}

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
not_under_wine = pytest.mark.skipif(UNDER_WINE, reason="polars and servers do not run under Wine")
needs_library = pytest.mark.skipif(not isinstance(find_library(), Library), reason="the JIT serves")
needs_two_cores = pytest.mark.skipif(cores() < 2, reason="needs two cores")


def run(arguments, *, stdin=b"", env=None, check=False, **options):
    done = subprocess.run(
        [str(argument) for argument in arguments],
        input=stdin,
        capture_output=True,
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        timeout=HANG_SECONDS,
        **options,
    )
    done.stdout = done.stdout.decode(errors="surrogateescape").replace(os.linesep, "\n")
    done.stderr = done.stderr.decode(errors="replace").replace(os.linesep, "\n")
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done


def cli_process(*arguments, **options):
    """Run a command in a process of its own, for what needs a fresh interpreter or its settings."""
    return run([*COMMAND, *arguments], **options)


def cli(*arguments, stdin=b"", check=False, cwd="."):
    """Run a command in this process. The result is like that of `cli_process`."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", "surrogateescape", "") for _ in range(2))
    with chdir(cwd), standard_input(stdin), redirect_stdout(out), redirect_stderr(err):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    printed = [each.detach().getvalue().decode(errors="surrogateescape") for each in (out, err)]
    assert not check or status == 0, printed[1]
    return subprocess.CompletedProcess(arguments, status, *printed)


@contextmanager
def standard_input(content):
    usual = os.dup(0)
    with tempfile.TemporaryFile() as file:
        file.write(content)
        file.seek(0)
        os.dup2(file.fileno(), 0)
        try:
            yield
        finally:
            os.dup2(usual, 0)
            os.close(usual)


def rows_of(*arguments, **options):
    done = cli("solve", *arguments, "--format", "json", **options)
    return json.loads(done.stdout), done


def python(code, **options):
    """What the code prints in a fresh interpreter, which can import the tests' helpers."""
    prelude = f"import gc, sys; sys.path.append({str(ROOT / 'tests')!r})\n"
    prelude += f"gc.set_threshold{gc.get_threshold()}\n"
    script = prelude + textwrap.dedent(code)
    return run([sys.executable, "-c", script], check=True, **options).stdout.strip()


def python_in_turn(codes, prelude="", **options):
    """What each of the named codes prints, when one fresh interpreter runs them in order."""
    steps = [f"{textwrap.dedent(code)}\nprint(chr(0), flush=True)" for code in codes.values()]
    printed = python("\n".join([textwrap.dedent(prelude), *steps]), **options).split("\0")[:-1]
    return dict(zip(codes, map(str.strip, printed), strict=True))


def on_terminal(*arguments, env=None, columns=80):
    """All that the command writes to a terminal of that width."""
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    unset = ("NO_COLOR", "COLUMNS", "FORCE_COLOR")
    inherited = {name: value for name, value in os.environ.items() if name not in unset}
    environment = {**inherited, "TERM": "xterm-256color", **(env or {})}
    command = [*COMMAND, *map(str, arguments)]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        written = b""
        with suppress(OSError):  # Linux reports the end of a terminal as an error
            while block := os.read(ours, 1 << 16):
                written += block
    os.close(ours)
    return written.decode().replace("\r\n", "\n")


def write_files(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def snapshot(folder="."):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@cache
def installed(version):
    """Find that Python. pyenv's launchers work only for the versions that are switched on."""
    found = [
        shutil.which(f"python{version}"),
        *Path.home().glob(f".pyenv/versions/{version}.*/bin/python"),
    ]
    for python in filter(None, found):
        if not subprocess.run([python, "-c", ""], capture_output=True).returncode:
            return python
    pytest.skip(f"needs Python {version}")
