"""Two x86 instructions that Python cannot reach. `runtime.levels` makes sense of their answers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from fastaoc.jit.decorators import COUNT, export, primitive

REGISTER = ir.IntType(32)


def _instruction(name: str, outputs: list[str], inputs: list[str]) -> Any:
    """A primitive that puts a number into the first input, and zero into any other."""

    def definition(_: Any, number: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            results = ir.LiteralStructType([REGISTER] * len(outputs))
            shape = ir.FunctionType(results, [REGISTER] * len(inputs))
            places = [*(f"={{{each}}}" for each in outputs), *(f"{{{each}}}" for each in inputs)]
            values = [arguments[0], REGISTER(0)][: len(inputs)]
            found = builder.asm(shape, name, ",".join(places), values, side_effect=True)
            registers = [builder.extract_value(found, n) for n in range(len(outputs))]
            return context.make_tuple(builder, signature.return_type, registers)

        return types.UniTuple(types.uint32, len(outputs))(types.uint32), build

    return primitive(definition)


_cpuid = _instruction("cpuid", ["ax", "bx", "cx", "dx"], ["ax", "cx"])
_xgetbv = _instruction("xgetbv", ["ax", "dx"], ["cx"])


@export(COUNT, COUNT)
def cpuid(leaf: int, register: int) -> int:
    """EAX, EBX or ECX, numbered from 0."""
    eax, ebx, ecx, _ = _cpuid(leaf)
    return int(eax if register == 0 else ebx if register == 1 else ecx)


@export(COUNT)
def xgetbv(number: int) -> int:
    return int(_xgetbv(number)[0])


@primitive
def ticks(_: Any) -> Any:
    """The processor's own clock, for `make profile`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape = ir.FunctionType(ir.IntType(64), [])
        clock = cgutils.get_or_insert_function(builder.module, shape, "llvm.readcyclecounter")
        return builder.call(clock, [])

    return types.int64(), build
