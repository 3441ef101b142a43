"""What running a program and calling a function share: the files, the start and the failures."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple, Self

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.child import journal, meter
from fastaoc.rivals.commands import PART
from fastaoc.rivals.failures import Failure, Kind, end_of
from fastaoc.rivals.invocation import (
    AOCD,
    ARGUMENT,
    FIXED_NAME,
    Form,
    Invocation,
)
from fastaoc.rivals.mirror import Mirror
from fastaoc.rivals.probes import example_of
from fastaoc.rivals.processes import Process
from fastaoc.rivals.usage import Usage
from fastaoc.rivals.workspace import Workspace


class Output(NamedTuple):
    """What came of one input."""

    stdout: str = ""
    stderr: str = ""
    returned: Mapping[int, Any] = {}  # by part, as `child.returns` has it
    failure: Failure | None = None
    took: str | None = ""  # how it took the input: nothing if it did not, None if we cannot tell
    read: tuple[Path, ...] = ()  # under which fixed names
    examples: tuple[str, ...] = ()  # that it wanted, and got a substitute for
    failed_assertion: bool = False
    seconds: float = 0.0  # with the start of its process, where that was measured
    compile_seconds: float = 0.0


class Batch(NamedTuple):
    outputs: list[tuple[int, Output]]  # by a text's index; repeats may be left out
    usage: Usage = Usage()


class Runner:
    """Owns one solver's files and processes."""

    def __init__(self, workspace: Workspace, puzzle: Puzzle, mirror: Mirror) -> None:
        self.workspace, self.puzzle, self.mirror = workspace, puzzle, mirror
        folder = workspace.new_folder()
        self._input, self._journal = folder / "input.txt", folder / "journal"
        self._usage_file = folder / "usage"

    def run(self, invocation: Invocation, texts: Sequence[bytes], limit: float) -> Batch:
        raise NotImplementedError

    def stop(self) -> None:
        """The next run is in a fresh process."""

    def twin(self) -> Self:
        """It shares the files, so the two must take turns. It has processes of its own."""
        self.stop()
        return copy(self)

    def _run_to_its_end(
        self, invocation: Invocation, words: Sequence[str], stdin: int, limit: float
    ) -> tuple[Process, Usage]:
        self._usage_file.unlink(missing_ok=True)
        if invocation.is_metered and hasattr(os, "fork"):
            words = [sys.executable, "-I", "-S", meter.__file__, str(self._usage_file), *words]
        process = self._start(invocation, words, stdin)
        usage = Usage(process.finish(limit))
        with suppress(OSError, ValueError):  # it was not metered, or it was killed
            usage = Usage(**json.loads(self._usage_file.read_bytes()))
        return process, usage

    def _start(self, invocation: Invocation, words: Sequence[str], stdin: int) -> Process:
        folder = (
            invocation.folder if invocation.in_place else self.mirror.path_of(invocation.folder)
        )
        example = example_of(self.puzzle)
        settings = {
            "PWD": str(folder),
            journal.INPUT: str(self._input),
            journal.JOURNAL: str(self._journal),
            journal.MIRROR: str(self.mirror.root),
            journal.EXAMPLE: json.dumps(
                [example.text.decode().rstrip(), *map(str, example.answer[1:3])]
            ),
        }
        if (
            invocation.form not in (Form.COMMAND, Form.SOURCE, Form.LIBRARY)
            and not invocation.in_place
        ):
            reads = [
                str(each) for path in invocation.reads for each in (path, self.mirror.path_of(path))
            ]
            settings |= {
                journal.GUESSING: str(invocation.guessing),
                journal.READS: "\n".join(reads),
            }
        own = {
            name: value.replace(PART, str(invocation.parts[0]))
            for name, value in invocation.settings.items()
        }
        return self.workspace.start(words, folder, settings | own, stdin)

    def _lay_out(self, invocation: Invocation, text: bytes) -> dict[Path, Path]:
        """Put the input wherever it may look. Returns the copy at each fixed name."""
        self._input.parent.mkdir(parents=True, exist_ok=True)
        self._journal.unlink(missing_ok=True)
        self._input.write_bytes(text)
        if not invocation.in_place and not self.mirror.is_intact(invocation.folder):
            self.mirror.reset()
        return {path: self.mirror.write(path, text) for path in invocation.reads}

    def _with_events(self, output: Output) -> Output:
        """Add what the hooks in a Python process have seen."""
        events: dict[str, dict[str, None]] = {}
        with suppress(OSError):
            for line in os.fsdecode(self._journal.read_bytes()).splitlines():
                event, _, detail = line.partition("\t")
                events.setdefault(event, {})[detail] = None
        opened = [Path(path) for path in events.get(journal.READ_FILE, ())]
        read = [
            self.mirror.original_of(path) for path in opened if path.parent != self._input.parent
        ]
        took = FIXED_NAME if read else ARGUMENT if opened else output.took
        if journal.READ_AOCD in events:
            took = AOCD
        failure = output.failure and _as_start_failure(output.failure, events)
        examples = tuple(events.get(journal.EXAMPLE_REPLACED, ()))
        return output._replace(
            took=took,
            read=tuple(read) or output.read,
            failure=failure,
            examples=examples,
            compile_seconds=sum(map(float, events.get(journal.COMPILED, ()))),
            failed_assertion=journal.FAILED_ASSERTION in events,
        )

    def _failure_of(self, process: Process, limit: float) -> Failure:
        if process.expired:
            return Failure(Kind.TIMED_OUT, f"timed out after {limit:.3g} s")
        if process.flooded:
            return Failure(Kind.UNREADABLE, "it printed without end")
        status = process.status or 0
        ending = f"exit status {status}" if status >= 0 else f"ended by signal {-status}"
        said = process.stderr.text().strip() or process.stdout.text().strip()[-1000:]
        return Failure(Kind.CRASHED, self._tidied(f"{said}\n({ending})"))

    def _tidied(self, message: str) -> str:
        return end_of(self.mirror.with_original_paths(message))


def _as_start_failure(failure: Failure, events: Mapping[str, Any]) -> Failure:
    """Some errors are no fault of the input, whenever they come."""
    if failure.kind != Kind.CRASHED:
        return failure
    if journal.NO_PACKAGE in events:
        package = next(iter(events[journal.NO_PACKAGE])).partition(".")[0]
        advice = "install it there, or name an interpreter that has it with --python"
        cause = (
            f"its interpreter cannot import {package}; {advice}"
            if package
            else "it cannot be loaded"
        )
    elif journal.BAD_SYNTAX in events:
        cause = "it has a syntax error; mend that, or name a newer Python with --python"
    else:
        return failure
    return Failure(Kind.CANNOT_RUN, f"{failure.detail}\n{cause}", may_depend_on_puzzle=False)


def not_started(invocation: Invocation, error: OSError) -> Failure:
    cause = str(error.strerror).lower()
    if isinstance(error, FileNotFoundError) and os.path.isfile(invocation.words[0]):
        cause = "the interpreter on its first line is missing; install it, or name another"
    return Failure(Kind.CANNOT_RUN, f"cannot start {invocation.name}: {cause}")
