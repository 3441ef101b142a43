"""Map an image of a kernel into this process, with neither Numba nor LLVM.

    0      where the entry point is
    16     for each import, a jump to the C library's function, written at load time
    HEAD   the code and its constants

Images exist for x86-64 Linux. Other platforms take the ordinary Numba path.
"""

import ctypes
import mmap
import os
import sys

IMPORTS = ("memcpy", "memmove", "memset")  # LLVM turns plain loops into calls of these
JUMP_SIZE = 16
HEAD = JUMP_SIZE * (1 + len(IMPORTS))
JUMP_TO_FOLLOWING_ADDRESS = b"\xff\x25\0\0\0\0"  # jmp [rip + 0]

_mapped: list[mmap.mmap] = []  # code must outlive every function pointer into it


class UnsupportedError(Exception):
    """This kernel, or this system, cannot do with an image."""


def supported() -> bool:
    return sys.platform == "linux" and os.uname().machine == "x86_64" and sys.maxsize > 2**32


def jump_to_import(name: str) -> int:
    return JUMP_SIZE * (1 + IMPORTS.index(name))


def map_image(image: bytes) -> int:
    """The address of the entry point. The memory is never writable and executable at once."""
    libc = ctypes.CDLL(None)
    memory = mmap.mmap(-1, len(image), flags=mmap.MAP_PRIVATE)
    memory.write(image)
    for name in IMPORTS:
        function = ctypes.c_void_p.from_buffer(libc[name])
        memory.seek(jump_to_import(name))
        memory.write(JUMP_TO_FOLLOWING_ADDRESS + bytes(function))
    start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    runnable = mmap.PROT_READ | mmap.PROT_EXEC
    if libc.mprotect(ctypes.c_void_p(start), ctypes.c_size_t(len(image)), runnable):
        raise UnsupportedError("the system forbids executable memory")
    _mapped.append(memory)
    return start + int.from_bytes(image[:8], "little")
