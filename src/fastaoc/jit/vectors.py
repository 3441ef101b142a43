"""Vectors: several unsigned items of a table at once, in *lanes*, with the usual operators.

They become generic LLVM vectors, so one source serves AVX-512, AVX2, NEON and processors with no
SIMD at all. An integer on the right of an operator stands for that value in every lane. A
comparison gives a vector of one-bit lanes, which `where` and `as_bits` take.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model, type_callable

from fastaoc.jit.decorators import lowering, primitive
from fastaoc.jit.spans import item_pointer

Vector: TypeAlias = Any  # exists only inside kernels, where Numba checks its use

VECTOR_BYTES = 64
LANES_BY_BITS = {8: VECTOR_BYTES, 16: 16, 32: 16, 64: 8}

ARITHMETIC = {
    operator.add: "add",
    operator.sub: "sub",
    operator.and_: "and_",
    operator.or_: "or_",
    operator.xor: "xor",
    operator.lshift: "shl",
    operator.rshift: "lshr",
}
COMPARISONS = {
    operator.eq: "==",
    operator.ne: "!=",
    operator.lt: "<",
    operator.gt: ">",
    operator.ge: ">=",
}


class VectorType(types.Type):
    def __init__(self, lane_bits: int, lanes: int) -> None:
        self.lane_bits = lane_bits
        self.lanes = lanes
        super().__init__(f"Vector({lanes} x {lane_bits} bits)")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.lane_bits), self.lanes)


@register_model(VectorType)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, kind.llvm)  # type: ignore[no-untyped-call]


def _vector_of(dtype: Any) -> VectorType:
    return VectorType(dtype.bitwidth, LANES_BY_BITS[dtype.bitwidth])


def _shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), len(lanes))(lanes))


def _spread(builder: Any, kind: VectorType, value: Any) -> Any:
    """A vector as it is, or an int64 in every lane."""
    if isinstance(value.type, ir.VectorType):
        return value
    lane = builder.trunc(value, kind.llvm.element)
    single = builder.insert_element(kind.llvm(None), lane, ir.IntType(32)(0))
    return _shuffle(builder, single, single, [0] * kind.lanes)


def _operand(kind: Any) -> Any:
    return kind if isinstance(kind, VectorType) else types.int64


def _define(operation: Any, emit: Callable[[Any, Any, Any], Any], *, compares: bool) -> None:
    def typer(left: Any, right: Any) -> Any:
        if not isinstance(left, VectorType):
            return None
        return (VectorType(1, left.lanes) if compares else left)(left, _operand(right))

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit(builder, arguments[0], _spread(builder, signature.args[0], arguments[1]))

    type_callable(operation)(lambda _: typer)
    lowering(operation, VectorType, types.Any)(build)


def _define_arithmetic(operation: Any, name: str) -> None:
    _define(operation, lambda builder, a, b: getattr(builder, name)(a, b), compares=False)


def _define_comparison(operation: Any, sign: str) -> None:
    _define(operation, lambda builder, a, b: builder.icmp_unsigned(sign, a, b), compares=True)


for _operation, _name in ARITHMETIC.items():
    _define_arithmetic(_operation, _name)
for _operation, _sign in COMPARISONS.items():
    _define_comparison(_operation, _sign)


def _vector_pointer(context: Any, builder: Any, items: Any, kind: VectorType, values: Any) -> Any:
    first = item_pointer(context, builder, items, values[0], values[1], kind.lanes)
    return builder.bitcast(first, kind.llvm.as_pointer())


@primitive
def load(_: Any, items: Any, index: Any) -> Any:
    """The items of a span or an array from `index` on."""
    kind = _vector_of(items.dtype)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_vector_pointer(context, builder, items, kind, arguments), align=1)

    return kind(items, types.int64), build


@primitive
def load_rest(_: Any, items: Any, index: Any) -> Any:
    """Like `load` on bytes, but safe near the end: lanes beyond it are zero."""
    kind = _vector_of(types.uint8)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, start = context.make_helper(builder, items, arguments[0]), arguments[1]
        rest, whole = builder.sub(array.nitems, start), start.type(VECTOR_BYTES)
        count = builder.select(builder.icmp_signed("<", rest, whole), rest, whole)
        padded = cgutils.alloca_once_value(builder, kind.llvm(None))
        source = item_pointer(context, builder, items, arguments[0], start, 1)
        cgutils.raw_memcpy(builder, padded, source, count, 1)
        return builder.load(padded)

    return kind(items, types.int64), build


@primitive
def store(_: Any, items: Any, index: Any, vector: Any) -> Any:
    kind = _vector_of(items.dtype)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target = _vector_pointer(context, builder, items, kind, arguments)
        builder.store(_spread(builder, kind, arguments[2]), target, align=1)

    return types.none(items, types.int64, _operand(vector)), build


@primitive
def load_widened(_: Any, items: Any, index: Any, like: Any) -> Any:
    """Narrow items, as a vector of the table `like`."""
    kind = _vector_of(like.dtype)
    narrow = VectorType(items.dtype.bitwidth, kind.lanes)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source = _vector_pointer(context, builder, items, narrow, arguments)
        return builder.zext(builder.load(source, align=1), kind.llvm)

    return kind(items, types.int64, like), build


@primitive
def repeated(_: Any, value: Any, like: Any) -> Any:
    """The value in every lane of a vector of the table `like`."""
    kind = _vector_of(like.dtype)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _spread(builder, kind, arguments[0])

    return kind(types.int64, like), build


@primitive
def gather(_: Any, items: Any, indices: Any, chosen: Any) -> Any:
    """`items[index]` in each lane whose bit is set in `chosen`, and else zero. It is slow."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = cgutils.alloca_once_value(builder, indices.llvm(None))
        lanes, word = builder.bitcast(result, indices.llvm.element.as_pointer()), ir.IntType(64)
        left = cgutils.alloca_once_value(builder, arguments[2])
        with cgutils.for_range(builder, builder.ctpop(arguments[2])):
            bits = builder.load(left)
            lane = builder.cttz(bits, cgutils.true_bit)
            builder.store(builder.and_(bits, builder.sub(bits, word(1))), left)
            index = builder.zext(builder.extract_element(arguments[1], lane), word)
            item = builder.load(item_pointer(context, builder, items, arguments[0], index, 1))
            builder.store(builder.trunc(item, indices.llvm.element), builder.gep(lanes, [lane]))
        return builder.load(result)

    return indices(items, indices, types.int64), build


