"""A batch's unit of work: some rows of a source, which one thread reads and solves in one go.

Solving a grid takes about as long as passing the GIL between threads. So a worker solves a whole
chunk in one native call, without the GIL.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from time import perf_counter

from fastaoc.engine import kernels
from fastaoc.engine.data import as_input_error, identifier, is_tile_array
from fastaoc.engine.single import Options, solve_identified
from fastaoc.engine.sources import CHUNK_WORK, WORK_OF_A_BYTE, Source
from fastaoc.model import TYPE_CHECKING, Answer, Any, InputError
from fastaoc.runtime.protocol import ROW_BYTES

if TYPE_CHECKING:
    from fastaoc.text.likeness import Rejection

COLUMNS = ("file", "puzzle", "part1", "part2", "notes", "error")
# A long chunk saves Python's time, but near the end it would leave other threads idle.
FEWEST_LONG_CHUNKS = 32

new_answer = tuple.__new__  # a third of the time of Answer(...)


class SolvedChunk:
    """The outcomes of some rows of a source. An *index* counts from the first of those rows.

    The methods leave out the rows that are `skipped`.
    """

    def __init__(self, source: Source, rows: range, as_objects: bool) -> None:
        self.source, self.rows = source, rows
        self.native_table = bytearray(ROW_BYTES * len(rows))  # see `runtime.protocol`
        # The puzzle and both parts, or None in the rows of `singly_solved`.
        self.answer_columns: list[list[Any]] = []
        if as_objects:
            self.answer_columns = [[None] * len(rows), [None] * len(rows), [None] * len(rows)]
        # By index: the errors and answers that did not come from the native call.
        self.singly_solved: dict[int, Answer | InputError] = {}
        self.rejections: dict[int, Rejection] = {}  # of the errors whose text could be read
        self.wrapped: set[int] = set()  # the answers whose rows had other lines around them
        self.skipped: dict[int, str] = {}  # with the reason; `files.outcomes` decides
        self.reading_seconds = 0.0 if rows.start else source.reading_seconds
        self.solving_seconds = 0.0

    def kept(self, cells: list[Any]) -> list[Any]:
        """Return a list with an item for each index, without those of the skipped rows."""
        if not self.skipped:
            return cells
        return [cell for index, cell in enumerate(cells) if index not in self.skipped]

    def names(self) -> list[Any]:
        return self.kept(self.source.names_in(self.rows))

    def name_at(self, index: int) -> Any:
        return self.source.names_in(self.rows[index : index + 1])[0]

    def outcomes(self) -> list[Answer | InputError]:
        fields = zip(*self.answer_columns, [()] * len(self.rows), strict=True)
        outcomes: list[Answer | InputError] = [new_answer(Answer, each) for each in fields]
        for index, outcome in self.singly_solved.items():
            outcomes[index] = outcome
        return self.kept(outcomes)

    def failures(self) -> list[tuple[str, InputError]]:
        return [
            (self.name_at(index), outcome)
            for index, outcome in self.singly_solved.items()
            if isinstance(outcome, InputError) and index not in self.skipped
        ]

    def columns(self) -> dict[str, list[Any]]:
        """Return all COLUMNS but the first."""
        columns = [*self.answer_columns, [""] * len(self.rows), [None] * len(self.rows)]
        for index, outcome in self.singly_solved.items():
            for column, cell in zip(columns, cells_of(outcome), strict=True):
                column[index] = cell
        return dict(zip(COLUMNS[1:], map(self.kept, columns), strict=True))


def cells_of(outcome: Answer | InputError) -> tuple[Any, ...]:
    """Return one row's cells for all COLUMNS but the first."""
    if isinstance(outcome, InputError):
        return None, None, None, "", as_utf8(outcome.detail)
    return outcome.puzzle, outcome.part1, outcome.part2, "; ".join(outcome.notes), None


def as_utf8(name: str) -> str:
    """Escape what is not valid UTF-8. Arrow takes nothing else, but a file's name may hold it."""
    return name if name.isascii() else name.encode(errors="backslashreplace").decode()


