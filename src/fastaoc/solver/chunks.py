"""A batch's unit of work: some inputs that one thread solves in one go.

Solving a grid takes about as long as passing the GIL between threads. So the caller's thread reads
the inputs, and a worker solves a whole chunk in one native call, without the GIL.
"""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from fastaoc.model import MAX_INPUT_BYTES, Answer, Any, InputError
from fastaoc.puzzles.catalogue import BOARDING
from fastaoc.solver import kernels
from fastaoc.solver.data import as_input_error, is_tile_array, load
from fastaoc.solver.single import Options, new_answer, solve_saved

FEW_INPUTS, MOST_INPUTS, MOST_IN_MEMORY = 24, 128, 2048
MOST_BYTES = 1 << 20
LEAST_BYTES_FOR_A_POOL = 1 << 21
LEAST_BYTES_FOR_A_THREAD = {"tuned": 1 << 18, "direct": 1 << 11}


class Chunk:
    """If `lenient`, data of a wrong type becomes that input's error, and raises no TypeError."""

    def __init__(self, options: Options, threads: int | None, lenient: bool) -> None:
        self.options, self.engine = options, options.engine
        self.threads, self.lenient = threads, lenient
        self.texts: list[bytes] = []
        self.size = 0  # the bytes of the texts that `fill` has read
        self.origins: dict[int, object] = {}  # by index: an input that was not given as bytes
        # By index: the errors and answers that did not come from the native call.
        self.other_outcomes: dict[int, Answer | InputError] = {}
        self.columns: list[list[Any]] = []  # the puzzle and both parts, None for other outcomes

    def fill(self, inputs: Iterator[Any], most: int) -> None:
        """Each input is read at once, since the iterable may go on to reuse its buffer."""
        texts, size = self.texts, 0
        for data in islice(inputs, most):
            plain = type(data) is bytes and len(data) <= MAX_INPUT_BYTES
            texts.append(text := data if plain else self._read(data))
            size += len(text)
            if size >= MOST_BYTES:
                break
        self.size = size

    def _read(self, data: Any) -> bytes:
        """An InputError may stand in for an input, such as a file that could not be read."""
        self.origins[len(self.texts)] = data
        try:
            if isinstance(data, InputError):
                raise data
            return load(data)
        except (InputError, MemoryError) as error:
            self.other_outcomes[len(self.texts)] = as_input_error(error, data).with_traceback(None)
        except TypeError as error:
            if not self.lenient:
                raise
            self.other_outcomes[len(self.texts)] = InputError(f"found {data!r:.20}, but {error}")
        return b""

    def is_worth_a_thread(self) -> bool:
        return self.size >= LEAST_BYTES_FOR_A_THREAD[self.engine] and not _are_brief(self.texts)

    def solve(self) -> "Chunk":
        """Solve the texts in one native call, then singly any that it left. Safe in any thread."""
        self.columns = [[None] * len(self.texts) for _ in range(3)]
        native = self.engine == "tuned" and len(self.texts) > 1
        if not native or kernels.solve_each(
            self.texts, self.options.puzzle, self.options.part, self.columns
        ):
            for index, puzzle in enumerate(self.columns[0]):
                if puzzle is None and index not in self.other_outcomes:
                    self.other_outcomes[index] = self._solve_one(index)
        return self

    def _solve_one(self, index: int) -> Answer | InputError:
        text, data, threads = self.texts[index], self.origins.get(index), self.threads
        if self.engine == "tuned" and len(text) < kernels.LEAST_FOR_THREADS_UNASKED:
            threads = 1  # a batch's `threads` is only a limit, and does not ask for prange
        try:
            return solve_saved(text, self.options, threads, bare=is_tile_array(data))
        except (InputError, MemoryError) as error:
            return as_input_error(error, data).with_traceback(None)

    def outcomes(self) -> list[Answer | InputError]:
        fields = zip(*self.columns, [()] * len(self.texts), strict=True)
        outcomes: list[Answer | InputError] = [new_answer(Answer, each) for each in fields]
        for index, outcome in self.other_outcomes.items():
            outcomes[index] = outcome
        return outcomes


def read_chunks(inputs: Iterator[Any], new: Callable[[], Chunk], most: int = 1) -> Iterator[Chunk]:
    """Read the inputs in chunks, which start small so that the first answers come at once.

    `most` is the first chunk's length. Later ones grow, but only for the tuned engine, since the
    others are slow.
    """
    while True:
        chunk = new()
        try:
            chunk.fill(inputs, most)
        except Exception:
            yield chunk  # the inputs before the failure still get their answers
            raise
        if not chunk.texts:
            return
        yield chunk
        if chunk.engine == "tuned":
            most = min(2 * most, MOST_INPUTS)


def cut_chunks(inputs: Iterator[Any], new: Callable[[], Chunk]) -> Iterator[Chunk]:
    """A quicker `read_chunks`, for the tuned engine and inputs that are in memory already."""
    for first in inputs:
        if type(first) is not bytes:  # these must be copied, and small chunks fit the CPU's cache
            yield from read_chunks(chain([first], inputs), new, FEW_INPUTS)
            return
        chunk = new()
        chunk.texts = [first, *islice(inputs, MOST_IN_MEMORY - 1)]
        if _stay_together(chunk.texts):
            yield chunk
        else:
            yield from read_chunks(iter(chunk.texts), new, FEW_INPUTS)


def _stay_together(inputs: list[Any]) -> bool:
    """Whether they are all bytes, and not worth splitting over threads. It avoids a Python loop."""
    if set(map(type, inputs)) != {bytes}:
        return False
    size = sum(map(len, inputs))
    return size < LEAST_BYTES_FOR_A_POOL or (size <= MAX_INPUT_BYTES and _are_brief(inputs))


def _are_brief(texts: list[bytes]) -> bool:
    """Whether the first and the last look like boarding passes. A wrong guess only costs time."""
    return all(texts[end][:1] in BOARDING.syntax.unique_tiles for end in (0, -1))
