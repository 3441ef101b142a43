"""What running a program and calling a function share: the files, the start and the failures."""

import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.answers.places import without_colours
from fastaoc.rivals.child import journal, meter
from fastaoc.rivals.launch import AOCD, ARGUMENT, FIXED_NAME, PROMPT, STDIN, Form, Launch
from fastaoc.rivals.results import Failure, Kind, RunResult, Usage, abridged
from fastaoc.rivals.running.commands import NEW_FOLDER, PART
from fastaoc.rivals.running.confinement import start_confined
from fastaoc.rivals.running.mirror import Mirror
from fastaoc.rivals.running.workspace import Process, Workspace

HOOKS = str(Path(journal.__file__).parent)
# A frame of a traceback that is in our hooks or in Python's importer, and tells the user nothing.
OUR_FRAME = re.compile(rf'^  File "(<frozen |{re.escape(HOOKS)}).*\n(    .*\n)*', re.MULTILINE)

Events = dict[str, list[str]]  # by each event of `child.journal`, its details


class Site(NamedTuple):
    """Where a solver runs, and on which puzzle."""

    workspace: Workspace
    mirror: Mirror
    puzzle: Puzzle
    example: Case | None = None  # for a solver that asks aocd for the site's example
    is_metered: bool = False  # the whole `Usage` is wanted, and not only the seconds


def hook_settings(import_path: Sequence[str | Path] = ()) -> dict[str, str]:
    """Return the variables of a solver that needs `child`, which `Runner` puts on its path."""
    inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    python_path = os.pathsep.join(map(os.path.abspath, inherited))
    return {"PYTHONPATH": python_path, journal.IMPORT_PATH: "\n".join(map(str, import_path))}


