"""Contenders that are whole programs, timed from start to exit."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from fastaoc import Answer
from fastaoc.bench.contenders import BASELINE, Case, Contender
from fastaoc.bench.record import digest

FILE = "{}"
OWN_TIME_OUT = 600.0

NUMBER = r"(?<![\w.])\d+(?!\.?\w)"
TIME = r"[\d.]+ ?(?:[nuµm]?s|seconds?)\b"
LABELLED = rf"(?i)part ?(?:1|2|one|two) ?[:=] *(?!{TIME})({NUMBER})"
NO_ANSWER = rf"(?i)part ?[12]\b|{TIME}"


class ProgramError(Exception):
    pass


class Program(NamedTuple):
    """`FILE` in an argument stands for the input's path. Without it, the input is on stdin."""

    arguments: Sequence[str]
    time_out: float = OWN_TIME_OUT
    environment: dict[str, str] | None = None

    def run(self, path: str) -> str:
        named = any(FILE in argument for argument in self.arguments)
        with open(os.devnull if named else path, "rb") as source:
            process = subprocess.Popen(
                [argument.replace(FILE, path) for argument in self.arguments],
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=self.environment,
                start_new_session=True,  # so that a time-out can end its children too
            )
        return _output_of(process, self.time_out)


def _output_of(process: "subprocess.Popen[bytes]", time_out: float) -> str:
    """A timer, because waiting with a time-out polls, and that would add to the time."""
    expired = threading.Event()

    def stop() -> None:
        expired.set()
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()

    timer = threading.Timer(time_out, stop)
    timer.start()
    try:
        output, errors = process.communicate()
    except BaseException:
        stop()
        raise
    finally:
        timer.cancel()
    if expired.is_set():
        raise ProgramError(f"timed out after {time_out:g} s")
    if process.returncode:
        last_words = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise ProgramError(f"exit status {process.returncode} {last_words}".strip())
    return output.decode(errors="replace")


def _fault_in_output(output: str, expected: Answer) -> str | None:
    """Answers labelled as parts are taken as such. Otherwise they must be among its numbers."""
    wanted = [str(part) for part in (expected.part1, expected.part2) if part is not None]
    labelled = re.findall(LABELLED, output)
    numbers = iter(re.findall(NUMBER, re.sub(NO_ANSWER, " ", output)))
    if labelled[: len(wanted)] == wanted if labelled else all(part in numbers for part in wanted):
        return None
    return f"printed {output.strip()[:60]!r}, expected {' and '.join(wanted)}"


def as_contender(name: str, program: Program, folder: str) -> Contender:
    """Inputs are written to the folder beforehand, outside the timed work."""

    def write(case: Case) -> str:
        path = os.path.join(folder, f"{digest(case.text).hex()[:12]}.txt")
        with open(path, "wb") as file:
            file.write(case.text)
        return path

    def run(paths: Sequence[str]) -> list[str]:
        return [program.run(path) for path in paths]

    return Contender(name, None, run, write, _fault_in_output, compiled=True)


def own_command(engine: str) -> Program:
    script = os.path.join(os.path.dirname(sys.executable), "fastaoc")
    start = [script] if os.access(script, os.X_OK) else [sys.executable, "-m", "fastaoc"]
    return Program([*start, "solve", FILE, "--engine", engine])


def own_processes(folder: str) -> list[Contender]:
    return [as_contender(name, own_command(name), folder) for name in (BASELINE, "tuned")]


def yardsticks(folder: str) -> list[Contender]:
    """What any Python program, and any ordinary Numba program, pays before it does anything."""
    programs = {"bare interpreter": "pass", "import numba": "import numba"}
    return [
        as_contender(name, Program([sys.executable, "-c", code]), folder)._replace(
            fault=lambda *_: None, rated=False
        )
        for name, code in programs.items()
    ]


def first_run(folder: str) -> Contender:
    """Each run has an empty cache of its own, so it compiles."""

    def run(paths: Sequence[str]) -> list[Any]:
        fresh = [{**os.environ, "FASTAOC_CACHE_DIR": tempfile.mkdtemp(dir=folder)} for _ in paths]
        return [
            own_command("tuned")._replace(environment=environment).run(path)
            for path, environment in zip(paths, fresh, strict=True)
        ]

    contender = as_contender("tuned, first run (compiling)", own_command("tuned"), folder)
    return contender._replace(run=run, compiled=False, rated=False)
