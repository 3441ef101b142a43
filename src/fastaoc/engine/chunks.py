"""A batch's unit of work: some rows of a column, which one thread reads and solves in one go.

Solving a grid takes about as long as passing the GIL between threads. So a worker solves a whole
chunk in one native call, without the GIL.
"""

from collections.abc import Iterable, Iterator, Sequence
from time import perf_counter

from fastaoc.engine import kernels
from fastaoc.engine.columns import CHUNK_WORK, WORK_OF_A_BYTE, Column
from fastaoc.engine.data import as_input_error, is_tile_array
from fastaoc.engine.single import Options, new_answer, solve_saved
from fastaoc.model import Answer, Any, InputError
from fastaoc.runtime.protocol import ROW_BYTES


class Chunk:
    def __init__(
        self, column: Column, rows: range, work: int, options: Options, as_objects: bool
    ) -> None:
        self.column, self.rows, self.options = column, rows, options
        is_all = column.is_whole and len(rows) == len(column)
        self.is_worth_a_thread = not is_all and 2 * work >= CHUNK_WORK
        # A batch of one input has nothing to spread, so that input's kernel may use the threads.
        self.threads = options.threads if is_all and len(rows) == 1 else 1
        self.cells = bytearray(ROW_BYTES * len(rows))  # see `runtime.protocol`
        # The puzzle and both parts, or None in the rows of `others`.
        self.lists: list[list[Any]] = [[None] * len(rows) for _ in range(3 * as_objects)]
        # By index: the errors and answers that did not come from the native call.
        self.others: dict[int, Answer | InputError] = {}
        self.reading_seconds = 0.0 if rows.start else column.reading_seconds
        self.solving_seconds = 0.0

    def solve(self) -> "Chunk":
        """Solve the rows in one native call, then singly any that it left. Safe in any thread."""
        began = perf_counter()
        left: Sequence[int] = range(len(self.rows))
        if self.options.engine == "tuned" and len(left) > 1:
            left = self.column.hand_over(self.rows, self.cells, self._solve_natively)
        for index in left:
            self.others[index] = self._solve_one(self.rows[index])
        self.reading_seconds += perf_counter() - began - self.solving_seconds
        return self

    def _solve_natively(self, texts: list[bytes] | None) -> Sequence[int]:
        began, options = perf_counter(), self.options
        left = kernels.solve_each(self.cells, texts, options.puzzle, options.part, self.lists)
        self.solving_seconds += perf_counter() - began
        return left

    def _solve_one(self, row: int) -> Answer | InputError:
        data = self.column.origin_at(row)
        try:
            return self._solve_text(self.column.text_at(row), is_tile_array(data))
        except (InputError, MemoryError) as error:
            return as_input_error(error, data).with_traceback(None)

    def _solve_text(self, text: bytes, bare: bool) -> Answer:
        began, threads = perf_counter(), self.threads
        if self.options.engine == "tuned" and len(text) < kernels.LEAST_FOR_THREADS_UNASKED:
            threads = 1  # a batch's `threads` is only a limit, and does not ask for prange
        try:
            return solve_saved(text, self.options, threads, bare=bare)
        finally:
            self.solving_seconds += perf_counter() - began

    def outcomes(self) -> list[Answer | InputError]:
        fields = zip(*self.lists, [()] * len(self.rows), strict=True)
        outcomes: list[Answer | InputError] = [new_answer(Answer, each) for each in fields]
        for index, outcome in self.others.items():
            outcomes[index] = outcome
        return outcomes


def cut(columns: Iterable[Column], options: Options, as_objects: bool) -> Iterator[Chunk]:
    for column in columns:
        start = 0
        while start < len(column):
            rows, work = _next_rows(column, start, options.engine)
            yield Chunk(column, rows, work, options, as_objects)
            start = rows.stop


def _next_rows(column: Column, start: int, engine: str) -> tuple[range, int]:
    """And their work, for which the rows at both ends stand. A wrong guess only costs time."""
    left = len(column) - start
    most = min(left, column.longest_chunk if engine == "tuned" else 1)
    work = max(1, *map(column.work_at, {start, start + most - 1})) * WORK_OF_A_BYTE[engine]
    most = min(most, -(-CHUNK_WORK // work))
    length = left // -(-left // most)  # so that the last chunk is as long as the others
    return range(start, start + length), work * length
