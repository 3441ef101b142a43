"""Spans: the tables that a tuned kernel takes from its scratch buffer.

A span is an address and a length. Unlike a NumPy array it has no negative indices, which cost a
test on every access, and every item is read as an int64. NUMBA_BOUNDSCHECK=1 checks it like any
array.
"""

# mypy: warn-return-any=False

import operator
from typing import Any, Protocol, TypeAlias

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.types import int64, none
from numba.extending import models, register_model
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from fastaoc.jit.decorators import bulk_kernel
from fastaoc.jit.primitives import I64, Code, Value, operator_of, primitive

Text: TypeAlias = NDArray[np.uint8]

TEXT = types.Array(types.uint8, 1, "C", readonly=True)
OUT_OF_BOUNDS = "fastaoc: index %lld is outside a table of %lld items, in {}\n"


class Span(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, index: int) -> int: ...
    def __setitem__(self, index: int, value: int) -> None: ...


class SpanType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Span({dtype})")


@register_model(SpanType)
class SpanModel(models.StructModel):
    def __init__(self, manager: Any, kind: SpanType) -> None:
        fields = [("data", types.CPointer(kind.dtype)), ("nitems", int64)]
        super().__init__(manager, kind, fields)  # type: ignore[no-untyped-call]


def _check_bounds(code: Code, index: Value, length: Value) -> None:
    """Print the index and the kernel's name, since the caller gets only a status, not the error."""
    context, builder, _ = code
    if context.enable_boundscheck:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            name = builder.module.name.partition("$")[0]
            cgutils.printf(builder, OUT_OF_BOUNDS.format(name), index, length)
            context.call_conv.return_user_exc(builder, IndexError, (f"out of bounds in {name}",))


def item_pointer(code: Code, items: Value, index: Value, count: int = 1) -> Value:
    """Return the address of `count` items of a span or a 1-D array, after any bounds check."""
    fields = code.fields(items)
    _check_bounds(code, index, fields.nitems)
    if count > 1:
        _check_bounds(code, code.builder.add(index, I64(count - 1)), fields.nitems)
    return code.builder.gep(fields.data, [index], inbounds=True)


@operator_of(SpanType, len, lambda span: int64(span))
def _length(code: Code, span: Value) -> Value:
    return code.fields(span).nitems


@operator_of(SpanType, operator.getitem, lambda span, index: int64(span, int64))
def _read(code: Code, span: Value, index: Value) -> Value:
    item = code.builder.load(item_pointer(code, span, index))
    return code.context.cast(code.builder, item, code.signature.args[0].dtype, int64)


@operator_of(SpanType, operator.setitem, lambda span, index, value: none(span, int64, span.dtype))
def _write(code: Code, span: Value, index: Value, value: Value) -> None:
    code.builder.store(value, item_pointer(code, span, index))


@primitive(lambda address, dtype, length: SpanType(dtype.instance_type)(int64, dtype, int64))
def span_at(code: Code, address: Value, dtype: Value, length: Value) -> Span:
    span = code.context.make_helper(code.builder, code.signature.return_type)
    span.data, span.nitems = code.builder.inttoptr(address, span.data.type), length
    return span._getvalue()


@primitive(TEXT(int64, int64))
def text_at(code: Code, address: Value, size: Value) -> Text:
    """View the caller's bytes as a read-only uint8 array, without copying them."""
    array = code.context.make_array(TEXT)(code.context, code.builder)
    data = code.builder.inttoptr(address, array.data.type)
    populate_array(array, data, [size], [I64(1)], I64(1), meminfo=None)
    return array._getvalue()


@primitive(lambda span, start, length: span(span, int64, int64))
def subspan(code: Code, span: Value, start: Value, length: Value) -> Span:
    part, builder = code.fields(span), code.builder
    _check_bounds(code, builder.add(start, length), builder.add(part.nitems, I64(1)))
    part.data, part.nitems = builder.gep(part.data, [start]), length
    return part._getvalue()


@primitive(lambda span, index: int64(span, int64))
def address_of(code: Code, span: Value, index: Value) -> int:
    return code.builder.ptrtoint(code.builder.gep(code.fields(span).data, [index]), I64)


@primitive(lambda items, index, amount: int64(items, int64, int64))
def atomic_add(code: Code, items: Value, index: Value, amount: Value) -> int:
    """Add to an int64 of a span or an array that threads share. Returns what it was before."""
    return code.builder.atomic_rmw("add", item_pointer(code, items, index), amount, "monotonic")


@bulk_kernel
def fill(span: Span, value: int) -> None:
    for index in range(len(span)):
        span[index] = value
