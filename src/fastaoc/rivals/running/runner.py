"""What running a program and calling a function share: the files, the start and the failures."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.child import journal, meter
from fastaoc.rivals.launch import AOCD, ARGUMENT, FIXED_NAME, Launch
from fastaoc.rivals.results import Failure, Kind, RunResult, Usage, end_of
from fastaoc.rivals.running.commands import NEW_FOLDER, PART
from fastaoc.rivals.running.mirror import Mirror
from fastaoc.rivals.running.workspace import Process, Workspace

HOOKS = str(Path(journal.__file__).parent)

Events = dict[str, list[str]]  # by each event of `child.journal`, its details


class Site(NamedTuple):
    """Where a solver runs, and on which puzzle."""

    workspace: Workspace
    mirror: Mirror
    puzzle: Puzzle
    example: Case | None = None  # for a solver that asks aocd for the site's example
    is_metered: bool = False  # the whole `Usage` is wanted, and not only the seconds


def hook_settings(import_path: Sequence[str | Path] = ()) -> dict[str, str]:
    """Return the variables that make every Python process of a solver load `child`."""
    python_path = [HOOKS, *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    return {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, python_path)),
        journal.IMPORT_PATH: "\n".join(map(str, import_path)),
    }


class Runner:
    """Runs one launch, and owns its files and its processes."""

    is_whole_process = True  # each run starts a process, and is timed whole
    reads_once = True  # one process cannot be given a second input
    usage = Usage()  # of the last run

    def __init__(self, launch: Launch, site: Site) -> None:
        self.launch, self.site = launch, site

    def run(self, cases: Sequence[Case], limit: float) -> list[RunResult]:
        """Run it on the cases. Repeats may be left out, and one failure may stand for them all."""
        raise NotImplementedError

    def stop(self) -> None:
        """Make the next run start a fresh process."""

    def reset(self) -> None:
        """Undo all that it has done to the mirror."""
        self.site.mirror.reset()

    @cached_property
    def _input(self) -> Path:
        """The path of our file of the input. The runner's other files lie beside it."""
        return self.site.workspace.new_folder() / "input.txt"

    def _lay_out(self, text: bytes) -> dict[Path, Path]:
        """Put the input wherever it may look, and return the copy at each fixed name."""
        launch, mirror = self.launch, self.site.mirror
        self._input.parent.mkdir(parents=True, exist_ok=True)
        self._input.with_name("journal").unlink(missing_ok=True)
        self._input.write_bytes(text)
        if not launch.in_place and not mirror.is_intact(launch.folder):
            mirror.reset()
        return {path: mirror.write(path, text) for path in launch.reads}

    def _run_to_its_end(self, words: Sequence[str], stdin: int, limit: float) -> Process:
        (report := self._input.with_name("usage")).unlink(missing_ok=True)
        if self.site.is_metered and hasattr(os, "fork"):
            words = [sys.executable, "-I", "-S", meter.__file__, str(report), *words]
        process = self._start(words, stdin)
        self.usage = Usage(process.finish(limit))
        with suppress(OSError, ValueError):  # it was not metered, or it was killed
            self.usage = Usage(**json.loads(report.read_bytes()))
        return process

    def _start(self, words: Sequence[str], stdin: int) -> Process:
        launch, workspace = self.launch, self.site.workspace
        folder = launch.folder if launch.in_place else self.site.mirror.path_of(launch.folder)
        settings = {"PWD": str(folder), **self._settings_for_hooks()}
        for name, value in launch.program.settings.items():
            own = str(workspace.new_folder()) if value == NEW_FOLDER else value
            settings[name] = own.replace(PART, str(launch.parts[0])) if PART in own else own
        return workspace.start(words, folder, settings, stdin)

    def _settings_for_hooks(self) -> dict[str, str]:
        launch, example = self.launch, self.site.example
        settings = {journal.INPUT: str(self._input)}
        if example:
            answers = map(str, example.answer[1:3])
            settings[journal.EXAMPLE] = json.dumps([example.text.decode().rstrip(), *answers])
        if not launch.in_place:
            settings[journal.MIRROR] = str(self.site.mirror.root)
        if not launch.in_place and launch.program.is_python:
            settings[journal.GUESSING] = str(launch.guessing)
            settings[journal.READS] = "\n".join(map(str, launch.reads))
        return settings

    def _with_events(self, result: RunResult) -> RunResult:
        """Add what the hooks in a Python process have seen, to the result and to the usage."""
        events = self._events()
        compile_seconds = sum(map(float, events.get(journal.COMPILED, ())))
        self.usage = self.usage._replace(compile_seconds=compile_seconds)
        opened = list(map(Path, events.get(journal.READ_FILE, ())))
        read = tuple(path for path in opened if path != self._input)
        took = FIXED_NAME if read else ARGUMENT if opened else result.took
        return result._replace(
            took=AOCD if journal.READ_AOCD in events else took,
            read=read or result.read,
            failure=result.failure and _as_start_failure(result.failure, events),
            examples=tuple(events.get(journal.EXAMPLE_REPLACED, ())),
            failed_assertion=journal.FAILED_ASSERTION in events,
        )

    def _events(self) -> Events:
        events: Events = {}
        with suppress(OSError):
            lines = os.fsdecode(self._input.with_name("journal").read_bytes()).splitlines()
            for event, _, detail in (line.partition("\t") for line in dict.fromkeys(lines)):
                events.setdefault(event, []).append(detail)
        return events

    def _failure_of(self, process: Process, limit: float) -> Failure:
        if process.expired:
            return Failure(Kind.TIMED_OUT, f"timed out after {limit:.3g} s")
        if process.flooded:
            return Failure(Kind.UNREADABLE, "it printed without end")
        status = process.status or 0
        ending = f"exit status {status}" if status >= 0 else f"ended by signal {-status}"
        said = process.stderr.text().strip() or process.stdout.text().strip()[-1000:]
        return self._crash(f"{said}\n({ending})")

    def _crash(self, message: str) -> Failure:
        return Failure(Kind.CRASHED, end_of(self.site.mirror.with_original_paths(message)))

    def _not_started(self, error: OSError) -> Failure:
        program, cause = self.launch.program, str(error.strerror).lower()
        if isinstance(error, FileNotFoundError) and os.path.isfile(program.words[0]):
            cause = "the interpreter on its first line is missing; install it, or name another"
        return Failure(Kind.CANNOT_RUN, f"cannot start {program.name}: {cause}")


def _as_start_failure(failure: Failure, events: Mapping[str, list[str]]) -> Failure:
    """Turn a crash into `cannot run` if its error is no fault of the input, whenever it comes."""
    if failure.kind != Kind.CRASHED:
        return failure
    if journal.NO_PACKAGE in events:
        cause = "it cannot be loaded"
        if package := events[journal.NO_PACKAGE][0].partition(".")[0]:
            advice = "install it there, or name an interpreter that has it with --python"
            cause = f"its interpreter cannot import {package}; {advice}"
    elif journal.BAD_SYNTAX in events:
        cause = "it has a syntax error; mend that, or name a newer Python with --python"
    else:
        return failure
    return Failure(Kind.CANNOT_RUN, f"{failure.detail}\n{cause}", may_depend_on_puzzle=False)
