"""Vectors: several unsigned items of a table at once, in *lanes*, with the usual operators.

They become generic LLVM vectors, so one source serves AVX-512, AVX2, NEON and processors with no
SIMD at all. An integer on the right of an operator stands for that value in every lane. A
comparison gives a vector of one-bit lanes, which `where` and `as_bits` take.
"""

# mypy: warn-return-any=False

import operator
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.types import UniTuple, int64, none
from numba.extending import models, register_model

from fastaoc.jit.primitives import I32, I64, Code, Value, operator_of, primitive
from fastaoc.jit.spans import item_pointer

Vector: TypeAlias = Any  # exists only inside kernels, where Numba checks its use

VECTOR_BYTES = 64

# LLVM's spelling of each operator, by its name in Python's `operator`.
ARITHMETIC = {name: name for name in ("add", "sub", "and_", "or_", "xor")}
ARITHMETIC |= {"lshift": "shl", "rshift": "lshr"}
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "gt": ">", "ge": ">="}


class VectorType(types.Type):
    def __init__(self, lane_bits: int, lanes: int) -> None:
        self.lane_bits, self.lanes = lane_bits, lanes
        super().__init__(f"Vector({lanes} x {lane_bits} bits)")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.lane_bits), self.lanes)


@register_model(VectorType)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, kind.llvm)  # type: ignore[no-untyped-call]


