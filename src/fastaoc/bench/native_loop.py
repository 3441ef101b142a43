"""Call a shared library on many texts from compiled code. This runs in the library's process.

A call through ctypes takes longer than the quickest solvers do.
"""

import ctypes
from collections.abc import Callable, Iterator
from functools import cache

from fastaoc.engine.kernels import CALL_EACH, address_of
from fastaoc.runtime.callables import address_in
from fastaoc.runtime.protocol import FOREIGN_ROW

Answers = Iterator[list[int | None]]


@cache
def _load(path: str, name: str) -> tuple[Callable[..., int], int]:
    """Our loop, and the address of the library's function."""
    loop = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)(address_of(CALL_EACH))
    return loop, address_in(ctypes.CDLL(path)[name])


def prepare_calls(texts: list[bytes], path: str, name: str, unset: int) -> Callable[[], Answers]:
    (loop, function), table = _load(path, name), (ctypes.c_int64 * (FOREIGN_ROW * len(texts)))()
    rows = {t: (address_in(ctypes.c_char_p(t)), len(t), unset, unset) for t in set(texts)}
    table[:] = [cell for text in texts for cell in rows[text]]

    def answers() -> Answers:
        for parts in zip(table[2::FOREIGN_ROW], table[3::FOREIGN_ROW], strict=True):
            yield [None if answer == unset else answer for answer in parts]

    def call() -> Answers:
        loop(function, ctypes.addressof(table), len(texts))
        return answers()

    return call
