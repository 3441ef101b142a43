"""What a function takes, and a call with the input in that form.

The forms are ordered by the function's signature and by how it handles a text, never by
whether its results are right.
"""

from __future__ import annotations

import inspect
import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cache, partial
from typing import Any

from . import journal
from .lookup import Functions, parameters_of

# In front of a form: the module's parser takes that form, and the function takes its result.
PARSED = "parsed "
USUAL_FORMS = ("text", "stripped", "lines", "grid", "path", "file")
# Each pattern is searched for in the first parameter, with its annotation. The first match counts.
BY_SIGNATURE = {
    r":.*\b(bytes|bytearray|memoryview)\b": ("bytes",),
    r":.*(ndarray|\barray\b)": ("array", "flat array"),
    r":.*(textio|\bio\b)": ("file",),
    r":.*(list|sequence)\[(typing\.)?(list|sequence)\[": ("grid",),
    r":.*\b(list|sequence|iterable)\b": ("lines",),
    r"^(\w+_)?(lines|rows|list)$": ("lines",),
    r"path|file|^fn\b|^fname": ("path",),
}


class Seen(Exception):
    """Ends a watched call as soon as it has shown which form it wants."""


class Character(str):
    """One character of a watched text. A function that treats it as a row wants lines."""

    def refuse(self, *_: object) -> Any:
        raise Seen("lines")

    __iter__ = __getitem__ = __len__ = strip = rstrip = replace = translate = refuse
    find = index = count = __contains__ = refuse


class Rows(list[str]):
    """A watched text that was split at its line ends, and so ends in an empty row."""

    def __getitem__(self, index: Any) -> Any:
        raise Seen("text" if index in (-1, slice(-1), slice(0, -1)) else "stripped")

    def pop(self, *_: object) -> str:
        raise Seen("text")

    def __iter__(self) -> Iterator[str]:
        raise Seen("stripped")


class Text(str):
    """A text that raises `Seen` as soon as the way in which it is handled shows a form."""

    def __iter__(self) -> Iterator[str]:
        return map(Character, super().__iter__())

    def __getitem__(self, index: Any) -> str:
        return (Character if isinstance(index, int) else str)(super().__getitem__(index))

    def split(self, sep: str | None = None, maxsplit: Any = -1) -> list[str]:
        return (Rows if sep == "\n" else list)(super().split(sep, maxsplit))

    def replace(self, *arguments: Any, **options: Any) -> str:
        return Text(super().replace(*arguments, **options))

    def translate(self, table: Any) -> str:
        return Text(super().translate(table))

    def refuse(self, *_: object) -> Any:
        raise Seen("text")

    splitlines = strip = rstrip = encode = refuse  # type: ignore[assignment]


def form_by_handling(function: Callable[..., Any], text: str) -> str:
    """Watch how a function handles a text. With the wrong form, it may raise no error."""
    inner = function.func if isinstance(function, partial) else function
    if not inspect.isfunction(inner) and not inspect.ismethod(inner):
        return "text"
    try:
        with redirect_stdout(io.StringIO()), suppress(SystemExit):
            call_of(function, (Text(text),))()
    except Seen as seen:
        return "text" if cuts_last_row(inner) else str(seen.args[0])
    except Exception:
        pass
    return "text"


def cuts_last_row(function: Callable[..., Any]) -> bool:
    """Find a cut too late to be watched, as in `[list(row) for row in text.split("\\n")][:-1]`."""
    with suppress(OSError):
        return bool(re.search(r"split\(.\\n.\).*\[0?:-1\]", inspect.getsource(function)))
    return False


def forms_of(function: Callable[..., Any], text: str) -> list[str]:
    """List the forms that a function may take, the likeliest first."""
    parameters = parameters_of(function)
    needed = [each for each in parameters if each.default is each.empty]
    has_keywords = any(each.kind is each.VAR_KEYWORD for each in needed)
    if {"year", "day", "data"} <= {each.name for each in parameters} or has_keywords:
        return ["aocd by name"]
    starts_with_year = len(needed) == 3 and re.match(r"_*(y|$)", needed[0].name)
    if not parameters or starts_with_year:
        return ["aocd" if parameters else "nothing"]
    first = str(parameters[0]).lower()
    said = next((forms for sign, forms in BY_SIGNATURE.items() if re.search(sign, first)), None)
    likeliest = said or (form_by_handling(function, text),)
    last = [] if needed else ["nothing"]
    return list(dict.fromkeys([*likeliest, *USUAL_FORMS, *last]))


