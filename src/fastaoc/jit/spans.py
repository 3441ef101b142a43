"""Spans: the arrays that a tuned kernel carves out of the memory it is lent.

A span is an address and a length. Unlike a NumPy array it has no negative indices, which cost a
test on every access, and every item is read as an int64. NUMBA_BOUNDSCHECK=1 checks it like any
array.
"""

import operator
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model, type_callable

from fastaoc.jit.decorators import bulk_kernel, kernel, lowering, primitive

CACHE_LINE = 64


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


def item_pointer(context: Any, builder: Any, kind: Any, items: Any, index: Any, count: int) -> Any:
    """The address of `count` items of a span or a 1-D array, checked if bounds checks are on."""
    fields = context.make_helper(builder, kind, items)
    if context.enable_boundscheck:
        for end in (index, builder.add(index, index.type(count - 1))):
            cgutils.do_boundscheck(context, builder, end, fields.nitems)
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


def _make(context: Any, builder: Any, kind: SpanType, address: Any, length: Any) -> Any:
    span = context.make_helper(builder, kind)
    span.data = builder.inttoptr(address, span.data.type)
    span.nitems = length
    return span._getvalue()


@primitive
def span_at(_: Any, address: Any, dtype: Any, length: Any) -> Any:
    kind = SpanType(dtype.instance_type)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _make(context, builder, kind, arguments[0], arguments[2])

    return kind(types.int64, dtype, types.int64), build


@primitive
def span_after(_: Any, previous: Any, dtype: Any, length: Any) -> Any:
    """A span that starts on the first cache line behind another."""
    kind = SpanType(dtype.instance_type)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        before = context.make_helper(builder, previous, arguments[0])
        end = builder.ptrtoint(builder.gep(before.data, [before.nitems]), ir.IntType(64))
        start = builder.and_(builder.add(end, end.type(CACHE_LINE - 1)), end.type(-CACHE_LINE))
        return _make(context, builder, kind, start, arguments[2])

    return kind(previous, dtype, types.int64), build


@primitive
def subspan(_: Any, span: Any, start: Any, length: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        part = context.make_helper(builder, span, arguments[0])
        if context.enable_boundscheck:
            stop = builder.add(arguments[1], arguments[2])
            cgutils.do_boundscheck(context, builder, stop, builder.add(part.nitems, stop.type(1)))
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
def prefetch(_: Any, span: Any, index: Any) -> Any:
    """Ask for an item to be brought into the cache. An index out of bounds does no harm."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        item = builder.gep(context.make_helper(builder, span, arguments[0]).data, [arguments[1]])
        for_reading, to_keep, as_data = map(ir.IntType(32), (0, 3, 1))
        operands = [builder.bitcast(item, cgutils.voidptr_t), for_reading, to_keep, as_data]
        shape = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
        hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(hint, operands)

    return types.none(span, types.int64), build


@primitive
def take_ticket(_: Any, counters: Any, index: Any) -> Any:
    """Count up in a span or an array, atomically, and return the number before.

    prange gives every thread an equal share. With tickets, a thread that runs slower takes less.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        counter = item_pointer(context, builder, counters, arguments[0], arguments[1], 1)
        return builder.atomic_rmw("add", counter, ir.IntType(64)(1), "monotonic")

    return types.int64(counters, types.int64), build


@kernel
def skip_copies(previous: Span, last: Span, copies: int) -> Span:
    """An empty span behind that many copies of all that follows `previous`, up to `last`.

    This gives each thread working memory of its own.
    """
    start = address_of(previous, len(previous))
    size = address_of(last, len(last)) - start + CACHE_LINE
    behind: Span = span_at(start + copies * size, np.uint8, 0)
    return behind


@bulk_kernel
def fill(span: Span, value: int) -> None:
    for index in range(len(span)):
        span[index] = value


@bulk_kernel
def copy(source: Span, target: Span) -> None:
    for index in range(len(source)):
        target[index] = source[index]
