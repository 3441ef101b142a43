"""A batch's unit of work: some inputs that one thread solves in one go.

A grid takes about as long as it takes threads to hand over the GIL. So the caller's thread does
the reading and builds the answers, and a worker spends a whole chunk in one native call.
"""

from __future__ import annotations

from itertools import islice

from fastaoc.model import MAX_INPUT_BYTES, TYPE_CHECKING, Answer, InputError
from fastaoc.solver import kernels
from fastaoc.solver.data import blame, is_tile_array, load
from fastaoc.solver.single import NAMES, new_answer, solve_saved

if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from fastaoc.puzzles.catalogue import Puzzle

MOST_INPUTS = 128
MOST_BYTES = 1 << 20
LEAST_BYTES_FOR_A_THREAD = {"tuned": 1 << 18, "direct": 1 << 11}


class Chunk:
    def __init__(self, puzzle: Puzzle | None, engine: str) -> None:
        self.puzzle, self.engine = puzzle, engine
        self.texts: list[bytes] = []
        self.size = 0
        self.origins: dict[int, object] = {}  # by index: an input that was not given as bytes
        self.settled: dict[int, Answer | InputError] = {}  # by index, outside the native call
        self.columns: tuple[list[int], ...] = ()  # as `kernels.solve_each` returns them
        self.interruption: Exception | None = None  # raised once the answers before it are out

    def fill(self, inputs: Iterator[Any], most: int) -> None:
        """Each input is read at once, since the iterable may go on to reuse its buffer."""
        texts, size = self.texts, 0
        try:
            for data in islice(inputs, most):
                plain = type(data) is bytes and len(data) <= MAX_INPUT_BYTES
                texts.append(text := data if plain else self._read(data))
                size += len(text)
                if size >= MOST_BYTES:
                    break
        except Exception as error:
            self.interruption = error
        self.size = size

    def _read(self, data: Any) -> bytes:
        """Whoever reads inputs for the batch may put an error in place of one."""
        self.origins[len(self.texts)] = data
        try:
            if isinstance(data, InputError):
                raise data
            return load(data)
        except (InputError, MemoryError) as error:
            self.settled[len(self.texts)] = blame(error, data).with_traceback(None)
            return b""

    def repays_a_thread(self) -> bool:
        ends = (self.texts[0], self.texts[-1]) if self.texts else ()
        large = self.size >= LEAST_BYTES_FOR_A_THREAD[self.engine]
        return large and not all(map(kernels.begins_as_brief, ends))

    def work(self, threads: int | None = 1) -> None:
        """Any thread may do this. What the native call leaves open is solved the long way."""
        count = len(self.texts)
        if self.engine == "tuned" and count > 1:
            self.columns = kernels.solve_each(self.texts, self.puzzle)
        else:
            self.columns = [0] * count, [0] * count, [-1] * count
        if min(self.columns[-1], default=0) < 0:
            for index, part2 in enumerate(self.columns[-1]):
                if part2 < 0 and index not in self.settled:
                    self.settled[index] = self._solve_one(index, threads)

    def _solve_one(self, index: int, threads: int | None) -> Answer | InputError:
        text, data = self.texts[index], self.origins.get(index)
        if self.engine == "tuned" and len(text) < kernels.LEAST_FOR_THREADS_UNASKED:
            threads = 1  # a batch's `threads` is only a limit, and does not ask for prange
        try:
            return solve_saved(text, self.puzzle, self.engine, threads, bare=is_tile_array(data))
        except (InputError, MemoryError) as error:
            return blame(error, data).with_traceback(None)

    def names(self) -> list[str]:
        return list(map([*NAMES, ""].__getitem__, self.columns[0]))

    def outcomes(self) -> Iterator[Answer | InputError]:
        fields = zip(self.names(), *self.columns[1:], [()] * len(self.texts), strict=True)
        outcomes: list[Answer | InputError] = [new_answer(Answer, each) for each in fields]
        for index, outcome in self.settled.items():
            outcomes[index] = outcome
        yield from outcomes
        if self.interruption:
            raise self.interruption


def read_chunks(inputs: Iterator[Any], puzzle: Puzzle | None, engine: str) -> Iterator[Chunk]:
    """Chunks start small, so that the first answers come at once. Slow engines keep them so."""
    most = 1
    while True:
        chunk = Chunk(puzzle, engine)
        chunk.fill(inputs, most)
        if chunk.texts or chunk.interruption:
            yield chunk
        if not chunk.texts or chunk.interruption:
            return
        if engine == "tuned":
            most = min(2 * most, MOST_INPUTS)
