"""The one route into a tuned kernel: find its code, lend it memory, and offer it threads."""

from __future__ import annotations

import ctypes
from functools import cache, partial

from fastaoc.model import TYPE_CHECKING, Answer
from fastaoc.puzzles.catalogue import BEAMS, BY_SPELLING, PUZZLES, Puzzle
from fastaoc.runtime import forks, protocol
from fastaoc.runtime.callables import as_builtin
from fastaoc.runtime.library import Library
from fastaoc.runtime.scratch import LENDER, Scratch

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from fastaoc.model import Parts

    Call = Callable[..., int]

SOLVE_ONE, SOLVE_EACH = "jit.builtins:solve_one", "jit.builtins:solve_each"
SOLVE_ANY = "jit.dispatch:solve_any"
# All that the library holds, the slowest to compile first.
EXPORTS = (
    *(puzzle.export("solve") for puzzle in reversed(PUZZLES.values())),
    *(BEAMS.export("trace"), SOLVE_ONE, SOLVE_ANY, SOLVE_EACH),
)

# The rule for prange, in bytes of text. Below the first, threads cost what they save. Below the
# second, they do not repay importing Numba, so they wait for a caller to ask.
LEAST_FOR_THREADS, LEAST_FOR_THREADS_UNASKED = 1 << 18, 1 << 26

REFUSED = "a kernel refused a clean input, which is a bug in fastaoc"

NUMBERED = list(PUZZLES.values())
# For the solvers at hand, by each spelling of a puzzle's name, and under None for any puzzle.
SHORTCUTS: dict[str | None, Callable[[bytes, int], tuple[object, ...] | None]] = {}
# What `jit.dispatch` goes by: for any puzzle under None, and for each one alone under its name.
TABLES = {name: (ctypes.c_int64 * protocol.TABLE_LENGTH)() for name in (None, *PUZZLES)}


@cache
def library() -> Library | OSError:
    """The shipped library, or why the JIT has to serve."""
    try:
        return Library()
    except OSError as reason:
        return reason.with_traceback(None)


def code_in_use() -> str:
    found = library()
    return f"library, {found.level}" if isinstance(found, Library) else f"JIT ({found})"


@cache
def address_of(export: str) -> int:
    if isinstance(found := library(), Library):
        return found.address_of(export)
    module, _, function = export.partition(":")
    definition = getattr(forks.import_part(module), function)
    with forks.LOADING:
        return int(forks.import_part("jit.machine_code").load(definition))


@cache
def _native(export: str) -> Call:
    """Without declared argument types, one prototype serves all exports. It releases the GIL."""
    return ctypes.CFUNCTYPE(ctypes.c_int64)(address_of(export))


@cache
def _builtin(export: str, puzzle: str | None) -> Callable[..., Any]:
    return as_builtin(address_of(export), TABLES[puzzle])


@cache
def load_solver(puzzle: Puzzle) -> None:
    address, number = address_of(puzzle.export("solve")), puzzle.number
    TABLES[puzzle.name][: protocol.FIRST_SOLVER] = [number] * protocol.FIRST_SOLVER
    for table in (TABLES[None], TABLES[puzzle.name]):
        table[protocol.FIRST_NAME + number] = id(puzzle.name)
        table[protocol.FIRST_BRIEF + number] = puzzle.brief
        table[protocol.FIRST_SOLVER + number] = address
    own = _builtin(SOLVE_ONE, puzzle.name)
    SHORTCUTS.update({name: own for name, spelled in BY_SPELLING.items() if spelled is puzzle})
    SHORTCUTS[None] = _builtin(SOLVE_ONE, None)


@cache
def prepare() -> None:
    """The JIT's solvers wait for an input that is known to be good, so junk starts no compiler."""
    nobody = protocol.PUZZLE_MASK
    TABLES[None][: protocol.FIRST_SOLVER] = [nobody] * protocol.FIRST_SOLVER
    for number, puzzle in enumerate(NUMBERED):
        for tile in puzzle.rules.telltales:
            TABLES[None][tile] = number
        if isinstance(library(), Library):
            load_solver(puzzle)


