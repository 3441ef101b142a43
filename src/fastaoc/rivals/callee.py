"""Runs inside a solver's process: calls its function, and times the calls there.

Each byte on standard input announces a request in a file, and a byte on standard output the reply.
The solver gets other streams.
"""

import gc
import inspect
import io
import json
import os
import pickle
import re
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import cache, partial, reduce
from importlib import import_module, util
from pathlib import Path
from typing import Any

PART_NAMES = {1: r"(solve_?)?(part|p)_?(1|one|a)", 2: r"(solve_?)?(part|p)_?(2|two|b)"}
PARSER_NAME = r"parse(_?(input|data|text))?"
MOST_PRINTED = 1 << 16

Function = Callable[..., Any]


class Missing(Exception):
    """There is no such module or function."""


class Printed(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() > 2 * MOST_PRINTED:
            kept = self.getvalue()[-MOST_PRINTED:]
            self.truncate(self.seek(0))
            super().write(kept)
        return super().write(text)


def import_place(place: str) -> Any:
    if not place.endswith(".py"):
        if not util.find_spec(place.partition(".")[0]):
            raise Missing(f"found no module or program named {place}")
        return import_module(place)
    sys.path.insert(0, os.path.dirname(place))
    spec: Any = util.spec_from_file_location(f"<{Path(place).stem.replace('.', '_')}>", place)
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def member(owner: Any, name: str) -> Any:
    if not hasattr(owner, name):
        raise Missing(f"found no function named {name}")
    needs_self = inspect.isclass(owner) and "self" in parameters_of(getattr(owner, name))
    return getattr(owner() if needs_self else owner, name)


def find(owner: Any, pattern: str) -> Function | None:
    names = (name for name in dir(owner) if re.fullmatch(pattern, name, re.IGNORECASE))
    return next(filter(callable, (member(owner, name) for name in names)), None)


def load(solver: bytes | tuple[str, str]) -> tuple[dict[int, Function], Any]:
    """The functions by part, or under 0 the one for whichever parts it likes. And their owner."""
    if isinstance(solver, bytes):
        target = owner = pickle.loads(solver)
    else:
        owner = import_place(solver[0])
        target = reduce(member, filter(None, solver[1].split(".")), owner)
    if callable(target) and not inspect.isclass(target):
        return {0: target}, owner
    functions = {part: found for part, name in PART_NAMES.items() if (found := find(target, name))}
    if not functions:
        raise Missing("found no function, and no part1 or part2")
    return functions, target


def parameters_of(function: Function) -> dict[str, inspect.Parameter]:
    with suppress(TypeError, ValueError):
        return dict(inspect.signature(function).parameters)
    return {"text": inspect.Parameter("text", inspect.Parameter.POSITIONAL_ONLY)}


def guess_way(function: Function) -> str:
    parameters = parameters_of(function)
    needed = [each for each in parameters.values() if each.default is each.empty]
    if {"year", "day", "data"} <= set(parameters) or any(p.kind is p.VAR_KEYWORD for p in needed):
        return "aocd by name"
    if len(needed) == 3 or not parameters:
        return "aocd" if parameters else "nothing"
    first = str(next(iter(parameters.values()))).lower()
    return "path" if re.search("path|file|fn", first) else "lines" if "li" in first else "text"


def bind(function: Function, owner: Any, job: Any, text: str) -> Callable[[], Any]:
    """One call, with its arguments ready."""
    if hasattr(function, "cache_info"):  # functools.cache would remember the answers
        function = inspect.unwrap(function)
    way, (year, day) = job.way or guess_way(function), job.date
    if way == "aocd by name":
        return partial(function, year=year, day=day, data=text.removesuffix("\n"))
    if way == "parsed":
        parse = find(owner, PARSER_NAME) or int  # without a parser, this way fails
        return lambda: function(parse(text))
    arguments: dict[str, Callable[[], tuple[Any, ...]]] = {
        "aocd": lambda: (year, day, text.removesuffix("\n")),
        "nothing": tuple,
        "path": lambda: (saved(text, job.folder),),
        "lines": lambda: (text.splitlines(),),
        "stripped": lambda: (text.removesuffix("\n"),),
        "text": lambda: (text,),
    }
    call = partial(function, *arguments[way]())
    return (lambda: tuple(call())) if inspect.isgeneratorfunction(function) else call


@cache
def saved(text: str, folder: str) -> str:
    path = Path(folder, f"{hash(text)}.letter")
    path.write_bytes(text.encode())
    return str(path)


def plain(value: Any) -> Any:
    """A result as JSON can hold it."""
    if hasattr(value, "part1") and hasattr(value, "part2"):
        value = value.part1, value.part2
    value = value.tolist() if hasattr(value, "tolist") else value
    value = list(value.values()) if isinstance(value, dict) else value
    if isinstance(value, tuple | list) and len(value) == 2:
        return [plain(part) for part in value]
    if isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0:
        return int(value)
    return value if value is None or isinstance(value, str) else [repr(value)[:200]]


def time_calls(calls: list[Callable[[], Any]]) -> tuple[dict[str, Any], list[Any]]:
    """The collector stays on: a solver may make too much garbage to do without."""
    gc.collect(0)
    with redirect_stdout(Printed()) as printed:
        aside, began = time.process_time() - time.thread_time(), time.perf_counter()
        results = [call() for call in calls]
        seconds = time.perf_counter() - began
    aside = time.process_time() - time.thread_time() - aside
    return {"seconds": seconds, "aside": aside, "printed": printed.getvalue()}, results


def answer(job: Any, functions: dict[int, Function], owner: Any) -> dict[str, Any]:
    """Each distinct result, by part, with the index of its text."""
    parts = [part for part in functions if part in (0, *job.parts)]
    if job.way == "batch":  # one of our own engines, which takes all the texts as bytes
        reply, (results,) = time_calls([partial(functions[0], job.texts)])
    else:
        texts = map(cache(bytes.decode), job.texts)  # copies would crowd the processor's cache
        calls = [bind(functions[part], owner, job, text) for text in texts for part in parts]
        reply, results = time_calls(calls)
    values, distinct = map(plain, results), {}
    for index, text in enumerate(job.texts):
        by_part = {part: next(values) for part in parts}
        distinct[text, repr(by_part)] = index, by_part
    way = job.way or guess_way(next(iter(functions.values())))
    return reply | {"results": list(distinct.values()), "way": way}


def serve(given: Any) -> None:
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(given.path, os.O_RDONLY), 0)
    os.dup2(2, 1)
    letter, loaded = Path(f"{given.path}.letter"), None
    while os.read(requests, 1):
        job = pickle.loads(letter.read_bytes())
        try:
            if not loaded:
                sys.argv = [str(job.solver[0]), given.path]
                sys.path += [folder for folder in job.import_path if folder not in sys.path]
                loaded = load(job.solver)
                sys.stdout.flush()
            reply = answer(job, *loaded)
        except Missing as error:
            reply = {"missing": str(error)}
        except BaseException as error:
            lines = traceback.format_exception(error)
            reply = {"error": "".join(line for line in lines if __file__ not in line)}
        letter.write_text(json.dumps(reply))
        os.write(replies, b".")