@primitive
def where(_: Any, mask: Any, if_set: Any, if_clear: Any) -> Any:
    """One of the two choices may be an integer."""
    kind = if_set if isinstance(if_set, VectorType) else if_clear

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choices = [_spread(builder, kind, choice) for choice in arguments[1:]]
        return builder.select(arguments[0], *choices)

    return kind(mask, _operand(if_set), _operand(if_clear)), build


@primitive
def maximum(_: Any, left: Any, right: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.icmp_unsigned(">", *arguments), *arguments)

    return left(left, right), build


@primitive
def as_bits(_: Any, mask: Any) -> Any:
    """A comparison's result as a word, with lane 0 in the lowest bit."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.zext(builder.bitcast(arguments[0], ir.IntType(mask.lanes)), ir.IntType(64))

    return types.int64(mask), build


@primitive
def reverse(_: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _shuffle(builder, arguments[0], arguments[0], list(range(vector.lanes))[::-1])

    return vector(vector), build


@primitive
def last_lane(_: Any, vector: Any) -> Any:
    """The last lane's value in every lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _shuffle(builder, arguments[0], arguments[0], [vector.lanes - 1] * vector.lanes)

    return vector(vector), build


def _running(operation: str) -> Any:
    """In blocks of 2, 4, 8, ... lanes, the upper half takes in the last lane of the lower."""

    def definition(_: Any, vector: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            total, lanes, combine = arguments[0], vector.lanes, getattr(builder, operation)
            for half in (2**power for power in range(lanes.bit_length() - 1)):
                picks = [n - n % half - 1 if n & half else lanes + n for n in range(lanes)]
                total = combine(total, _shuffle(builder, total, vector.llvm(None), picks))
            return total

        return vector(vector), build

    return primitive(definition)


# Each lane together with all before it.
running_total, running_xor = _running("add"), _running("xor")


@primitive
def sum_of_lanes(_: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.vector.reduce.add.v{vector.lanes}i{vector.lane_bits}"
        shape = ir.FunctionType(vector.llvm.element, [vector.llvm])
        reduce = cgutils.get_or_insert_function(builder.module, shape, name)
        return builder.zext(builder.call(reduce, arguments), ir.IntType(64))

    return types.int64(vector), build
