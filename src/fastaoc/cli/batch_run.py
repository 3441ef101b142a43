"""Solve files, write the rows as soon as they are known, and say what became of them all."""

from collections.abc import Callable, Iterable, Iterator
from time import perf_counter

from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import complain, say
from fastaoc.engine.chunks import SolvedChunk
from fastaoc.engine.single import Options
from fastaoc.files.listing import Listing
from fastaoc.files.names import label_of
from fastaoc.files.outcomes import solve_listing

Write = Callable[[Iterable[SolvedChunk]], None]


class BatchRun:
    """Solves a listing while it is written, and counts what became of its rows."""

    def __init__(self, listing: Listing, *, verbose: bool = False) -> None:
        self.listing, self.verbose = listing, verbose
        self.solved = self.failed = self.skipped = 0
        self.began = perf_counter() - listing.seconds
        self.reading, self.solving = listing.seconds, 0.0  # seconds, summed over the threads
        self.before_writing = listing.seconds  # the main thread's seconds for all else

    def solve(self, options: Options, write: Write) -> None:
        with Bar(self.listing.count, "solving") as bar:
            write(self._counted(solve_listing(self.listing, options), bar))

    def _counted(self, solved: Iterator[SolvedChunk], bar: Bar) -> Iterator[SolvedChunk]:
        asked = perf_counter()
        for chunk in solved:
            self.before_writing += perf_counter() - asked
            self._count(chunk)
            bar.advance(len(chunk.rows))
            yield chunk
            asked = perf_counter()

    def _count(self, chunk: SolvedChunk) -> None:
        failures = chunk.failures()
        self.solved += len(chunk.rows) - len(chunk.skipped) - len(failures)
        self.failed += len(failures)
        self.skipped += len(chunk.skipped)
        self.reading += chunk.reading_seconds
        self.solving += chunk.solving_seconds
        for name, error in failures:
            complain(f"{label_of(name)}: {error.detail}")
        if self.verbose:
            for index, why in chunk.skipped.items():
                complain(f"{chunk.name_at(index)}: skipped: {why}")

    def finish(self) -> int:
        """Print the summary, and return the exit status."""
        seconds = perf_counter() - self.began
        if not self.solved + self.failed:
            hint = "; --verbose says why" if self.skipped and not self.verbose else ""
            complain(f"found nothing to solve{hint}")
        if self.verbose:
            spent = f"reading {self.reading:.3f} s, solving {self.solving:.3f} s"
            say(f"{spent}, writing {seconds - self.before_writing:.3f} s, summed over the threads")
        if self.listing.has_many_inputs:
            counts = f"{self.solved:,} solved, {self.failed:,} failed, {self.skipped:,} skipped"
            rate = (self.solved + self.failed) / seconds
            say(f"{counts} in {seconds:.3f} s, {rate:,.{0 if rate >= 10 else 2}f} inputs a second")
        return 0 if self.solved and not self.failed else 1
