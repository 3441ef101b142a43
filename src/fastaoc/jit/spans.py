"""Spans: the tables that a tuned kernel takes from the memory that it is lent.

A span is an address and a length. Unlike a NumPy array it has no negative indices, which cost a
test on every access, and every item is read as an int64. NUMBA_BOUNDSCHECK=1 checks it like any
array.
"""

import operator
from typing import Any, Protocol, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model, type_callable
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from fastaoc.jit.decorators import bulk_kernel, kernel, lowering, primitive

Text: TypeAlias = NDArray[np.uint8]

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
        fields = [("data", types.CPointer(kind.dtype)), ("nitems", types.int64)]
        super().__init__(manager, kind, fields)  # type: ignore[no-untyped-call]


def _check_bounds(context: Any, builder: Any, index: Any, length: Any) -> None:
    """Numba's IndexError names no place, and an export can pass on no more than a status."""
    if context.enable_boundscheck:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            name = builder.module.name.partition("$")[0]
            cgutils.printf(builder, OUT_OF_BOUNDS.format(name), index, length)
            context.call_conv.return_user_exc(builder, IndexError, (f"out of bounds in {name}",))


def item_pointer(context: Any, builder: Any, kind: Any, items: Any, index: Any, count: int) -> Any:
    """The address of `count` items of a span or a 1-D array, checked if bounds checks are on."""
    fields = context.make_helper(builder, kind, items)
    _check_bounds(context, builder, index, fields.nitems)
    if count > 1:
        _check_bounds(context, builder, builder.add(index, index.type(count - 1)), fields.nitems)
    return builder.gep(fields.data, [index], inbounds=True)


@type_callable(len)
def _type_length(_: Any) -> Any:
    return lambda span: types.int64 if isinstance(span, SpanType) else None


@lowering(len, SpanType)
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.make_helper(builder, signature.args[0], arguments[0]).nitems


@type_callable(operator.getitem)
def _type_read(_: Any) -> Any:
    return lambda span, index: (
        types.int64(span, types.int64) if isinstance(span, SpanType) else None
    )


@lowering(operator.getitem, SpanType, types.Integer)
def _read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, (span, index) = signature.args[0], arguments
    item = builder.load(item_pointer(context, builder, kind, span, index, 1))
    return context.cast(builder, item, kind.dtype, types.int64)


@type_callable(operator.setitem)
def _type_write(_: Any) -> Any:
    return lambda span, index, value: (
        types.none(span, types.int64, types.int64) if isinstance(span, SpanType) else None
    )


@lowering(operator.setitem, SpanType, types.Integer, types.Integer)
def _write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, (span, index, value) = signature.args[0], arguments
    item = context.cast(builder, value, types.int64, kind.dtype)
    builder.store(item, item_pointer(context, builder, kind, span, index, 1))
    return context.get_dummy_value()


@primitive
def span_at(_: Any, address: Any, dtype: Any, length: Any) -> Any:
    kind = SpanType(dtype.instance_type)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        span = context.make_helper(builder, kind)
        span.data, span.nitems = builder.inttoptr(arguments[0], span.data.type), arguments[2]
        return span._getvalue()

    return kind(types.int64, dtype, types.int64), build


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
def subspan(_: Any, span: Any, start: Any, length: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        part = context.make_helper(builder, span, arguments[0])
        stop = builder.add(arguments[1], arguments[2])
        _check_bounds(context, builder, stop, builder.add(part.nitems, stop.type(1)))
        part.data = builder.gep(part.data, [arguments[1]])
        part.nitems = arguments[2]
        return part._getvalue()

    return span(span, types.int64, types.int64), build


@primitive
def address_of(_: Any, span: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_helper(builder, span, arguments[0]).data
        return builder.ptrtoint(builder.gep(data, [arguments[1]]), ir.IntType(64))

    return types.int64(span, types.int64), build


@primitive
def atomic_add(_: Any, items: Any, index: Any, amount: Any) -> Any:
    """Add to an int64 of a span or an array that threads share. Returns what it was before."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        item = item_pointer(context, builder, items, arguments[0], arguments[1], 1)
        return builder.atomic_rmw("add", item, arguments[2], "monotonic")

    return types.int64(items, types.int64, types.int64), build


@bulk_kernel
def fill(span: Span, value: int) -> None:
    for index in range(len(span)):
        span[index] = value


@kernel
def item_bits(span: Span) -> int:
    return int(8 * (address_of(span, 1) - address_of(span, 0)))
