"""Processor instructions that Python cannot reach. `runtime.levels` interprets CPUID and XGETBV."""

# mypy: warn-return-any=False

from llvmlite import binding, ir
from numba.core import cgutils
from numba.core.types import UniTuple, int64, uint32

from fastaoc.jit.decorators import kernel
from fastaoc.jit.primitives import I32, I64, Code, Value, primitive

SHARED_SYMBOL = "fastaoc_shared"


@primitive(UniTuple(uint32, 4)(uint32))
def _cpuid(code: Code, leaf: Value) -> Value:
    shape = ir.FunctionType(ir.LiteralStructType([I32] * 4), [I32, I32])
    registers = "={ax},={bx},={cx},={dx},{ax},{cx}"
    found = code.builder.asm(shape, "cpuid", registers, [leaf, I32(0)], side_effect=True)
    return cgutils.pack_array(code.builder, cgutils.unpack_tuple(code.builder, found))


@primitive(uint32(uint32))
def _xgetbv(code: Code, number: Value) -> int:
    shape = ir.FunctionType(I32, [I32])
    return code.builder.asm(shape, "xgetbv", "={ax},{cx},~{dx}", [number], side_effect=True)


@kernel
def cpuid(leaf: int, register: int) -> int:
    """Return one register of a CPUID leaf: EAX, EBX or ECX, numbered from 0."""
    eax, ebx, ecx, _ = _cpuid(leaf)
    return eax if register == 0 else ebx if register == 1 else ecx


@kernel
def xgetbv(number: int) -> int:
    return _xgetbv(number)


@primitive(int64())
def ticks(code: Code) -> int:
    """Read the processor's own clock, for `make profile`."""
    module, shape = code.builder.module, ir.FunctionType(I64, [])
    return code.builder.call(module.declare_intrinsic("llvm.readcyclecounter", (), shape), [])


def share_address(address: int) -> None:
    """Set what `shared_address` gives in the code that this process loads from now on."""
    binding.add_symbol(SHARED_SYMBOL, address)


@primitive(int64())
def shared_address(code: Code) -> int:
    """Return the address of `make profile`'s stopwatches. Unlike a constant, it can be cached."""
    module = code.builder.module
    symbol = module.globals.get(SHARED_SYMBOL) or ir.GlobalVariable(module, I64, SHARED_SYMBOL)
    return code.builder.ptrtoint(symbol, I64)
