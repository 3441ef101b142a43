"""The calls that are timed in the process of an engine or of a shared library.

That process's memory is measured, so this module imports little.
"""

import ctypes
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from fastaoc.engine.batches import solve_many
from fastaoc.engine.kernels import CALL_EACH
from fastaoc.engine.single import solve
from fastaoc.files.table import solve_table
from fastaoc.puzzles.catalogue import address_of
from fastaoc.runtime.callables import address_in
from fastaoc.runtime.protocol import FOREIGN_ROW

Prepared = Callable[[], Iterable[Any]]  # is timed; what it returns is gone through afterwards


def prepare_loop(
    texts: list[bytes], puzzle: str, part: int | None, engine: str, threads: int
) -> Prepared:
    return lambda: [
        solve(each, puzzle, part=part, engine=engine, threads=threads) for each in texts
    ]


def prepare_many(texts: list[bytes], **options: Any) -> Prepared:
    return lambda: list(solve_many(texts, **options))


def prepare_table(texts: list[bytes], **options: Any) -> Prepared:
    def call() -> Iterable[Any]:
        columns = solve_table(texts, **options)
        return zip(columns["part1"], columns["part2"], strict=True)

    return call


def prepare_library(texts: list[bytes], path: str, name: str, unset: int) -> Prepared:
    """Prepare a compiled loop, since a call through ctypes outlasts the quickest solvers."""
    (loop, function), table = _load(path, name), (ctypes.c_int64 * (FOREIGN_ROW * len(texts)))()
    rows = {t: (address_in(ctypes.c_char_p(t)), len(t), unset, unset) for t in set(texts)}
    table[:] = [cell for text in texts for cell in rows[text]]

    def answers() -> Iterable[Any]:
        for parts in zip(table[2::FOREIGN_ROW], table[3::FOREIGN_ROW], strict=True):
            yield [None if answer == unset else answer for answer in parts]

    def call() -> Iterable[Any]:
        loop(function, ctypes.addressof(table), len(texts))
        return answers()

    return call


@cache
def _load(path: str, name: str) -> tuple[Callable[..., int], int]:
    """Return our loop, and the address of the library's function."""
    loop = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)(address_of(CALL_EACH))
    return loop, address_in(ctypes.CDLL(path)[name])