class Chunk:
    """Some rows of a source that are yet to be solved."""

    def __init__(
        self, source: Source, rows: range, work: int, options: Options, as_objects: bool
    ) -> None:
        self.source, self.rows, self.options, self.as_objects = source, rows, options, as_objects
        is_all = source.is_entire_batch and len(rows) == len(source)
        self.is_worth_a_thread = not is_all and 2 * work >= CHUNK_WORK
        # A batch of one input has nothing to spread, so that input's kernel may use the threads.
        self.threads = options.threads if is_all and len(rows) == 1 else 1

    def solve(self) -> SolvedChunk:
        """Solve the rows in one native call, then singly any that it left. Safe in any thread."""
        began, solved = perf_counter(), SolvedChunk(self.source, self.rows, self.as_objects)
        left: Sequence[int] = range(len(self.rows))
        if self.options.engine == "tuned" and len(left) > 1:
            left = self.source.solve_natively(
                self.rows, solved.native_table, partial(self._natively, solved)
            )
        for index in left:
            solved.singly_solved[index] = self._solve_row(solved, index)
        solved.reading_seconds += perf_counter() - began - solved.solving_seconds
        return solved

    def _natively(self, solved: SolvedChunk, texts: list[Any] | None) -> Sequence[int]:
        began, options = perf_counter(), self.options
        left = kernels.solve_each(
            solved.native_table, texts, options.puzzle, options.part, solved.answer_columns
        )
        solved.solving_seconds += perf_counter() - began
        return left

    def _solve_row(self, solved: SolvedChunk, index: int) -> Answer | InputError:
        data = self.source.origin_at(row := self.rows[index])
        try:
            text, began = self.source.text_at(row), perf_counter()
            outcome = self._solve_text(solved, index, text, is_tile_array(data))
            solved.solving_seconds += perf_counter() - began
        except (InputError, MemoryError) as error:
            return as_input_error(error, data).with_traceback(None)
        return as_input_error(outcome, data) if isinstance(outcome, InputError) else outcome

    def _solve_text(
        self, solved: SolvedChunk, index: int, text: bytes, bare: bool
    ) -> Answer | InputError:
        """Do what `single.solve_saved` does, and note in `solved` what kind of text it is."""
        options, threads, named = self.options, self.threads, self.options.puzzle
        if options.engine == "tuned":
            if len(text) < kernels.LEAST_FOR_THREADS_UNASKED:
                threads = 1  # a batch's `threads` is only a limit, and does not ask for prange
            if answer := kernels.try_solving(text, named, options.part, threads):
                return answer
        from fastaoc.text.likeness import Rejection

        found = identifier().identify(text, named.name if named else None, bare=bare)
        if isinstance(found, Rejection):
            solved.rejections[index] = found
            return found.error
        if found.was_wrapped:
            solved.wrapped.add(index)
        return solve_identified(found, options, threads)


def cut(sources: Iterable[Source], options: Options, as_objects: bool) -> Iterator[Chunk]:
    for source in sources:
        start = 0
        while start < len(source):
            rows, work = _next_rows(source, start, options.engine)
            yield Chunk(source, rows, work, options, as_objects)
            start = rows.stop


def _next_rows(source: Source, start: int, engine: str) -> tuple[range, int]:
    """Return the next chunk's rows and its estimated work.

    The estimate uses the sizes of the first and last row. A wrong one only costs time.
    """
    left = len(source) - start
    most = min(left, source.longest_chunk if engine == "tuned" else 1)
    work = max(1, *map(source.work_at, {start, start + most - 1})) * WORK_OF_A_BYTE[engine]
    wanted = min(max(left * work // FEWEST_LONG_CHUNKS, CHUNK_WORK), source.most_work)
    most = min(most, -(-wanted // work))
    length = left // -(-left // most)  # so that the last chunk is as long as the others
    return range(start, start + length), work * length
