"""Find the function that the user means, in a module, a class or a shared library."""

from __future__ import annotations

import inspect
import io
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce
from importlib import import_module, util
from typing import Any, NamedTuple

BOTH = 0  # in place of a part's number, for a function that answers whichever parts it likes
PART_NAMES = {
    1: r"(\w+_|solve)?(part|p|star|task|puzzle)_?(0?1|one|a)|\w+_one",
    2: r"(\w+_|solve)?(part|p|star|task|puzzle)_?(0?2|two|b)|\w+_two",
}
PARSER_NAME = r"parse(_?(input|data|text))?"
UNSET = -(2**63)  # what a library leaves in the place of a part that it does not answer


class NoSuchFunction(Exception):
    pass


class Functions(NamedTuple):
    by_part: dict[int, Callable[..., Any]]
    parser: Callable[..., Any] | None = None
    told: int | None = None  # the only part that is wanted, if the function can be told that


def parameters_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    with suppress(TypeError, ValueError):
        return list(inspect.signature(function).parameters.values())
    return [inspect.Parameter("text", inspect.Parameter.POSITIONAL_ONLY)]


def default_part(function: Callable[..., Any]) -> object:
    """Return the default of a parameter `part` that may be a number, or 0 if there is none."""
    for each in parameters_of(function)[1:]:
        may_be_number = each.annotation is each.empty or "int" in str(each.annotation)
        if each.name == "part" and may_be_number and not isinstance(each.default, bool):
            return each.default
    return 0


def part_to_tell(functions: Functions, parts: tuple[int, ...]) -> int | None:
    """Return the part to pass to a function like our engines' `solve(data, part=None)`."""
    if len(parts) > 1 or BOTH not in functions.by_part:
        return None
    return parts[0] if default_part(functions.by_part[BOTH]) in (None, 1, 2) else None


def by_part_of(function: Callable[..., Any]) -> dict[int, Callable[..., Any]]:
    """Return the function for both parts, or a call for each if it must be told its part."""
    if default_part(function) is not inspect.Parameter.empty:
        return {BOTH: function}
    return {part: partial(function, part=part) for part in PART_NAMES}


def is_installed(name: str) -> bool:
    """Return whether the interpreter has a module of that name."""
    spec = None if name == "__main__" else util.find_spec(name)
    return bool(spec and (spec.origin or "").startswith((sys.prefix, sys.base_prefix)))


def import_file(path: str) -> Any:
    """Import a file, under its own name if that is free, which multiprocessing's workers need."""
    folder, name = os.path.split(os.path.splitext(path)[0])
    hides_a_library = "." not in name and is_installed(name)
    sys.path.insert(len(sys.path) if hides_a_library else 0, folder)
    if hides_a_library or name in sys.modules or "." in name:
        name = f"<{name.replace('.', '_')}>"
    spec: Any = util.spec_from_file_location(name, path)
    module = sys.modules[name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def import_place(place: str) -> Any:
    if place.endswith(".py"):
        return import_file(place)
    sys.path.insert(0, os.getcwd())
    if not util.find_spec(place.partition(".")[0]):
        raise NoSuchFunction(f"found no module or program named {place}")
    return import_module(place)


def member(owner: Any, name: str) -> Any:
    if not hasattr(owner, name):
        raise NoSuchFunction(f"it has no function named {name}")
    parameters = parameters_of(getattr(owner, name)) if inspect.isclass(owner) else []
    needs_instance = any(parameter.name == "self" for parameter in parameters)
    return getattr(owner() if needs_instance else owner, name)


def find(owner: Any, pattern: str) -> Callable[..., Any] | None:
    names = [name for name in dir(owner) if re.fullmatch(pattern, name, re.IGNORECASE)]
    solvers = (
        member(owner, name)
        for name in sorted(names, key=lambda name: ("part" not in name.lower(), len(name)))
        if "test" not in name.lower()
    )
    return next(filter(callable, solvers), None)


def functions_in(module: Any) -> Functions:
    """Find a function for each part, in the module or in a class of its own, or else `solve`."""
    classes = (each for _, each in inspect.getmembers(module, inspect.isclass))
    own_classes = [each for each in classes if each.__module__ == getattr(module, "__name__", None)]
    for owner in (module, *own_classes):
        with suppress(TypeError):  # a class whose instances need arguments
            if by_part := {p: f for p, name in PART_NAMES.items() if (f := find(owner, name))}:
                return Functions(by_part, find(owner, PARSER_NAME))
    if solve := find(module, "solve"):
        return Functions(by_part_of(solve), find(module, PARSER_NAME))
    raise NoSuchFunction("it has no function named solve, part1 or part2")


def from_python(place: str, name: str) -> Functions:
    module = import_place(place)
    named = reduce(member, filter(None, name.split(".")), module)
    if callable(named) and not inspect.isclass(named):
        return Functions(by_part_of(named), find(module, PARSER_NAME))
    return functions_in(named)


def from_library(path: str, name: str) -> Functions:
    import ctypes

    try:
        library = ctypes.CDLL(path)
    except OSError as error:
        raise ImportError(str(error)) from None
    if not hasattr(library, name):
        raise NoSuchFunction(f'it exports no function named {name}; in C++, declare it extern "C"')
    function, parts_type = getattr(library, name), ctypes.c_int64 * 2
    function.argtypes, function.restype = (ctypes.c_char_p, ctypes.c_size_t, parts_type), None

    def solve(text: bytes) -> list[int | None]:
        function(text, len(text), parts := parts_type(UNSET, UNSET))
        return [None if answer == UNSET else answer for answer in parts]

    solve.__name__ = name
    return Functions({BOTH: solve})


def unpickled(source: bytes) -> Any:
    """Load a pickle, with each native function from its public module, where our hook is."""
    import pickle

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            public = {"posix": "os", "nt": "os", "_io": "io", "_sqlite3": "sqlite3"}.get(module)
            found = public and getattr(import_module(public), name, None)
            return found or super().find_class(module, name)

    return Unpickler(io.BytesIO(source)).load()


def load(source: bytes | tuple[str, str], is_library: bool) -> Functions:
    """Load the functions of a pickle, or of a file or module and a name in it."""
    if not isinstance(source, bytes):
        return from_library(*source) if is_library else from_python(*source)
    named = unpickled(source)
    is_function = callable(named) and not inspect.isclass(named)
    return Functions(by_part_of(named)) if is_function else functions_in(named)
