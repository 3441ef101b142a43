"""Call a tuned kernel: load its code, and give it a scratch buffer and threads."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from fastaoc.model import Answer, Any, Parts
from fastaoc.puzzles.catalogue import BY_SPELLING, DRAW_MAP, LAY_ROUTE, PUZZLES, Puzzle, address_of
from fastaoc.runtime import forks, protocol
from fastaoc.runtime.callables import DispatchTable
from fastaoc.runtime.library import Library, find_library
from fastaoc.runtime.protocol import LEAST_FOR_THREADS
from fastaoc.runtime.scratch import Scratch

NUMBERED = dict(enumerate(PUZZLES.values(), 1))
SOLVE_ONE, SOLVE_EACH = "jit.builtins:solve_one", "jit.builtins:solve_each"
READ_EACH, CALL_EACH = "jit.native_loops:read_each", "jit.native_loops:call_each"
# All that the library holds, the slowest to compile first.
EXPORTS = (*(each.export for each in reversed(PUZZLES.values())), SOLVE_ONE, SOLVE_EACH)
EXPORTS += (LAY_ROUTE, DRAW_MAP, READ_EACH, CALL_EACH)

# Below this many bytes, threads save less than importing Numba costs, so the caller has to ask.
LEAST_FOR_THREADS_UNASKED = 1 << 26
# From this many bytes up, even a kernel's linear work may keep Ctrl-C waiting.
LEAST_FOR_PATIENCE, ENDLESS_PATIENCE = 1 << 22, 1 << 62

DISPATCH_TABLE = DispatchTable(len(NUMBERED))
# The built-in function of that name, once a solver is loaded. Until then, it gives no answer.
solve_one: Callable[..., Answer | None] = lambda *_: None  # noqa: E731


@cache
def _builtin(export: str) -> Callable[..., Any]:
    return DISPATCH_TABLE.builtin(address_of(export))


@cache
def _load_solver(puzzle: Puzzle) -> None:
    global solve_one
    solve_one = _builtin(SOLVE_ONE)
    number = next(number for number, each in NUMBERED.items() if each is puzzle)
    names = [puzzle.name, *(name for name, each in BY_SPELLING.items() if each is puzzle)]
    solver = address_of(puzzle.export)
    DISPATCH_TABLE.register(number, names, puzzle.syntax.unique_tiles, puzzle.brief, solver)


def _has_solver(puzzle: Puzzle | None) -> bool:
    """Return whether a solver is loaded, after loading the library's if there is a library.

    The JIT's solvers are loaded only for a validated input, so that a bad one starts no compiler.
    """
    if not _is_loaded(puzzle) and isinstance(find_library(), Library):
        for each in PUZZLES.values():
            _load_solver(each)
    return _is_loaded(puzzle)


def _is_loaded(puzzle: Puzzle | None) -> bool:
    return puzzle.name in DISPATCH_TABLE.numbers if puzzle else bool(DISPATCH_TABLE.numbers)


def threads_for(size: int, threads: int | None) -> int:
    """Return how many threads one input's kernel is offered."""
    if size < (LEAST_FOR_THREADS if threads else LEAST_FOR_THREADS_UNASKED):
        return 1
    return forks.usable_threads(threads)


def try_solving(
    saved: bytes, puzzle: Puzzle | None, part: int | None, threads: int | None
) -> Answer | None:
    """Solve the bytes as saved. Returns None if no solver is loaded, or the text is not clean."""
    if not _has_solver(puzzle):
        return None
    with Scratch() as scratch:
        settings = {protocol.THREADS: threads_for(len(saved), threads)}
        return Call(saved, puzzle, part, scratch).run(settings)


def solve_clean(text: bytes, puzzle: Puzzle, part: int | None, threads: int | None) -> Parts:
    _load_solver(puzzle)
    return _parts_of(try_solving(text, puzzle, part, threads))


