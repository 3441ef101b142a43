"""Make a built-in function of an export. Calling one takes a seventh of the time of a ctypes call.

The export reaches the interpreter through addresses in its table, all of them in CPython's stable
ABI. So the library is linked to no Python, and serves them all.
"""

import ctypes

from fastaoc.runtime import protocol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

METH_FASTCALL = 0x80

_kept: list[object] = []  # a built-in function points to its definition, but does not own it


def address_in(pointer: "Any") -> int:
    return ctypes.c_void_p.from_buffer(pointer).value or 0


def as_builtin(address: int, table: "ctypes.Array[ctypes.c_int64]") -> "Callable[..., Any]":
    """The export is called as `export(own, arguments, count)`, and returns an object."""
    for slot, name in enumerate(protocol.INTERPRETER, protocol.FIRST_OF_INTERPRETER):
        table[slot] = address_in(getattr(ctypes.pythonapi, name))
    table[protocol.NONE], table[protocol.NO_NOTES] = id(None), id(())
    # An object's header has no fixed size. Repeated, the address is found behind any header.
    own = bytes(ctypes.c_void_p(ctypes.addressof(table))) * (protocol.OWN_TABLE + 1)
    name_in_c = ctypes.c_char_p(b"shortcut")
    definition = (ctypes.c_void_p * 4)(address_in(name_in_c), address, METH_FASTCALL, None)
    _kept.extend((name_in_c, definition, table))
    shape = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)
    made: Callable[..., Any] = shape(("PyCFunction_NewEx", ctypes.pythonapi))(definition, own, None)
    return made
