"""Serve calls of a solver's function, and time them here, where no pipe adds to the time.

    python -m _fastaoc.callee MESSAGE_FILE

A byte on standard input says that the file holds a request, and a byte on standard output that it
holds the reply. The solver itself gets other streams.
"""

from __future__ import annotations

import sys

# -m puts the working folder first, where a file such as copy.py would hide a module that we need.
if __name__ == "__main__":
    sys.path.append(sys.path.pop(0))

import gc
import io
import json
import marshal
import os
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from types import SimpleNamespace
from typing import Any

from . import arguments, journal, lookup, meter

MOST_PRINTED = 1 << 22  # bytes that are kept, of the end of what a call prints


class Printed(io.BytesIO):
    """Keeps only the end of an output that does not stop."""

    def write(self, data: Any) -> int:
        if self.tell() > 2 * MOST_PRINTED:
            kept = self.getvalue()[-MOST_PRINTED:]
            self.truncate(self.seek(0))
            super().write(kept)
        return super().write(data)


def time_calls(calls: list[Callable[[], Any]], reply: dict[str, Any]) -> tuple[list[Any], str]:
    """Time the calls, and return their results and what they printed. The collector stays on."""
    gc.collect(0)
    with redirect_stdout(io.TextIOWrapper(printed := Printed(), "utf-8", newline="")) as stdout:
        stopwatch = meter.Stopwatch()
        results = [call() for call in calls]
        usage = stopwatch.usage()
    for name, seconds in usage.items():
        reply["usage"][name] = reply["usage"].get(name, 0.0) + seconds
    stdout.flush()
    return results, printed.getvalue().decode(errors="replace")


def is_whole_number(value: Any) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and value % 1 == 0


def one_answer(value: Any) -> int | str | dict[str, str] | None:
    """Convert a returned value for JSON. A number may come with more, as in `len(seen), seen`."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, tuple) and len(numbers := list(filter(is_whole_number, value))) == 1:
        value = numbers[0]
    if isinstance(value, (list, set)) and len(value) == 1:
        (value,) = value
    if is_whole_number(value):
        return int(value)
    return value if value is None or isinstance(value, str) else {"other": repr(value)[:200]}


def one_or_two_answers(value: Any) -> Any:
    """Convert the value of a function for both parts. Two answers become a list."""
    if hasattr(value, "part1") and hasattr(value, "part2"):
        value = value.part1, value.part2
    value = value.tolist() if hasattr(value, "tolist") else value
    value = list(value.values()) if isinstance(value, dict) else value
    if isinstance(value, (tuple, list)) and len(value) == 2:
        return list(map(one_answer, value))
    return one_answer(value)


def plain(part: int, value: Any) -> Any:
    return one_or_two_answers(value) if part == lookup.BOTH else one_answer(value)


class Server:
    """Loads the functions at the first request, and answers each request."""

    def __init__(self, message_file: str) -> None:
        self.message_file = message_file
        self.functions: lookup.Functions | None = None
        self.own_seconds = time.perf_counter() - journal.BEGAN  # a script is running by then

    def reply_to(self, request: Any) -> dict[str, Any]:
        """Serve a request. Each result has a text's index, its values by part, and its printout."""
        reply: dict[str, Any] = {"usage": {}, "results": [], "own_seconds": self.own_seconds}
        try:
            functions = self.functions = self.functions or self.load(request)
            if request.form is None:
                self.describe(functions, request, reply)
            elif (len(request.texts) > 1 and not request.prints) or request.form == "batch":
                self.call_in_one_loop(functions, request, reply)
            else:
                self.call_one_by_one(functions, request, reply)
        except lookup.NoSuchFunction as error:
            reply["missing"] = str(error)
        except BaseException as error:
            journal.record_error(error)
            from traceback import format_exc

            reply["error"] = "" if isinstance(error, journal.Lacking) else format_exc()
        reply["usage"]["peak_bytes"] = meter.own_peak_bytes()
        reply["has_children"] = meter.may_have_children()
        return reply | {"loaded": self.functions is not None}

    def save(self, reply: dict[str, Any]) -> None:
        os.remove(self.message_file)  # which is far quicker than truncating it
        with journal.open_unhooked(self.message_file, "w") as file:
            file.write(json.dumps(reply))

    def load(self, request: Any) -> lookup.Functions:
        name = "" if isinstance(request.source, bytes) else request.source[0]
        sys.argv = [name, journal.setting(journal.INPUT)]
        functions = lookup.load(request.source, request.is_library)
        sys.stdout.flush()
        return functions._replace(told=lookup.part_to_tell(functions, request.parts))

    def describe(self, functions: lookup.Functions, request: Any, reply: dict[str, Any]) -> None:
        inner = (getattr(each, "func", each) for each in functions.by_part.values())
        reply["names"] = [getattr(each, "__name__", "") for each in inner]
        reply["forms"] = arguments.forms_to_try(functions, arguments.decoded(request.texts[0]))

    def call_one_by_one(self, functions: Any, request: Any, reply: dict[str, Any]) -> None:
        """Make each call alone. The reply is saved before it, to show which part never ended."""
        for index, text in enumerate(request.texts):
            result: list[Any] = [index, [], ""]
            reply["results"].append(result)
            for part in parts_of(functions, request):
                reply["calling"] = part
                if len(request.texts) == 1:
                    self.save(reply)
                call = arguments.bind(functions, part, request.form, text, request.date)
                with arguments.noting_a_wrong_form(call):
                    (value,), printed = time_calls([call], reply)
                result[1].append((part, plain(part, value)))
                result[2] += printed

    def call_in_one_loop(self, functions: Any, request: Any, reply: dict[str, Any]) -> None:
        """Time all the calls at once, and send back only the distinct results."""
        parts = parts_of(functions, request)
        if request.form == "batch":  # our own function, which prepares one call for all the texts
            (results,), _ = time_calls([functions.by_part[lookup.BOTH](request.texts)], reply)
        else:
            bind = partial(arguments.bind, functions, form=request.form, date=request.date)
            calls = [bind(part, text=text) for text in request.texts for part in parts]
            results, _ = time_calls(calls, reply)
        values, distinct = iter(results), {}
        for index, text in enumerate(request.texts):
            by_part = [(part, plain(part, next(values))) for part in parts]
            distinct[text, repr(by_part)] = index, by_part, ""
        reply["results"] = list(distinct.values())


def parts_of(functions: lookup.Functions, request: Any) -> list[int]:
    return [part for part in functions.by_part if part in (lookup.BOTH, *request.parts)]


def serve(message_file: str) -> None:
    requests, replies, server = os.dup(0), os.dup(1), Server(message_file)
    with journal.open_unhooked(os.path.join(os.path.dirname(message_file), "stdin"), "rb") as file:
        os.dup2(file.fileno(), 0)
    os.dup2(2, 1)
    while os.read(requests, 1):
        with journal.open_unhooked(message_file, "rb") as file:
            request = SimpleNamespace(**marshal.loads(file.read()))
        server.save(server.reply_to(request))
        os.write(replies, b".")


if __name__ == "__main__":
    gc.freeze()  # the solver's collections and its exit need not go through our modules
    serve(sys.argv[1])
