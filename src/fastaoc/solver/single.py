"""Solve one input, in whichever form the user passes it."""

from fastaoc.model import ENGINES, Answer, Data, InputError, whole_number
from fastaoc.puzzles.catalogue import Puzzle, named
from fastaoc.runtime.scratch import SCRATCH_POOL
from fastaoc.solver import kernels
from fastaoc.solver.data import as_input_error, is_tile_array, load
from fastaoc.solver.kernels import LEAST_FOR_THREADS, LOADED_SOLVERS

new_answer = tuple.__new__  # a third of the time of Answer(...)


def solve(
    data: Data, puzzle: str | None = None, *, engine: str = "tuned", threads: int | None = None
) -> Answer:
    """Both answers to one input.

    `data` is bytes-like, a str of content, a Path, or a 2-D uint8 array of tiles. `puzzle` is
    "2020/5", "2023/16" or "2024/6", and is recognised from the content if left out. `engine` is
    "tuned", "direct" or "python". `threads` is the most that may be used.

    Raises InputError for a bad input.
    """
    # A shortcut for the usual call, since the boarding kernel takes less time than the checks
    # below. If it gives no answer, the general path below starts from the beginning.
    if (
        type(data) is bytes
        and engine == "tuned"
        and (threads is None or (type(threads) is int and threads > 0))
        and len(data) < LEAST_FOR_THREADS
        and (puzzle is None or type(puzzle) is str)
        and (shortcut := LOADED_SOLVERS.get(puzzle))
        and (fields := shortcut(data, SCRATCH_POOL.address))
    ):
        return new_answer(Answer, fields)
    chosen, threads = check_options(puzzle, engine, threads)
    try:
        return solve_saved(load(data), chosen, engine, threads, bare=is_tile_array(data))
    except (InputError, MemoryError) as error:
        raise as_input_error(error, data) from None


def check_options(
    puzzle: str | None, engine: str, threads: int | None
) -> tuple[Puzzle | None, int | None]:
    """Raises ValueError or TypeError for a wrong one. Returns `threads` as a plain int."""
    chosen = None if puzzle is None else named(puzzle)
    if engine not in ENGINES:
        raise ValueError(f"unknown engine {engine!r}; choose from {', '.join(ENGINES)}")
    return chosen, None if threads is None else whole_number("threads", threads, least=1)


def solve_saved(
    saved: bytes, puzzle: Puzzle | None, engine: str, threads: int | None, *, bare: bool
) -> Answer:
    """Try the tuned kernel first. A text that it accepts needs no identifying or tidying."""
    if engine == "tuned" and (answer := kernels.try_solving(saved, puzzle, threads)):
        return answer
    from fastaoc.solver.identification import identify

    puzzle, text, notes = identify(saved, puzzle, bare=bare)
    if engine == "tuned":
        part1, part2, more_notes = kernels.solve_clean(text, puzzle, threads)
    elif engine == "direct":
        part1, part2, more_notes = puzzle.module("direct").solve(text, threads)
    else:
        part1, part2, more_notes = puzzle.module("baseline").solve(text)
    return Answer(puzzle.name, part1, part2, notes + more_notes)
