"""Solve one input, in whichever form the user passes it."""

from functools import cache
from types import ModuleType

from fastaoc.engine import kernels
from fastaoc.engine.data import as_input_error, clean_input, is_tile_array, load
from fastaoc.model import ENGINES, TYPE_CHECKING, Answer, Data, InputError, whole_number
from fastaoc.puzzles.catalogue import PUZZLES, named
from fastaoc.runtime import forks
from fastaoc.runtime.scratch import FREE_BUFFER

if TYPE_CHECKING:
    from fastaoc.text.identification import CleanInput


def solve(
    data: Data,
    puzzle: str | None = None,
    *,
    part: int | None = None,
    engine: str = "tuned",
    threads: int | None = None,
) -> Answer:
    """Return both answers to one input.

    `data` is bytes-like, a str of content, a Path, or a 2-D uint8 array of tiles. `puzzle` is
    "2020/5", "2023/16" or "2024/6", and is recognised from the content if left out. `engine` is
    "tuned", "direct" or "python". `threads` is the most that may be used. With `part=1`, part 2
    is not worked out, and is None.

    Raises InputError for a bad input.
    """
    # The usual call is answered here, since the boarding kernel takes less time than the checks
    # below. Any other starts from the beginning there.
    if (
        engine == "tuned"
        and (threads is None or (type(threads) is int and threads > 0))
        and (answer := kernels.solve_one(FREE_BUFFER, puzzle, part, data))
    ):
        return answer
    options = Options(puzzle, part, engine, threads)
    try:
        return solve_saved(load(data), options, options.threads, bare=is_tile_array(data))
    except (InputError, MemoryError) as error:
        raise as_input_error(error, data) from None


class Options:
    """What a caller has asked for. Raises ValueError or TypeError for a wrong one."""

    def __init__(
        self, puzzle: str | None, part: int | None, engine: str, threads: int | None
    ) -> None:
        self.puzzle = None if puzzle is None else named(puzzle)
        if part is not None and whole_number("part", part) not in (1, 2):
            raise ValueError(f"part must be 1, 2 or None, not {part}")
        if engine not in ENGINES:
            raise ValueError(f"unknown engine {engine!r}; choose from {', '.join(ENGINES)}")
        self.part = 1 if part == 1 else None  # part 2 needs all of part 1's work
        self.engine = engine
        self.threads = None if threads is None else whole_number("threads", threads, least=1)


def solve_saved(saved: bytes, options: Options, threads: int | None, *, bare: bool) -> Answer:
    """Solve the bytes as they were saved.

    The tuned kernel is tried first, since a text that it accepts needs no identifying or tidying.
    """
    engine, part = options.engine, options.part
    if engine == "tuned" and (answer := kernels.try_solving(saved, options.puzzle, part, threads)):
        return answer
    return solve_identified(clean_input(saved, options.puzzle, bare=bare), options, threads)


def solve_identified(clean: "CleanInput", options: Options, threads: int | None) -> Answer:
    engine, part = options.engine, options.part
    puzzle, text, notes = PUZZLES[clean.puzzle], clean.text, clean.notes
    if engine == "tuned":
        part1, part2, more_notes = kernels.solve_clean(text, puzzle, part, threads)
    elif engine == "direct":
        part1, part2, more_notes = _direct_engine().solve(puzzle, text, part, threads)
    else:
        part1, part2, more_notes = puzzle.baseline.solve(text, part)
    return Answer(puzzle.name, part1, part2, notes + more_notes)


@cache
def _direct_engine() -> ModuleType:
    return forks.import_submodule("engine.direct_engine")
