"""Decode saved bytes, and find lines in them without splitting the whole text."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from fastaoc.model import InputError

BLANKS = b" \t"
SAMPLE_LINES = 256

LINE = re.compile(rb"[^ \t\n][^\n]*")


class Line(NamedTuple):
    """A line that is not blank, without the blanks around it."""

    text: bytes
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def decode(saved: bytes, errors: str = "replace") -> str:
    """Decode the text. Bad bytes become U+FFFD, so that they are reported where they stand."""
    return saved.decode(json.detect_encoding(saved), errors)


def normalise(saved: bytes) -> bytes:
    """Return UTF-8, with LF after every line and no blanks but spaces and tabs."""
    text = decode(saved).replace("\N{NO-BREAK SPACE}", " ").encode()
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text if text.endswith(b"\n") else text + b"\n"


def lines_from(text: bytes, start: int = 0) -> Iterator[Line]:
    return (Line(found[0].rstrip(BLANKS), found.start()) for found in LINE.finditer(text, start))


def lines_backward(text: bytes) -> Iterator[Line]:
    while text := text.rstrip(BLANKS + b"\n"):
        line = text[text.rfind(b"\n") + 1 :].lstrip(BLANKS)
        text = text.removesuffix(line)
        yield Line(line, len(text))


def line_number(text: bytes, offset: int) -> int:
    return text.count(b"\n", 0, offset) + 1


def fault_at(text: bytes, offset: int, reason: str) -> InputError:
    """Make an error at that byte, with its place as an editor counts it."""
    before = text[text.rfind(b"\n", 0, offset) + 1 : offset]
    return InputError(reason, line_number(text, offset), len(before.decode()) + 1)
