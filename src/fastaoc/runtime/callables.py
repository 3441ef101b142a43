"""Make built-in functions of `jit.builtins`. Calling one takes a seventh of a ctypes call's time.

They reach the interpreter through addresses in a table, all of them in CPython's stable ABI. So the
library is linked to no Python, and serves them all.
"""

import ctypes
from collections.abc import Callable, Iterable

from fastaoc.model import Any

# The table begins with a puzzle's number for each byte, which is 0 for none. Then, by that number,
# it has the solver's address, the puzzle's name, and whether it is brief.
SOLVER, NAME, BRIEF = 256, 260, 264
# Behind those are two objects, and the interpreter's functions.
NONE, NO_NOTES, FIRST_FUNCTION = 268, 269, 270
FUNCTIONS = (
    *("PyBytes_AsString", "PyBytes_Size", "PyByteArray_AsString", "PyLong_AsVoidPtr"),
    *("PyLong_FromLongLong", "Py_IncRef", "PyTuple_New", "PyTuple_SetItem", "PyList_Size"),
    *("PyList_GetItem", "PyList_SetItem", "PyEval_SaveThread", "PyEval_RestoreThread"),
)
TABLE_LENGTH = FIRST_FUNCTION + len(FUNCTIONS)
TABLE_IN_SELF = 16  # the word of a built-in function's own object that holds the table's address
METH_FASTCALL = 0x80


def address_in(pointer: Any) -> int:
    return ctypes.c_void_p.from_buffer(pointer).value or 0


class DispatchTable:
    def __init__(self) -> None:
        self._words = (ctypes.c_int64 * TABLE_LENGTH)()
        functions = [address_in(getattr(ctypes.pythonapi, name)) for name in FUNCTIONS]
        self._words[NONE:] = [id(None), id(()), *functions]

    def register(
        self, tiles: Iterable[int], number: int, name: str, brief: bool, solver: int
    ) -> None:
        """The tiles come last, since another thread may be going by the table already."""
        self._words[SOLVER + number] = solver
        self._words[NAME + number] = id(name)
        self._words[BRIEF + number] = brief
        for tile in tiles:
            self._words[tile] = number

    def builtin(self, address: int) -> Callable[..., Any]:
        """The export at that address is called as `export(own, arguments, count)`."""
        # An object's header has no fixed size. Repeated, the address is found behind any header.
        self_object = bytes(ctypes.c_void_p(ctypes.addressof(self._words))) * (TABLE_IN_SELF + 1)
        name = ctypes.c_char_p(b"solve")
        definition = (ctypes.c_void_p * 4)(address_in(name), address, METH_FASTCALL, None)
        shape = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, *[ctypes.py_object] * 2)
        new_function = shape(("PyCFunction_NewEx", ctypes.pythonapi))
        # In place of a module, it holds on to all that it points into.
        made: Callable[..., Any] = new_function(definition, self_object, (self, name, definition))
        return made
