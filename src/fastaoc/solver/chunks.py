"""A batch's unit of work: some inputs that one thread solves in one go.

A grid takes about as long as it takes threads to hand over the GIL. So the caller's thread does
the reading and builds the answers, and a worker spends a whole chunk in one native call.
"""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from fastaoc.model import MAX_INPUT_BYTES, Answer, InputError
from fastaoc.puzzles import named
from fastaoc.runtime.protocol import HALF, LEAST_FULL_ANSWER, LOW_HALF, NOT_CLEAN, PART2_BIAS
from fastaoc.solver.data import is_tile_array, load
from fastaoc.solver.engines import SOLVERS
from fastaoc.solver.single import blame, new_answer, solve_saved
from fastaoc.solver.verdict import guess

if TYPE_CHECKING:
    from collections.abc import Iterator

    from fastaoc.model import Data

MOST_INPUTS = 128
MOST_BYTES = 1 << 19
LEAST_BYTES_FOR_A_THREAD = {"tuned": 1 << 15, "direct": 1 << 11}


class Chunk:
    def __init__(self, puzzle: str | None, engine: str) -> None:
        self.puzzle, self.engine = puzzle, engine
        self.texts: list[bytes] = []
        self.origins: dict[int, Data] = {}  # by index: an input that was not given as bytes
        self.settled: dict[int, Answer | InputError] = {}
        self.names: list[str] = []
        self.results: list[int] = []
        self.interruption: Exception | None = None  # raised once the answers before it are out

    def fill(self, inputs: Iterator[Data], most: int) -> None:
        """Each input is read at once, since the iterable may go on to reuse its buffer."""
        texts, size = self.texts, 0
        try:
            for data in islice(inputs, most):
                text = (
                    data
                    if type(data) is bytes and len(data) <= MAX_INPUT_BYTES
                    else self._read(data)
                )
                texts.append(text)
                size += len(text)
                if size >= MOST_BYTES:
                    break
        except Exception as error:
            self.interruption = error
        if self.puzzle is None:
            self.names = [found.name if (found := guess(text)) else "" for text in texts]
        else:
            self.names = [named(self.puzzle).name] * len(texts)

    def _read(self, data: Data) -> bytes:
        self.origins[len(self.texts)] = data
        try:
            return load(data)
        except (InputError, MemoryError) as error:
            self.settled[len(self.texts)] = blame(error, data).with_traceback(None)
            return b""

    def repays_a_thread(self) -> bool:
        lengthy = {name for name in set(self.names) if name and not named(name).brief}
        if not lengthy:
            return False
        size = sum(
            len(text) for name, text in zip(self.names, self.texts, strict=True) if name in lengthy
        )
        return size >= LEAST_BYTES_FOR_A_THREAD[self.engine]

    def work(self) -> None:
        """Any thread may do this. What the native call leaves open is solved the long way."""
        self.results = self._run_loaded_kernels()
        if min(self.results, default=0) < LEAST_FULL_ANSWER:
            for index, result in enumerate(self.results):
                if result < LEAST_FULL_ANSWER and index not in self.settled:
                    self.settled[index] = self._solve_one(index)

    def _run_loaded_kernels(self) -> list[int]:
        if self.engine != "tuned" or len(self.texts) < 2 or not SOLVERS:
            return [NOT_CLEAN] * len(self.texts)
        from fastaoc.solver.kernels import run_many

        addresses = {
            name: SOLVERS[name].address if name in SOLVERS else 0 for name in set(self.names)
        }
        return run_many(list(map(addresses.__getitem__, self.names)), self.texts)

    def _solve_one(self, index: int) -> Answer | InputError:
        text = self.texts[index]
        data = self.origins.get(index, text)
        try:
            return solve_saved(text, self.puzzle, self.engine, 1, bare=is_tile_array(data))
        except (InputError, MemoryError) as error:
            return blame(error, data).with_traceback(None)

    def outcomes(self) -> Iterator[Answer | InputError]:
        outcomes: list[Answer | InputError] = [
            new_answer(Answer, (name, result & LOW_HALF, (result >> HALF) - PART2_BIAS, ()))
            for name, result in zip(self.names, self.results, strict=True)
        ]
        for index, outcome in self.settled.items():
            outcomes[index] = outcome
        return (
            iter(outcomes)
            if self.interruption is None
            else _then_raise(outcomes, self.interruption)
        )


def _then_raise(
    outcomes: list[Answer | InputError], error: Exception
) -> Iterator[Answer | InputError]:
    yield from outcomes
    raise error


def read_chunks(inputs: Iterator[Data], puzzle: str | None, engine: str) -> Iterator[Chunk]:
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