def gather_evidence(puzzle: Puzzle, text: bytes, query: int = 0) -> tuple[Parts, list[bytes]]:
    """Run the kernel on clean text. Returns the answers, and the tables of its evidence."""
    _load_solver(puzzle)
    with Scratch() as scratch:
        settings = {protocol.THREADS: 1, protocol.WANTS_EVIDENCE: 1, protocol.QUERY: query}
        return _parts_of(Call(text, puzzle, None, scratch).run(settings)), scratch.evidence()


def solve_each(
    cells: bytearray,
    texts: list[Any] | None,
    puzzle: Puzzle | None,
    part: int | None,
    lists: Sequence[list[Any]],
) -> Sequence[int]:
    """Solve a batch's table in one call of `jit.builtins`. Returns the rows that it left."""
    if not _has_solver(puzzle):
        return range(len(cells) // protocol.ROW_BYTES)
    with Scratch() as scratch:
        name = puzzle and puzzle.name
        if not _builtin(SOLVE_EACH)(scratch.address, name, part, texts, cells, *lists):
            return ()
    parts1 = memoryview(cells).cast("q")[1 :: protocol.ROW]
    return [row for row, part1 in enumerate(parts1) if part1 == protocol.UNANSWERED]


class OutOfPatience(Exception):
    """The kernel has met more work than Ctrl-C should have to wait for."""


class Call:
    """Calls a kernel, and again whenever it asks for memory, the prange loop or patience."""

    def __init__(
        self, text: bytes, puzzle: Puzzle | None, part: int | None, scratch: Scratch
    ) -> None:
        self.text, self.part, self.scratch = text, part, scratch
        self.name, self.is_cancelled = puzzle and puzzle.name, False

    def run(self, settings: dict[int, int]) -> Answer | None:
        """Call the kernel with the settings, which are by slot.

        Long work goes to another thread, so that Ctrl-C is seen.
        """
        try:
            if len(self.text) < LEAST_FOR_PATIENCE:
                return self._run(settings)
        except OutOfPatience:
            pass
        from fastaoc.runtime.interrupts import in_background

        settings |= {protocol.PATIENCE: ENDLESS_PATIENCE, protocol.PRANGE_LOOP: 0}
        return in_background(partial(self._run, settings), self._cancel)

    def _run(self, settings: dict[int, int]) -> Answer | None:
        slots = self.scratch.slots
        for slot, setting in settings.items():
            slots[slot] = setting
        if self.is_cancelled:
            return None
        if answer := solve_one(self.scratch, self.name, self.part, self.text):
            return answer
        return None if self.is_cancelled else self._follow_up(slots[protocol.STATUS], settings)

    def _follow_up(self, status: int, settings: dict[int, int]) -> Answer | None:
        match status:
            case protocol.NOT_CLEAN:
                return None
            case protocol.SOLVED:
                puzzle = NUMBERED[self.scratch.slots[protocol.PUZZLE]]
                notes = puzzle.shared.why_no_part2(self.scratch.evidence)
                return Answer(puzzle.name, self.scratch.slots[protocol.PART1], None, notes)
            case protocol.NEEDS_SCRATCH:
                self.scratch.grow(len(self.text))
                return self._run(settings)
            case protocol.NEEDS_PRANGE_LOOP:
                parallel = forks.import_submodule("jit.parallel")
                with parallel.reserve_threads(settings[protocol.THREADS]) as granted:
                    loop = parallel.address_of_loop() if granted > 1 else 0
                    return self._run(
                        settings | {protocol.THREADS: granted, protocol.PRANGE_LOOP: loop}
                    )
            case protocol.NEEDS_PATIENCE:
                raise OutOfPatience
        raise RuntimeError("a kernel failed, which is a bug; a bounds check reports on stdout")

    def _cancel(self) -> None:
        """Make the kernel stop when it next takes a table or starts on a batch."""
        self.is_cancelled = True
        self.scratch.slots[protocol.CAPACITY] = 0
        self.scratch.slots[protocol.PATIENCE] = -ENDLESS_PATIENCE


def _parts_of(answer: Answer | None) -> Parts:
    if not answer:
        raise RuntimeError("a kernel refused a clean input, which is a bug in fastaoc")
    return answer[1:]