def _refuse_further_parameters(function: Callable[..., Any]) -> None:
    """Raise Lacking if the function needs more than the input, since we have no more to give."""
    for each in parameters_of(function)[1:]:
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            cure = "give that a default, or name the script with its arguments, as in 's.py one'"
            raise journal.Lacking(f"its function needs `{each.name}` besides the input; {cure}")


def forms_to_try(functions: Functions, text: str) -> list[str]:
    """List the forms to try. The parser's come first, unless the function is meant to get text."""
    function = next(iter(functions.by_part.values()))
    forms = forms_of(function, text)
    if not functions.parser and forms not in (["aocd"], ["aocd by name"]):
        for each in functions.by_part.values():
            _refuse_further_parameters(each)
    if not functions.parser or forms in (["nothing"], ["aocd by name"]):
        return forms
    parsed = [PARSED + form for form in forms_of(functions.parser, text)[:3]]
    names_used = getattr(getattr(function, "__code__", None), "co_names", ())
    parses_itself = functions.parser.__name__ in names_used or forms[0] in ("bytes", "path")
    return forms + parsed if parses_itself else parsed + forms


@cache  # copies of one text would crowd the processor's cache while it is timed
def decoded(text: bytes) -> str:
    return text.decode(errors="surrogateescape")


@cache
def saved(text: bytes) -> str:
    path = os.path.join(os.path.dirname(journal.setting(journal.INPUT)), f"{hash(text)}.saved")
    with open(path, "wb") as file:
        file.write(text)
    return path


def as_array(text: bytes, flat: bool = False) -> Any:
    import numpy as np

    rows = text.split()
    tiles = np.frombuffer(bytearray(text if flat else b"".join(rows)), np.uint8)
    return tiles if flat else tiles.reshape(len(rows), -1)


def stripped(text: bytes) -> str:
    return decoded(text).removesuffix("\n").removesuffix("\r")


CONVERSIONS: dict[str, Callable[[bytes], Any]] = {
    "text": decoded,
    "stripped": stripped,
    "lines": lambda text: decoded(text).splitlines(),
    "grid": lambda text: list(map(list, decoded(text).splitlines())),
    "path": saved,
    "file": lambda text: io.StringIO(decoded(text), newline=None),
    "bytes": bytes,
    "array": as_array,
    "flat array": partial(as_array, flat=True),
}


def call_of(
    function: Callable[..., Any], arguments: tuple[Any, ...], told: int | None = None
) -> Callable[..., Any]:
    if hasattr(function, "cache_info"):  # functools.cache would remember the answers
        function = inspect.unwrap(function)
    call = partial(function, *arguments, **({"part": told} if told else {}))
    return (lambda **named: tuple(call(**named))) if inspect.isgeneratorfunction(function) else call


@contextmanager
def noting_a_wrong_form(call: Callable[[], Any]) -> Iterator[None]:
    """Record it as our gap if the function asks the input for what its form does not have."""
    try:
        yield
    except AttributeError as error:
        if any(each is getattr(error, "obj", None) for each in getattr(call, "args", ())):
            cure = "choose another with --takes, or name a function that converts the text"
            journal.record(journal.CANNOT_RUN, f"it wants another form of the input; {cure}")
        raise


def bind(
    functions: Functions, part: int, form: str, text: bytes, date: tuple[int, int]
) -> Callable[[], Any]:
    """Return one call with its arguments ready, so that making them is not timed."""
    function, (year, day) = functions.by_part[part], date
    call_with = partial(call_of, function, told=functions.told)
    if form.startswith(PARSED):
        if not functions.parser:
            raise TypeError("the module has no function named parse")
        parse = bind(Functions({0: functions.parser}), 0, form.removeprefix(PARSED), text, date)
        spreads = sum(each.default is each.empty for each in parameters_of(function)) > 1
        return lambda: call_with(tuple(parse()) if spreads else (parse(),))()
    if form == "aocd by name":
        return partial(call_with(()), year=year, day=day, data=stripped(text))
    if form == "aocd":
        return call_with((year, day, stripped(text)))
    return call_with(() if form == "nothing" else (CONVERSIONS[form](text),))
