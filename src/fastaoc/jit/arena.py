"""The kernel's side of `protocol`."""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import unpack_tuple
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from fastaoc.jit.decorators import kernel, primitive
from fastaoc.jit.spans import Span, address_of, span_at
from fastaoc.runtime import protocol

Text: TypeAlias = NDArray[np.uint8]

# The arguments of every tuned solver. ctypes is quickest when it passes an int as a C int.
SOLVER_ARGUMENTS = (types.int64, types.int32, types.int64)


@primitive
def text_at(_: Any, address: Any, size: Any) -> Any:
    """The caller's bytes as a read-only uint8 array, uncopied."""
    kind = types.Array(types.uint8, 1, "C", readonly=True)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, one = context.make_array(kind)(context, builder), ir.IntType(64)(1)
        data = builder.inttoptr(arguments[0], array.data.type)
        populate_array(array, data, [arguments[1]], [one], one, meminfo=None)
        return array._getvalue()

    return kind(types.int64, types.int64), build


@primitive
def array_at(_: Any, address: Any, dtype: Any, shape: Any) -> Any:
    """Lent memory as a NumPy array, for kernels that the direct engine uses too."""
    kind = types.Array(dtype.instance_type, len(shape), "C")

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, lengths = (
            context.make_array(kind)(context, builder),
            unpack_tuple(builder, arguments[2]),
        )
        strides = [ir.IntType(64)(kind.dtype.bitwidth // 8)]
        for length in lengths[:0:-1]:
            strides.insert(0, builder.mul(strides[0], length))
        data = builder.inttoptr(arguments[0], array.data.type)
        populate_array(array, data, lengths, strides, strides[-1], meminfo=None)
        return array._getvalue()

    return kind(types.int64, dtype, shape), build


@kernel
def slots_at(scratch: int) -> Span:
    """The head of the scratch memory. A kernel lays its own spans out behind it."""
    slots: Span = span_at(scratch, np.int64, protocol.SLOTS)
    return slots


@kernel
def fits(slots: Span, last: Span) -> bool:
    """Whether the scratch memory reaches to the end of `last`. The caller learns what would."""
    slots[protocol.NEEDED] = address_of(last, len(last)) - address_of(slots, 0)
    return slots[protocol.NEEDED] <= slots[protocol.CAPACITY]


@kernel
def leave_evidence(slots: Span, evidence: Span) -> None:
    slots[protocol.EVIDENCE_START] = address_of(evidence, 0) - address_of(slots, 0)
    slots[protocol.EVIDENCE_END] = address_of(evidence, len(evidence)) - address_of(slots, 0)


@kernel
def threads_offered(slots: Span) -> int:
    return max(1, slots[protocol.THREADS])


@kernel
def pack(part1: int, part2: int) -> int:
    return part1 | (part2 + protocol.PART2_BIAS) << protocol.HALF
