"""Wrap the kernels of `jit.builtins` as built-in functions of Python.

Calling such a function takes a seventh of the time of a ctypes call. The kernels reach the
interpreter's C functions through addresses in a dispatch table, and use only CPython's stable ABI.
So the library is not linked to Python, and one build works with every version.
"""

import ctypes
from collections.abc import Callable, Sequence

from fastaoc.model import Answer, Any
from fastaoc.runtime.scratch import FREE_BUFFER

# The table's first 256 words map a byte to its puzzle's number, or to 0 for none. Then come its own
# length, the word at which an object has its type, and the addresses of some objects and of the
# interpreter's functions.
LENGTH, TYPE_IN_OBJECT, NONE, NO_NOTES, ONE, TWO = range(256, 262)
BYTES, STR, ANSWER, NUMBERS, FREE_HOLDER, ADDRESS, FIRST_FUNCTION = range(262, 269)
FUNCTIONS = (
    *("PyObject_Size", "PyBytes_AsString", "PyUnicode_AsUTF8AndSize", "PyByteArray_AsString"),
    *("PyLong_AsVoidPtr", "PyLong_FromLongLong", "Py_IncRef", "Py_DecRef", "PyErr_Clear"),
    *("PyObject_GetAttr", "PyDict_GetItem", "PyTuple_New", "PyTuple_SetItem", "PyList_GetItem"),
    *("PyList_SetItem", "PyEval_SaveThread", "PyEval_RestoreThread"),
)
# A record for each number follows: the solver's address, the puzzle's name, and its `brief` flag.
FIRST_RECORD, RECORD = FIRST_FUNCTION + len(FUNCTIONS), 3
SOLVER, NAME, BRIEF = range(FIRST_RECORD, FIRST_RECORD + RECORD)
# The word of a built-in function's `self` object at which the kernel reads the table's address.
TABLE_IN_SELF = 16
METH_FASTCALL = 0x80


def address_in(pointer: Any) -> int:
    return ctypes.c_void_p.from_buffer(pointer).value or 0


def _in_python_api(names: Sequence[str]) -> list[int]:
    """Return the addresses of these functions of Python's C API."""
    return [address_in(getattr(ctypes.pythonapi, name)) for name in names]


def callback(function: Callable[[], float]) -> "ctypes.Array[ctypes.c_int64]":
    """Return the words by which a kernel calls the function, which the caller must keep alive."""
    helpers = _in_python_api(("PyObject_CallNoArgs", "PyFloat_AsDouble", "Py_DecRef"))
    return (ctypes.c_int64 * 4)(id(function), *helpers)


class DispatchTable:
    def __init__(self, puzzles: int) -> None:
        """Make room for so many puzzles, which are numbered from 1."""
        length = FIRST_RECORD + RECORD * (1 + puzzles)
        self._words = (ctypes.c_int64 * length)()
        self.numbers: dict[str, int] = {}  # of the solvers, by each spelling of their names
        self._objects = (None, (), 1, 2, bytes, str, Answer, self.numbers, FREE_BUFFER, "address")
        type_word = object.__basicsize__ // 8 - 1  # the last of every object's header
        addresses = [*map(id, self._objects), *_in_python_api(FUNCTIONS)]
        self._words[LENGTH:FIRST_RECORD] = [length, type_word, *addresses]

    def register(
        self, number: int, names: Sequence[str], tiles: bytes, brief: bool, solver: int
    ) -> None:
        """Add a solver, whose answers get the first of the names.

        Its record is filled in first, because another thread may be reading the table.
        """
        for field, value in ((SOLVER, solver), (NAME, id(names[0])), (BRIEF, brief)):
            self._words[field + RECORD * number] = value
        for tile in tiles:
            self._words[tile] = number
        self.numbers.update(dict.fromkeys(names, number))

    def builtin(self, address: int) -> Callable[..., Any]:
        """Make a built-in function that calls `export(self_object, arguments, count)`."""
        # The size of an object's header depends on the build of Python. The address is repeated, so
        # that the word TABLE_IN_SELF holds it whatever that size is.
        self_object = bytes(ctypes.c_void_p(ctypes.addressof(self._words))) * (TABLE_IN_SELF + 1)
        name = ctypes.c_char_p(b"solve")
        definition = (ctypes.c_void_p * 4)(address_in(name), address, METH_FASTCALL, None)
        shape = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, *[ctypes.py_object] * 2)
        new_function = shape(("PyCFunction_NewEx", ctypes.pythonapi))
        # The last argument is meant for a module. Here it keeps alive the objects that the function
        # has pointers into.
        made: Callable[..., Any] = new_function(definition, self_object, (self, name, definition))
        return made
