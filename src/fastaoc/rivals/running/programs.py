"""Run a whole program once for each input."""

from collections.abc import Sequence

from fastaoc.files.given import Case
from fastaoc.rivals.launch import ARGUMENT, PROMPT, STDIN, Form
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
        self._lay_out(case.text)
        result = self._execute(case, limit)
        if self.launch.program.form != Form.COMMAND:
            self.site.mirror.reset()
        was_prompted = self.launch.takes == PROMPT and result.read_via in (ARGUMENT, None)
        return result._replace(read_via=PROMPT) if was_prompted else result

    def _execute(self, case: Case, limit: float) -> RunResult:
        program = self.launch.program
        if program.rebuild:
            program.rebuild()
        with self._stdin.open("rb", buffering=0) as file:
            try:
                process = self._run_to_its_end(self._words(), file.fileno(), limit)
            except OSError as error:
                return RunResult(case, failure=self._not_started(error))
            read_via = STDIN if file.tell() and self._serves_stdin else ""
        status = process.status or 0
        is_bad = status < 0 if program.ignores_status else status != 0
        has_failed = is_bad or process.expired or process.flooded
        failure = self._failure_of(process, limit) if has_failed else None
        printed = process.stdout.text(), process.stderr.text()
        return self._as_observed(RunResult(case, *printed, failure=failure, read_via=read_via))

    def _words(self) -> list[str]:
        launch, puzzle = self.launch, self.site.puzzle
        blanks: dict[str, object] = {FILE: self._input, YEAR: puzzle.year, DAY: puzzle.day}
        if launch.parts:
            blanks[PART] = launch.parts[0]
        is_command = launch.program.form == Form.COMMAND
        start = [filled(word, blanks) if is_command else word for word in launch.program.words]
        return start + [filled(word, blanks) for word in launch.arguments]
