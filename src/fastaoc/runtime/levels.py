"""The instruction-set levels that the library has code for, and which of them can run here."""

from collections.abc import Callable

BASELINE, AVX2, AVX512 = LEVELS = ("x86-64", "x86-64-v3", "x86-64-v4")
ARM = "arm64"  # ARM has only this level

EAX, EBX, ECX = range(3)
EXTENDED = 0x80000000  # the first of CPUID's extended leaves


def _bits(*positions: int) -> int:
    return sum(1 << position for position in positions)


# SSE3, SSSE3, FMA, CMPXCHG16B, SSE4.1, SSE4.2, MOVBE, POPCNT, XSAVE, OSXSAVE, AVX and F16C.
AVX_FEATURES = _bits(0, 9, 12, 13, 19, 20, 22, 23, 26, 27, 28, 29)
AVX2_FEATURES = _bits(3, 5, 8)  # BMI1, AVX2 and BMI2
EXTENDED_FEATURES = _bits(0, 5)  # LAHF and LZCNT
AVX512_FEATURES = _bits(16, 17, 28, 30, 31)  # F, DQ, CD, BW and VL
# The registers that the system saves when it switches threads.
AVX_STATE, AVX512_STATE = _bits(1, 2), _bits(5, 6, 7)


def supported(cpuid: Callable[[int, int], int], xgetbv: Callable[[int], int]) -> tuple[str, ...]:
    """Return the levels that both this x86-64 processor and its operating system support.

    The order of the checks matters. XGETBV is an illegal instruction without OSXSAVE, and a CPUID
    leaf above the processor's highest gives meaningless values.
    """
    if cpuid(0, EAX) < 7 or ~cpuid(1, ECX) & AVX_FEATURES:
        return (BASELINE,)
    features, state = cpuid(7, EBX), xgetbv(0)
    lacking = ~features & AVX2_FEATURES | ~cpuid(EXTENDED + 1, ECX) & EXTENDED_FEATURES
    if lacking or ~state & AVX_STATE:
        return (BASELINE,)
    return (BASELINE, AVX2) if ~features & AVX512_FEATURES or ~state & AVX512_STATE else LEVELS
