"""One pass of `fastaoc solve` over its inputs, which writes each row as soon as it is known."""

from __future__ import annotations

import time
from typing import IO, TYPE_CHECKING

from fastaoc.cli.formats import Rows
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import complain, say
from fastaoc.files.folders import STDIN, Found, is_batch
from fastaoc.model import Answer, InputError
from fastaoc.solver.batches import solve_many
from fastaoc.solver.single import OUT_OF_MEMORY, solve

if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Iterator

LEAST_BYTES_TO_IMPORT_NUMBA_FOR = 64 << 20  # in a process that solves one input, for prange


class Run:
    def __init__(self, arguments: Namespace, found: list[Found], rows: Rows, out: IO[str]) -> None:
        self.arguments, self.found, self.rows, self.out = arguments, found, rows, out
        self.is_batch = is_batch(found)
        self.bar = Bar(len(found), "solving")
        self.solved = self.failed = self.skipped = 0

    def finish(self, began: float) -> int:
        on_terminal = self.out.isatty()
        self.out.write(self.rows.head())
        with self.bar:
            for found, outcome in self._outcomes():
                if self._count(found, outcome) and outcome is not None:
                    if on_terminal:
                        self.bar.erase()
                    self.out.write(self.rows.row(found.name, outcome))
                    self.out.flush()
                self.bar.advance()
        self.out.write(self.rows.foot())
        self.out.flush()
        self._sum_up(time.perf_counter() - began)
        return 0 if self.solved and not self.failed else 1

    def _outcomes(self) -> Iterator[tuple[Found, Answer | InputError | None]]:
        arguments = self.arguments
        plain = [found for found in self.found if self._goes_in_the_batch(found)]
        batch = solve_many(
            plain, arguments.puzzle, engine=arguments.engine, threads=arguments.threads
        )
        for found in self.found:
            if self._goes_in_the_batch(found):
                yield found, next(batch)
            elif found.why_skipped or found.fault:
                yield found, found.fault
            else:
                yield found, self._solve_alone(found)

    def _goes_in_the_batch(self, found: Found) -> bool:
        return self.is_batch and not (found.why_skipped or found.fault or found.name == STDIN)

    def _solve_alone(self, found: Found) -> Answer | InputError:
        """Outside a batch, the threads can go to the input's own candidates."""
        arguments = self.arguments
        try:
            saved = found.read()
            alone = arguments.engine == "tuned" and len(saved) < LEAST_BYTES_TO_IMPORT_NUMBA_FOR
            threads = 1 if alone else arguments.threads
            return solve(saved, arguments.puzzle, engine=arguments.engine, threads=threads)
        except InputError as error:
            return error
        except MemoryError:
            return InputError(OUT_OF_MEMORY)

    def _count(self, found: Found, outcome: Answer | InputError | None) -> bool:
        """Count the input, and say what needs saying. Returns whether it gets a row."""
        if isinstance(outcome, Answer) and not outcome.notes:
            self.solved += 1
            return True
        if found.in_folder and not found.why_skipped:
            from fastaoc.cli.sifting import why_foreign

            found.why_skipped = why_foreign(found.name, self.arguments.puzzle)
        if found.why_skipped:
            self.skipped += 1
            self._tell(found, f"skipped: {found.why_skipped}" if self.arguments.verbose else None)
        elif isinstance(outcome, InputError):
            self.failed += 1
            self._tell(found, outcome.detail)
        elif outcome is not None:
            self._count_with_notes(found, outcome)
        return not found.why_skipped

    def _count_with_notes(self, found: Found, answer: Answer) -> None:
        bare = type(self.rows) is Rows
        self._tell(found, "; ".join(answer.notes) if bare else None)
        if bare and getattr(answer, self.rows.parts[0]) is None:
            self.failed += 1  # a script must not take the empty output for an answer
        else:
            self.solved += 1

    def _tell(self, found: Found, message: str | None) -> None:
        if message:
            self.bar.erase()
            complain(f"{'standard input' if found.name == STDIN else found.name}: {message}")

    def _sum_up(self, seconds: float) -> None:
        if not self.solved + self.failed:
            hint = "; --verbose says why" if self.skipped and not self.arguments.verbose else ""
            complain(f"found nothing to solve{hint}")
        if self.is_batch:
            counts = f"{self.solved:,} solved, {self.failed:,} failed, {self.skipped:,} skipped"
            rate = (self.solved + self.failed) / seconds
            say(f"{counts} in {seconds:.3f} s, {rate:,.{0 if rate >= 10 else 2}f} inputs a second")
