"""Primitives: operations that are written in LLVM IR, for kernels to call.

A primitive has a typing and a body. The *typing* is a Numba signature, or a function that makes one
from the operands' types. The body gets the operands as LLVM values, and returns an LLVM value. Its
return annotation gives the type that kernels see instead, which is why modules of primitives turn
off mypy's warn-return-any.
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
        """Return the fields of a value of the first operand's type, such as `data` and `nitems`."""
        return self.context.make_helper(self.builder, self.signature.args[0], structure)


def _as_lowering(body: Body) -> Callable[..., Value]:
    def lower(context: Any, builder: Any, signature: Any, operands: list[Value]) -> Value:
        return body(Code(context, builder, signature), *operands)

    return lower


def primitive(typing: Any) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    def define(body: Body) -> Any:
        @wraps(body)  # Numba takes the primitive's parameters from this signature
        def definition(_: Any, *kinds: Any) -> Any:
            return typing(*kinds) if callable(typing) else typing, _as_lowering(body)

        return extending.intrinsic(definition)

    return define


def operator_of(kind: type, operation: Any, typing: Any) -> Callable[[Body], Any]:
    """Define an operator or a built-in function as a primitive, for a first operand of `kind`."""

    @wraps(typing)
    def typer(first: Any, *others: Any) -> Any:
        return typing(first, *others) if isinstance(first, kind) else None

    extending.type_callable(operation)(lambda _: typer)
    others = [types.Any] * (typing.__code__.co_argcount - 1)
    return lambda body: extending.lower_builtin(operation, kind, *others)(_as_lowering(body))
