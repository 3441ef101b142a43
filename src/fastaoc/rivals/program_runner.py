"""Run a whole program once for each input, and see how it took that."""

import os
from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.commands import DAY, FILE, PART, YEAR, filled
from fastaoc.rivals.invocation import (
    ARGUMENT,
    FIXED_NAME,
    PROMPT,
    STDIN,
    Form,
    Invocation,
)
from fastaoc.rivals.mirror import Mirror
from fastaoc.rivals.runners import Batch, Output, Runner, not_started
from fastaoc.rivals.usage import Usage
from fastaoc.rivals.workspace import Workspace

CLEAN_RUNS = 8  # after which a solver is trusted to write nothing, as looking takes time


class ProgramRunner(Runner):
    def __init__(
        self,
        workspace: Workspace,
        puzzle: Puzzle,
        mirror: Mirror,
        build: Callable[[], object] | None = None,
    ) -> None:
        """`build` is for a program that holds its input, and must be built again for each."""
        super().__init__(workspace, puzzle, mirror)
        self._build = build
        self._input.write_bytes(b".")
        _mark_unread(self._input)
        is_marked = not _was_read(self._input)
        self._sees_reads = is_marked and bool(self._input.read_bytes()) and _was_read(self._input)
        self._clean_runs = 0  # in a row, that changed nothing in the mirror

    def run(self, invocation: Invocation, texts: Sequence[bytes], limit: float) -> Batch:
        outputs, usages = zip(
            *(self._run_once(invocation, text, limit) for text in texts), strict=True
        )
        return Batch(list(enumerate(outputs)), reduce(Usage.then, usages))

    def _run_once(self, invocation: Invocation, text: bytes, limit: float) -> tuple[Output, Usage]:
        """What it writes must not meet its next run. A command may keep what it builds."""
        copies = self._lay_out(invocation, text)
        may_write = invocation.form != Form.COMMAND and self._clean_runs < CLEAN_RUNS
        before = self.mirror.listing() if may_write else None
        output, usage = self._execute(invocation, text, copies, limit)
        if before is not None:
            has_written = self.mirror.undo_changes(before)
            self._clean_runs = 0 if has_written or not output.took else self._clean_runs + 1
        was_prompted = invocation.takes == PROMPT and output.took in (ARGUMENT, None)
        return output._replace(took=PROMPT) if was_prompted else output, usage

    def _execute(
        self, invocation: Invocation, text: bytes, copies: dict[Path, Path], limit: float
    ) -> tuple[Output, Usage]:
        for path in (self._input, *copies.values()):
            _mark_unread(path)
        if self._build:  # after the marks, since it is the compiler that reads the input
            self._build()
        stdin = self._input.with_name("stdin")
        stdin.write_bytes(os.fsencode(f"{self._input}\n") if invocation.takes == PROMPT else text)
        with stdin.open("rb", buffering=0) as file:
            try:
                words = self._words(invocation)
                process, usage = self._run_to_its_end(invocation, words, file.fileno(), limit)
            except OSError as error:
                return Output(failure=not_started(invocation, error)), Usage()
            read_stdin = file.tell() > 0
        status = process.status or 0
        is_bad = status < 0 if invocation.ignores_status else status != 0
        has_failed = is_bad or process.expired or process.flooded
        failure = self._failure_of(process, limit) if has_failed else None
        output = Output(process.stdout.text(), process.stderr.text(), failure=failure)
        return self._with_events(self._with_reads(output, copies, read_stdin, invocation)), usage

    def _words(self, invocation: Invocation) -> list[str]:
        puzzle = self.puzzle
        blanks = {FILE: self._input, PART: invocation.parts[0], YEAR: puzzle.year, DAY: puzzle.day}
        is_command = invocation.form == Form.COMMAND
        start = [filled(word, blanks) if is_command else word for word in invocation.words]
        return start + [filled(word, blanks) for word in invocation.arguments]

    def _with_reads(
        self, output: Output, copies: dict[Path, Path], read_stdin: bool, invocation: Invocation
    ) -> Output:
        """A file's access time tells whether it was read, on the file systems that keep one."""
        took = STDIN if read_stdin and invocation.takes != PROMPT else ""
        has_hooks = invocation.form not in (Form.COMMAND, Form.SOURCE)  # which tell for certain
        if has_hooks or not self._sees_reads:
            return output._replace(took=took or ("" if has_hooks else None))
        read = tuple(path for path, copy in copies.items() if _was_read(copy))
        return output._replace(
            took=FIXED_NAME if read else ARGUMENT if _was_read(self._input) else took, read=read
        )


def _mark_unread(path: Path) -> None:
    os.utime(path, ns=(0, path.stat().st_mtime_ns))


def _was_read(path: Path) -> bool:
    """A solver that has deleted its input is taken to have read it."""
    return not path.exists() or path.stat().st_atime > 0