def _vector_of(items: Any) -> VectorType:
    bits = items.dtype.bitwidth
    return VectorType(bits, 8 * VECTOR_BYTES // bits)


def _operand(kind: Any) -> Any:
    return kind if isinstance(kind, VectorType) else int64


def _shuffle(code: Code, vector: Value, lanes: list[int]) -> Value:
    """Pick lanes by index. An index past the vector's end picks zero."""
    picks = ir.VectorType(I32, len(lanes))(lanes)
    return code.builder.shuffle_vector(vector, vector.type(None), picks)


def _spread(code: Code, shape: Any, value: Value) -> Value:
    """Return a vector as it is, or put an int64 in every lane."""
    if isinstance(value.type, ir.VectorType):
        return value
    lane = code.builder.trunc(value, shape.element)
    return _shuffle(code, code.builder.insert_element(shape(None), lane, I32(0)), [0] * shape.count)


def _define_operator(name: str) -> None:
    def typing(left: Any, right: Any) -> Any:
        return (VectorType(1, left.lanes) if name in COMPARISONS else left)(left, _operand(right))

    @operator_of(VectorType, getattr(operator, name), typing)
    def apply(code: Code, left: Value, right: Value) -> Value:
        right = _spread(code, left.type, right)
        if name in COMPARISONS:
            return code.builder.icmp_unsigned(COMPARISONS[name], left, right)
        return getattr(code.builder, ARITHMETIC[name])(left, right)


for _name in (*ARITHMETIC, *COMPARISONS):
    _define_operator(_name)


def _vector_pointer(code: Code, items: Value, index: Value, lanes: int) -> Value:
    lane = ir.IntType(code.signature.args[0].dtype.bitwidth)
    first = item_pointer(code, items, index, lanes)
    return code.builder.bitcast(first, ir.VectorType(lane, lanes).as_pointer())


@primitive(lambda items, index: _vector_of(items)(items, int64))
def load(code: Code, items: Value, index: Value) -> Vector:
    """Load the items of a span or an array from `index` on."""
    source = _vector_pointer(code, items, index, code.signature.return_type.lanes)
    return code.builder.load(source, align=1)


@primitive(lambda items, index: _vector_of(items)(items, int64))
def load_rest(code: Code, items: Value, index: Value) -> Vector:
    """Load bytes near the end of a table, safely: lanes beyond it are zero."""
    builder, whole = code.builder, I64(VECTOR_BYTES)
    rest = builder.sub(code.fields(items).nitems, index)
    count = builder.select(builder.icmp_signed("<", rest, whole), rest, whole)
    zeros = code.signature.return_type.llvm(None)
    with builder.goto_entry_block():  # Numba's `alloca_once` would also fill it there
        padded = builder.alloca(zeros.type)
    builder.store(zeros, padded)
    cgutils.raw_memcpy(builder, padded, builder.gep(code.fields(items).data, [index]), count, 1)
    return builder.load(padded)


@primitive(lambda items, index, like: _vector_of(like)(items, int64, like))
def load_widened(code: Code, items: Value, index: Value, like: Value) -> Vector:
    """Load items, and widen each to the size of the items of the table `like`."""
    kind = code.signature.return_type
    narrow = code.builder.load(_vector_pointer(code, items, index, kind.lanes), align=1)
    return code.builder.zext(narrow, kind.llvm)


@primitive(lambda items, index, vector: none(items, int64, _operand(vector)))
def store(code: Code, items: Value, index: Value, vector: Value) -> None:
    table, _, given = code.signature.args
    kind = given if isinstance(given, VectorType) else _vector_of(table)
    target = _vector_pointer(code, items, index, kind.lanes)
    code.builder.store(_spread(code, kind.llvm, vector), target, align=1)


@primitive(lambda value, like: _vector_of(like)(int64, like))
def repeated(code: Code, value: Value, like: Value) -> Vector:
    """Put the value in every lane of a vector of the table `like`."""
    return _spread(code, code.signature.return_type.llvm, value)


@primitive(lambda items: int64(items))
def lanes_of(code: Code, items: Value) -> int:
    """Return how many of the table's items a load takes."""
    return I64(_vector_of(code.signature.args[0]).lanes)


@primitive(lambda like: like(like))
def lane_numbers(code: Code, like: Value) -> Vector:
    """Return 0, 1, 2 and so on, in a vector of the same type as `like`."""
    return like.type(list(range(like.type.count)))


@primitive(lambda items, indices, chosen: indices(items, indices, int64))
def gather(code: Code, items: Value, indices: Value, chosen: Value) -> Vector:
    """Load `items[index]` in each lane whose bit is set in `chosen`, and else zero. It is slow."""
    builder, lane_type = code.builder, indices.type.element
    result = cgutils.alloca_once_value(builder, indices.type(None))
    lanes = builder.bitcast(result, lane_type.as_pointer())
    left = cgutils.alloca_once_value(builder, chosen)
    with cgutils.for_range(builder, builder.ctpop(chosen)):
        bits = builder.load(left)
        lane = builder.cttz(bits, cgutils.true_bit)
        builder.store(builder.and_(bits, builder.sub(bits, I64(1))), left)
        index = builder.zext(builder.extract_element(indices, lane), I64)
        item = builder.load(item_pointer(code, items, index))
        builder.store(builder.trunc(item, lane_type), builder.gep(lanes, [lane]))
    return builder.load(result)


def _type_where(mask: Any, if_set: Any, if_clear: Any) -> Any:
    kind = if_set if isinstance(if_set, VectorType) else if_clear
    return kind(mask, _operand(if_set), _operand(if_clear))


@primitive(_type_where)
def where(code: Code, mask: Value, if_set: Value, if_clear: Value) -> Vector:
    """Pick each lane from one of two choices, by the mask. One of them may be an integer."""
    shape = code.signature.return_type.llvm
    return code.builder.select(mask, _spread(code, shape, if_set), _spread(code, shape, if_clear))


@primitive(lambda left, right: left(left, _operand(right)))
def maximum(code: Code, left: Value, right: Value) -> Vector:
    right = _spread(code, left.type, right)
    return code.builder.select(code.builder.icmp_unsigned(">", left, right), left, right)


@primitive(lambda left, right: left(left, _operand(right)))
def minimum(code: Code, left: Value, right: Value) -> Vector:
    right = _spread(code, left.type, right)
    return code.builder.select(code.builder.icmp_unsigned("<", left, right), left, right)


@primitive(lambda mask: int64(mask))
def as_bits(code: Code, mask: Value) -> int:
    """Return a comparison's result as a word, with lane 0 in the lowest bit."""
    return code.builder.zext(code.builder.bitcast(mask, ir.IntType(mask.type.count)), I64)


@primitive(lambda vector: vector(vector))
def last_lane(code: Code, vector: Value) -> Vector:
    """Put the last lane's value in every lane."""
    return _shuffle(code, vector, [vector.type.count - 1] * vector.type.count)


@primitive(lambda vector: VectorType(vector.lane_bits, vector.lanes // 2)(vector))
def lower_half(code: Code, vector: Value) -> Vector:
    """Keep the first half of the lanes, which fill one register of AVX2."""
    return _shuffle(code, vector, list(range(vector.type.count // 2)))


@primitive(lambda vector: UniTuple(VectorType(vector.lane_bits, vector.lanes // 4), 4)(vector))
def quarters(code: Code, vector: Value) -> tuple[Vector, Vector, Vector, Vector]:
    """Split a vector into four.

    Processors move lanes within a quarter more cheaply than between quarters.
    """
    size = vector.type.count // 4
    parts = [_shuffle(code, vector, list(range(n * size, (n + 1) * size))) for n in range(4)]
    return cgutils.pack_array(code.builder, parts)


@primitive(lambda vector: vector(vector))
def last_in_quarters(code: Code, vector: Value) -> Vector:
    """Put the last lane of each quarter in all the lanes of that quarter."""
    lanes = vector.type.count
    return _shuffle(code, vector, [n | (lanes // 4 - 1) for n in range(lanes)])


def _running(code: Code, vector: Value, combine: Any, length: int) -> Vector:
    """Compute a prefix scan that starts afresh after every `length` lanes.

    In blocks of 2, 4, 8, ... lanes, each lane of a block's upper half is combined with the last
    lane of its lower half.
    """
    lanes = vector.type.count
    for half in (2**power for power in range(length.bit_length() - 1)):
        picks = [n - n % half - 1 if n & half else lanes + n for n in range(lanes)]
        vector = combine(vector, _shuffle(code, vector, picks))
    return vector


@primitive(lambda vector: vector(vector))
def running_total_in_quarters(code: Code, vector: Value) -> Vector:
    """Add to each lane all the lanes before it in its quarter."""
    return _running(code, vector, code.builder.add, vector.type.count // 4)


@primitive(lambda vector: vector(vector))
def running_xor(code: Code, vector: Value) -> Vector:
    return _running(code, vector, code.builder.xor, vector.type.count)
