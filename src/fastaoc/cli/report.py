"""What `fastaoc solve` prints: each row as soon as it is known, then a summary."""

from __future__ import annotations

import time

from fastaoc.cli.formats import Rows
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import complain, say
from fastaoc.files.folders import STDIN, Found, is_batch
from fastaoc.files.outcomes import solve_files
from fastaoc.model import TYPE_CHECKING, Answer, InputError

if TYPE_CHECKING:
    from typing import IO

    from fastaoc.files.outcomes import Outcome


class Report:
    def __init__(
        self, files: list[Found], rows: Rows, out: IO[str], *, verbose: bool = False
    ) -> None:
        self.files, self.rows, self.out, self.verbose = files, rows, out, verbose
        self.bar = Bar(len(files), "solving")
        self.solved = self.failed = self.skipped = 0

    def solve(
        self, puzzle: str | None = None, engine: str = "tuned", threads: int | None = None
    ) -> int:
        """Returns the exit status."""
        began, on_terminal = time.perf_counter(), self.out.isatty()
        self.out.write(self.rows.head())
        with self.bar:
            for found, outcome in solve_files(self.files, puzzle, engine, threads):
                self._count(found, outcome)
                if outcome is not None:
                    if on_terminal:
                        self.bar.erase()
                    self.out.write(self.rows.row(found.name, outcome))
                    self.out.flush()
                self.bar.advance()
        self.out.write(self.rows.foot())
        self.out.flush()
        self._sum_up(time.perf_counter() - began)
        return 0 if self.solved and not self.failed else 1

    def _count(self, found: Found, outcome: Outcome) -> None:
        """Count the input, and say what needs saying."""
        if isinstance(outcome, Answer):
            bare = type(self.rows) is Rows
            self._tell(found, "; ".join(outcome.notes) if bare else None)
            # A script must not take the empty output for an answer.
            missing = bare and getattr(outcome, self.rows.parts[0]) is None
            self.solved, self.failed = self.solved + (not missing), self.failed + missing
        elif isinstance(outcome, InputError):
            self.failed += 1
            self._tell(found, outcome.detail)
        else:
            self.skipped += 1
            self._tell(found, f"skipped: {found.why_skipped}" if self.verbose else None)

    def _tell(self, found: Found, message: str | None) -> None:
        if message:
            self.bar.erase()
            complain(f"{'standard input' if found.name == STDIN else found.name}: {message}")

    def _sum_up(self, seconds: float) -> None:
        if not self.solved + self.failed:
            hint = "; --verbose says why" if self.skipped and not self.verbose else ""
            complain(f"found nothing to solve{hint}")
        if is_batch(self.files):
            counts = f"{self.solved:,} solved, {self.failed:,} failed, {self.skipped:,} skipped"
            rate = (self.solved + self.failed) / seconds
            say(f"{counts} in {seconds:.3f} s, {rate:,.{0 if rate >= 10 else 2}f} inputs a second")
