"""Bit counting on 64-bit words, as generic LLVM operations that every processor can lower.

Words are signed like every other integer in the kernels, because Numba turns mixed signs into
floats. So never shift a word right without masking the result.
"""

from typing import Any

from llvmlite import ir
from numba import types

from fastaoc.jit.decorators import kernel, primitive

WORD, WORD_SHIFT = 64, 6


@primitive
def count_ones(_: Any, word: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), build


@primitive
def lowest_one(_: Any, word: Any) -> Any:
    """The position of the lowest set bit, or 64 if there is none."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), build


@primitive
def highest_one(_: Any, word: Any) -> Any:
    """The position of the highest set bit, or -1 if there is none."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(ir.IntType(WORD)(WORD - 1), builder.ctlz(arguments[0], ir.IntType(1)(0)))

    return types.int64(types.int64), build


@primitive
def divide(_: Any, dividend: Any, divisor: Any) -> Any:
    """Division of unsigned 32-bit numbers, which is much cheaper than Python's flooring `//`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.zext(builder.udiv(*arguments), ir.IntType(WORD))

    return types.int64(types.uint32, types.uint32), build


@primitive
def choose(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """A conditional expression without a branch, for conditions that no predictor can guess."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.int64(types.boolean, types.int64, types.int64), build


@primitive
def signed(_: Any, index: Any) -> Any:
    """A prange loop's index is unsigned, and would turn any sum with it into a float."""
    return types.int64(types.int64), lambda context, builder, signature, arguments: arguments[0]


@kernel
def ones_below(position: int) -> int:
    """A word with the bits below `position` set, for a position from 0 to 63."""
    return (1 << position) - 1
