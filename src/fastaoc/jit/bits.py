"""Bit counting on 64-bit words, as generic LLVM operations that compile for every processor.

Words are signed like every other integer in the kernels, because Numba turns mixed signs into
floats. So never shift a word right without masking the result.
"""

# mypy: warn-return-any=False

from llvmlite import ir
from numba.core.cgutils import false_bit
from numba.core.types import boolean, int64, uint32

from fastaoc.jit.decorators import kernel
from fastaoc.jit.primitives import I64, Code, Value, primitive
from fastaoc.jit.spans import item_pointer

WORD, WORD_SHIFT = 64, 6
NEAR = WORD - 8


@primitive(int64(int64))
def count_ones(code: Code, word: Value) -> int:
    return code.builder.ctpop(word)


@primitive(int64(int64))
def lowest_one(code: Code, word: Value) -> int:
    """Return the position of the lowest set bit, or 64 if there is none."""
    return code.builder.cttz(word, false_bit)


@primitive(int64(int64))
def highest_one(code: Code, word: Value) -> int:
    """Return the position of the highest set bit, or -1 if there is none."""
    return code.builder.sub(I64(WORD - 1), code.builder.ctlz(word, false_bit))


@primitive(int64(uint32, uint32))
def divide(code: Code, dividend: Value, divisor: Value) -> int:
    """Divide unsigned 32-bit numbers, which is much cheaper than Python's flooring `//`."""
    return code.builder.zext(code.builder.udiv(dividend, divisor), I64)


@primitive(int64(boolean, int64, int64))
def choose(code: Code, condition: Value, if_true: Value, if_false: Value) -> int:
    """Pick one of two values without a branch, for conditions that no predictor can guess."""
    choice = code.builder.select(condition, if_true, if_false)
    choice.set_metadata("unpredictable", code.builder.module.add_metadata([]))
    # LLVM loses that hint if it merges the choice with later arithmetic, which this prevents.
    return code.builder.asm(ir.FunctionType(I64, [I64]), "", "=r,0", [choice], side_effect=False)


@primitive(lambda bitmap, position: int64(bitmap, int64))
def bits_from(code: Code, bitmap: Value, position: Value) -> int:
    """Return at least NEAR bits of a bitmap from that position on. It needs a spare word."""
    builder = code.builder
    item_pointer(code, bitmap, builder.lshr(position, I64(WORD_SHIFT)), 2)  # the bounds check
    octets = builder.bitcast(code.fields(bitmap).data, ir.IntType(8).as_pointer())
    word = builder.bitcast(builder.gep(octets, [builder.lshr(position, I64(3))]), I64.as_pointer())
    return builder.lshr(builder.load(word, align=1), builder.and_(position, I64(7)))


@kernel
def ones_below(position: int) -> int:
    """Return a word with the bits below `position` set, for a position from 0 to 63."""
    return (1 << position) - 1