class Runner:
    """Runs one launch, and owns its files and its processes."""

    is_whole_process = True  # each run starts a process, and is timed whole
    reads_once = True  # one process cannot be given a second input
    usage = Usage()  # of the last run
    pid: int | None = None  # of the process that waits for the next run

    def __init__(self, launch: Launch, site: Site) -> None:
        self.launch, self.site = launch, site
        self._files = site.workspace.new_folder()  # ours, beside the mirror
        self._input, self._stdin = self._files / "input.txt", self._files / "stdin"
        self._serves_stdin = launch.serves(STDIN) and launch.takes != PROMPT

    def run(self, cases: Sequence[Case], limit: float) -> list[RunResult]:
        """Run it on the cases. Repeats may be left out, and one failure may stand for them all."""
        raise NotImplementedError

    def stop(self) -> None:
        """Make the next run start a fresh process."""

    def reset(self) -> None:
        """Undo all that it has done to the mirror."""
        self.site.mirror.reset()

    def _lay_out(self, text: bytes) -> None:
        """Put the input wherever it may look, and mark those files as unread."""
        launch, mirror = self.launch, self.site.mirror
        self._files.mkdir(parents=True, exist_ok=True)
        (self._files / "journal").unlink(missing_ok=True)
        self._input.write_bytes(text)
        name = os.fsencode(f"{self._input}\n") if launch.takes == PROMPT else b""
        self._stdin.write_bytes(text if self._serves_stdin else name)
        if not launch.in_place and not mirror.is_intact(launch.folder):
            mirror.reset()
        self._copies = {path: mirror.write(path, text) for path in launch.reads}
        for path in (self._input, self._stdin, *self._copies.values()):
            _mark_unread(path)

    def _run_to_its_end(self, words: Sequence[str], stdin: int, limit: float) -> Process:
        (report := self._files / "usage").unlink(missing_ok=True)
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
        if settings.keys() & {journal.IMPORT_PATH, journal.WATCH_NUMBA}:  # which need the hooks
            others = settings.get("PYTHONPATH", os.environ.get("PYTHONPATH"))  # may be the user's
            settings["PYTHONPATH"] = os.pathsep.join(filter(None, [HOOKS, others]))
        start = partial(workspace.start, words, folder, settings, stdin)
        # The user's own command may build first, and write to its toolchain's cache.
        is_free = launch.in_place or launch.program.form == Form.COMMAND
        return start() if is_free else start_confined(start, workspace.root)

    def _settings_for_hooks(self) -> dict[str, str]:
        launch, example = self.launch, self.site.example
        settings = {journal.INPUT: str(self._input)}
        if example:
            answers = map(str, example.answer[1:3])
            settings[journal.EXAMPLE] = json.dumps([example.text.decode().rstrip(), *answers])
        if not launch.serves(AOCD):
            settings[journal.NO_AOCD] = "1"
        if not launch.in_place:
            settings[journal.MIRROR] = str(self.site.mirror.root)
        if not launch.in_place and launch.program.is_python:
            settings[journal.GUESSING] = str(launch.guess_level)
            settings[journal.READS] = "\n".join(map(str, launch.reads))
        return settings

    def _as_observed(self, result: RunResult) -> RunResult:
        """Add how it took the input, and what else the hooks in a Python process have seen."""
        events, is_python = self._events(), self.launch.program.is_python
        compile_seconds = sum(map(float, events.get(journal.COMPILED, ())))
        self.usage = self.usage._replace(compile_seconds=compile_seconds)
        opened = list(map(Path, events.get(journal.READ_FILE, ())))
        if not is_python and self._keeps_access_times:
            files = {self._input: self._input, **self._copies}
            opened += [path for path, file in files.items() if _was_read(file)]
        read = tuple(dict.fromkeys(path for path in opened if path != self._input))
        read_via = ARGUMENT if opened else result.read_via or self._read_via_stdin()
        return result._replace(
            read_via=FIXED_NAME if read else AOCD if journal.READ_AOCD in events else read_via,
            read=read,
            failure=result.failure and _as_start_failure(result.failure, events),
            examples=tuple(events.get(journal.EXAMPLE_REPLACED, ())),
            own_files=tuple(map(Path, events.get(journal.SPARED, ()))),
            ignored_arguments=is_python and journal.READ_ARGUMENTS not in events,
            failed_assertion=journal.FAILED_ASSERTION in events,
            failed_to_compile=journal.NUMBA_ERROR in events,
        )

    def _read_via_stdin(self) -> str | None:
        """Tell by the access time, which also shows a read of /dev/stdin. None if there is none."""
        if not self._keeps_access_times:
            return "" if self.launch.program.is_python else None
        return STDIN if self._serves_stdin and _was_read(self._stdin) else ""

    @cached_property
    def _keeps_access_times(self) -> bool:
        """Whether the file system shows that a file has been read."""
        (path := self.site.workspace.new_folder() / "trial").write_bytes(b".")
        _mark_unread(path)
        return not _was_read(path) and bool(path.read_bytes()) and _was_read(path)

    def _events(self) -> Events:
        events: Events = {}
        with suppress(OSError):
            text = os.fsdecode((self._files / "journal").read_bytes())
            lines = self.site.mirror.with_original_paths(text).splitlines()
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
        own_error = self.site.mirror.with_original_paths(OUR_FRAME.sub("", message))
        return Failure(Kind.CRASHED, abridged(own_error))

    def _not_started(self, error: OSError) -> Failure:
        program, cause = self.launch.program, str(error.strerror).lower()
        if isinstance(error, FileNotFoundError) and os.path.isfile(program.words[0]):
            cause = "the interpreter on its first line is missing; install it, or name another"
        return Failure(Kind.CANNOT_RUN, f"cannot start {program.name}: {cause}")


def _mark_unread(path: Path) -> None:
    os.utime(path, ns=(0, path.stat().st_mtime_ns))


def _was_read(path: Path) -> bool:
    """Return whether the file was read since it was marked. One that was deleted counts as read."""
    return not path.exists() or path.stat().st_atime > 0


def _as_start_failure(failure: Failure, events: Events) -> Failure:
    """Turn a crash into `cannot run` if its error is no fault of the input, whenever it comes."""
    if failure.kind != Kind.CRASHED or journal.CANNOT_RUN not in events:
        return failure
    message = abridged("\n".join(events.get(journal.NUMBA_ERROR, ()))) or failure.detail
    detail = without_colours(f"{message}\n{events[journal.CANNOT_RUN][-1]}").lstrip()
    return Failure(Kind.CANNOT_RUN, detail, may_depend_on_puzzle=False)
