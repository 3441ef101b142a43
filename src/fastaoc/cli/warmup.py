"""`fastaoc warmup`."""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from functools import partial

from fastaoc.api import explain
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import say
from fastaoc.engine.batches import solve_many
from fastaoc.engine.generation import generate
from fastaoc.engine.single import solve
from fastaoc.model import Any, CommandError, printable
from fastaoc.puzzles.catalogue import PUZZLES, Puzzle
from fastaoc.runtime import forks

LARGE_SIDE = 512  # enough for threads
EXAMPLES = """\
This compiles what the shipped library lacks: the direct engine and the prange loop, and the tuned
kernels too where the JIT serves them. It prints the cache's folder, which FASTAOC_CACHE_DIR
overrides. The code is for this processor, so warm up on the kind of machine that will run it.

examples:
  fastaoc warmup
  FASTAOC_CACHE_DIR=/opt/fastaoc-cache fastaoc warmup --tuned-only
"""


def configure(parser: ArgumentParser) -> None:
    summary = "only what `solve` and `check` need by default"
    parser.add_argument("--tuned-only", action="store_true", help=summary)


def execute(arguments: Namespace) -> int:
    cache: Any = forks.import_submodule("jit.cache")
    try:
        cache.prepare_folder()
    except OSError as error:
        reason = error.strerror or str(error)
        raise CommandError(f"cannot keep compiled code in {cache.folder()}: {reason}") from None
    cache.may_announce = False  # the progress bar already says that kernels are compiling
    steps = [step for puzzle in PUZZLES.values() for step in steps_of(puzzle, arguments.tuned_only)]
    with Bar(len(steps), "compiling", at_once=True) as bar:
        for label, step in steps:
            bar.advance(0, f"compiling {label}")
            began = time.perf_counter()
            step()
            say(f"{label}: ready in {time.perf_counter() - began:.1f} s")
            bar.done += 1
    print(printable(f"compiled code is cached in {cache.folder()}"))
    return 0


def steps_of(puzzle: Puzzle, tuned_only: bool) -> Iterator[tuple[str, Callable[[], object]]]:
    text = generate(puzzle.name)
    yield f"{puzzle.name} tuned", lambda: list(solve_many([text] * 3))
    if tuned_only:
        return
    yield f"{puzzle.name} direct", partial(solve, text, engine="direct", threads=1)
    yield f"{puzzle.name} evidence", partial(explain, text)
    if not puzzle.brief:
        large = generate(puzzle.name, size=LARGE_SIDE)
        yield f"{puzzle.name} tuned, on threads", partial(solve, large, threads=2)
        yield f"{puzzle.name} direct, on threads", partial(solve, text, engine="direct")
