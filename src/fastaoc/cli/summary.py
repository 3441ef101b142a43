"""Solve files, write each row as soon as it is known, and say what became of them all."""

import time
from collections.abc import Callable, Iterable, Iterator

from fastaoc.cli.formats import Outcomes
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import complain, say, show_status
from fastaoc.files.folders import Found, is_batch
from fastaoc.files.outcomes import Outcome
from fastaoc.model import Any, InputError

Format = Callable[[Outcomes], Iterator[str]]
Results = Iterable[tuple[Found, Outcome, bytes]]  # of `solve_files`


class Summary:
    def __init__(self, files: list[Found], *, verbose: bool = False) -> None:
        self.files, self.verbose = files, verbose
        self.solved = self.failed = self.skipped = 0

    def report(self, results: Results, form: Format, out: Any) -> int:
        """Returns the exit status."""
        began, on_terminal = time.perf_counter(), out.isatty()
        with Bar(len(self.files), "solving") as bar:
            for text in form(self._counted(results, bar)):
                if on_terminal:
                    show_status("")
                out.write(text)
                out.flush()
        self._sum_up(time.perf_counter() - began)
        return 0 if self.solved and not self.failed else 1

    def _counted(self, results: Results, bar: Bar) -> Outcomes:
        for found, outcome, _ in results:
            if isinstance(outcome, InputError):
                self.failed += 1
                complain(f"{found.label}: {outcome.detail}")
                yield found, outcome
            elif outcome:
                self.solved += 1
                yield found, outcome
            else:
                self.skipped += 1
                if self.verbose:
                    complain(f"{found.label}: skipped: {found.why_skipped}")
            bar.advance()

    def _sum_up(self, seconds: float) -> None:
        if not self.solved + self.failed:
            hint = "; --verbose says why" if self.skipped and not self.verbose else ""
            complain(f"found nothing to solve{hint}")
        if is_batch(self.files):
            counts = f"{self.solved:,} solved, {self.failed:,} failed, {self.skipped:,} skipped"
            rate = (self.solved + self.failed) / seconds
            say(f"{counts} in {seconds:.3f} s, {rate:,.{0 if rate >= 10 else 2}f} inputs a second")
