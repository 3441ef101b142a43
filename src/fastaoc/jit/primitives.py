"""Primitives: operations that are written in LLVM IR, for kernels to call.

Each has two halves. Its *typing* is a Numba signature, or a function from the types of its operands
to one. Its body gets the operands as LLVM values, and returns the result as one. Its
return annotation is what kernels see, so its module tells mypy not to mind the difference.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, TypeAlias, TypeVar

from llvmlite import ir
from numba import extending, types

Value: TypeAlias = Any
Body: TypeAlias = Callable[..., Value]
Result = TypeVar("Result")

I32, I64 = ir.IntType(32), ir.IntType(64)


class Code(NamedTuple):
    """The place where a primitive is called."""

    context: Any
    builder: Any
    signature: Any

    def fields(self, structure: Value) -> Any:
        """Those of the first operand, such as the `data` and `nitems` of a span or an array."""
        return self.context.make_helper(self.builder, self.signature.args[0], structure)


def _as_lowering(body: Body) -> Callable[..., Value]:
    def lower(context: Any, builder: Any, signature: Any, operands: list[Value]) -> Value:
        return body(Code(context, builder, signature), *operands)

    return lower


def primitive(typing: Any) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    def define(body: Body) -> Any:
        @wraps(body)  # Numba goes by the body's parameters
        def definition(_: Any, *kinds: Any) -> Any:
            return typing(*kinds) if callable(typing) else typing, _as_lowering(body)

        return extending.intrinsic(definition)

    return define


def operator_of(kind: type, operation: Any, typing: Any) -> Callable[[Body], Any]:
    """A primitive behind an operator or a built-in function, if its first operand is of `kind`."""

    @wraps(typing)
    def typer(first: Any, *others: Any) -> Any:
        return typing(first, *others) if isinstance(first, kind) else None

    extending.type_callable(operation)(lambda _: typer)
    others = [types.Any] * (typing.__code__.co_argcount - 1)
    return lambda body: extending.lower_builtin(operation, kind, *others)(_as_lowering(body))