def threads_for(size: int, threads: int | None) -> int:
    """How many threads one input's kernel is offered."""
    if size < (LEAST_FOR_THREADS if threads else LEAST_FOR_THREADS_UNASKED):
        return 1
    return forks.usable_threads(threads)


def begins_as_brief(text: bytes) -> bool:
    """A hint for sharing out work, on which no answer depends."""
    return any(puzzle.brief and text[:1] in puzzle.rules.telltales for puzzle in NUMBERED)


def try_solving(saved: bytes, puzzle: Puzzle | None, threads: int | None) -> Answer | None:
    """A kernel checks its input itself. None means that no kernel at hand takes it as it is."""
    prepare()
    if (name := puzzle.name if puzzle else None) not in SHORTCUTS:
        return None
    call = partial(_native(SOLVE_ANY), TABLES[name])
    with LENDER as scratch:
        result = _run(call, saved, scratch, {protocol.THREADS: threads_for(len(saved), threads)})
        if result == protocol.NOT_CLEAN:
            return None
        puzzle = NUMBERED[result >> protocol.PUZZLE_SHIFT & protocol.PUZZLE_MASK]
        return Answer(puzzle.name, *_parts(puzzle, result, scratch))


def solve_clean(text: bytes, puzzle: Puzzle, threads: int | None) -> Parts:
    load_solver(puzzle)
    if not (answer := try_solving(text, puzzle, threads)):
        raise RuntimeError(REFUSED)
    return answer[1:]


def gather_evidence(
    puzzle: Puzzle, function: str, text: bytes, *arguments: int
) -> tuple[Parts, list[bytes]]:
    """Run one of the puzzle's exports on clean text, and keep the tables that it hands over."""
    export = _native(puzzle.export(function))
    with LENDER as scratch:
        settings = {protocol.WANTS_EVIDENCE: 1}
        result = _run(lambda *usual: export(*usual, *arguments), text, scratch, settings)
        if result == protocol.NOT_CLEAN:
            raise RuntimeError(REFUSED)
        return _parts(puzzle, result, scratch), scratch.evidence()


def solve_each(texts: list[bytes], puzzle: Puzzle | None, columns: Sequence[list[Any]]) -> int:
    """Fill in the puzzle and both parts for up to MOST_ROWS texts, in one native call.

    Returns how many rows are left as they were, for `try_solving` and what follows it.
    """
    prepare()
    if (name := puzzle.name if puzzle else None) not in SHORTCUTS:
        return len(texts)
    call = _builtin(SOLVE_EACH, name)
    with LENDER as scratch:
        return int(call(texts, scratch.address, scratch.room_for_rows, *columns))


def _run(call: Call, text: bytes, scratch: Scratch, settings: dict[int, int]) -> int:
    """Packed answers, or NOT_CLEAN. The kernel starts again until it has all that it asks for."""
    while True:
        for slot, setting in settings.items():
            scratch.slots[slot] = setting
        result = call(text, len(text), scratch.slots)
        if result == protocol.NEEDS_CREW:
            crew = forks.import_part("jit.crew")
            with crew.claim(settings[protocol.THREADS]) as granted:
                loop = crew.address_of_loop() if granted > 1 else 0
                return _run(call, text, scratch, {protocol.THREADS: granted, protocol.CREW: loop})
        if result == protocol.CRASHED:
            raise RuntimeError("a kernel failed, which is a bug; a bounds check reports on stdout")
        if result != protocol.NEEDS_SCRATCH:
            return result
        scratch.grow(len(text))


def _parts(puzzle: Puzzle, result: int, scratch: Scratch) -> Parts:
    part1, part2 = protocol.unpack(result)
    notes = puzzle.module("puzzle").why_no_part2(scratch.evidence) if part2 is None else ()
    return part1, part2, notes
