"""The calls of our engines that are timed.

They run in each engine's own process, whose memory is measured, so this imports little.
"""

from collections.abc import Callable, Iterable
from typing import Any

from fastaoc.engine.batches import solve_many
from fastaoc.engine.single import solve
from fastaoc.files.table import solve_table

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
