"""Run a whole program once for each input, and see how it took that."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from fastaoc.files.given import Case
from fastaoc.rivals.launch import ARGUMENT, FIXED_NAME, PROMPT, STDIN, Form
from fastaoc.rivals.results import RunResult, Usage
from fastaoc.rivals.running.commands import DAY, FILE, PART, YEAR, filled
from fastaoc.rivals.running.runner import Runner


class ProgramRunner(Runner):
    def run(self, cases: Sequence[Case], limit: float) -> list[RunResult]:
        results, total = [], Usage()
        for case in cases:
            results.append(self._run_once(case, limit))
            total = total.then(self.usage)
        self.usage = total
        return results

    def _run_once(self, case: Case, limit: float) -> RunResult:
        """Run it, and undo what it wrote. Only a command keeps that, as it may build itself."""
        mirror, copies = self.site.mirror, self._lay_out(case.text)
        before = None if self.launch.program.form == Form.COMMAND else mirror.listing()
        result = self._execute(case, copies, limit)
        if before is not None:
            mirror.undo_changes(before)
        was_prompted = self.launch.takes == PROMPT and result.took in (ARGUMENT, None)
        return result._replace(took=PROMPT) if was_prompted else result

    def _execute(self, case: Case, copies: dict[Path, Path], limit: float) -> RunResult:
        program, is_prompted = self.launch.program, self.launch.takes == PROMPT
        for path in (self._input, *copies.values()):
            _mark_unread(path)
        if program.rebuild:  # after the marks, since it is the compiler that reads the input
            program.rebuild()
        stdin = self._input.with_name("stdin")
        stdin.write_bytes(os.fsencode(f"{self._input}\n") if is_prompted else case.text)
        with stdin.open("rb", buffering=0) as file:
            try:
                process = self._run_to_its_end(self._words(), file.fileno(), limit)
            except OSError as error:
                return RunResult(case, failure=self._not_started(error))
            took = STDIN if file.tell() and not is_prompted else ""
        status = process.status or 0
        is_bad = status < 0 if program.ignores_status else status != 0
        has_failed = is_bad or process.expired or process.flooded
        failure = self._failure_of(process, limit) if has_failed else None
        result = RunResult(case, process.stdout.text(), process.stderr.text(), {}, failure, took)
        return self._with_events(result if program.is_python else self._with_reads(result, copies))

    def _words(self) -> list[str]:
        launch, puzzle = self.launch, self.site.puzzle
        blanks: dict[str, object] = {FILE: self._input, YEAR: puzzle.year, DAY: puzzle.day}
        if launch.parts:
            blanks[PART] = launch.parts[0]
        is_command = launch.program.form == Form.COMMAND
        start = [filled(word, blanks) if is_command else word for word in launch.program.words]
        return start + [filled(word, blanks) for word in launch.arguments]

    def _with_reads(self, result: RunResult, copies: dict[Path, Path]) -> RunResult:
        """Add which files it has read, going by their access times."""
        if not self._keeps_access_times:
            return result._replace(took=result.took or None)
        read = tuple(path for path, copy in copies.items() if _was_read(copy))
        took = FIXED_NAME if read else ARGUMENT if _was_read(self._input) else result.took
        return result._replace(took=took, read=read)

    @cached_property
    def _keeps_access_times(self) -> bool:
        """Whether the file system shows that a file has been read."""
        (path := self.site.workspace.new_folder() / "trial").write_bytes(b".")
        _mark_unread(path)
        return not _was_read(path) and bool(path.read_bytes()) and _was_read(path)


def _mark_unread(path: Path) -> None:
    os.utime(path, ns=(0, path.stat().st_mtime_ns))


def _was_read(path: Path) -> bool:
    """Return whether the file was read since it was marked. One that was deleted counts as read."""
    return not path.exists() or path.stat().st_atime > 0
