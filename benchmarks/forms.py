"""What each form of input that the manual lists costs, against clean bytes and the baseline."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from fastaoc import solve, solve_table
from fastaoc.puzzles.catalogue import BOARDING
from turns import full_size, in_turns

BATCH = 40  # times the inputs


def around(above=b"", below=b""):
    return lambda text: above + text + below


def line_ends(end, count=-1):
    return lambda text: text.replace(b"\n", end, count)


def encoded(encoding):
    return lambda text: text.decode().encode(encoding)


def as_array(text):
    return np.frombuffer(text.replace(b"\n", b""), np.uint8).reshape(text.count(b"\n"), -1)


# What is read in place, and then what goes through Python.
IN_PLACE = {
    "`str`": bytes.decode,
    "`str`, without the last newline": lambda text: text.decode().rstrip(),
    "A blank line after": around(below=b"\n"),
    "CRLF": line_ends(b"\r\n"),
}
OTHERS = {
    "`bytearray`": bytearray,
    "An array": as_array,
    "CR": line_ends(b"\r"),
    "Mixed line ends": line_ends(b"\r\n", 50),
    "UTF-8 with a BOM": encoded("utf-8-sig"),
    "UTF-16": encoded("utf-16"),
    "UTF-32": encoded("utf-32"),
    "A blank line before": around(above=b"\n"),
    "Indentation": lambda text: b"    " + text.replace(b"\n", b"\n    "),
    "Trailing blanks": line_ends(b" \n"),
    "Lower case": bytes.lower,
    "A blank line halfway": lambda text: text[:4400] + b"\n" + text[4400:],
    "A blank line after each row": line_ends(b"\n\n"),
    "A title": around(above=b"# Day 5\n"),
    "A row count": lambda text: b"%d\n" % text.count(b"\n") + text,
    "A Markdown fence": around(b"```\n", b"```\n"),
    "Answers below": around(below=b"\n41\n6\n"),
}


def as_files(folder, texts):
    paths = [Path(folder, f"{number}.txt") for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text)
    return paths


def looping(function, inputs):
    return lambda: len(list(map(function, inputs)))


def forms(texts=None):
    """Time passes, whose kernel and baseline are the quickest, so that a form's cost shows most."""
    texts = texts or full_size(BOARDING.name, 16)
    with tempfile.TemporaryDirectory() as folder:
        given = {name: list(map(form, texts)) for name, form in (IN_PLACE | OTHERS).items()}
        for name, inputs in (given | {"`Path`": as_files(folder, texts)}).items():
            assert [solve(each)[:3] for each in inputs] == [solve(text)[:3] for text in texts]
            if name in IN_PLACE:
                clean, inputs = texts * BATCH, inputs * BATCH
                sides = {"clean": looping(solve, clean)}
                sides["clean table"] = partial(solve_table, clean, threads=1)
                sides["table"] = partial(solve_table, inputs, threads=1)
            else:
                sides = {"baseline": looping(BOARDING.baseline.solve, texts)}
            yield name, in_turns(sides | {"form": looping(solve, inputs)}, 100)
