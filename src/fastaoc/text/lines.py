"""Decode saved bytes into lines that remember their place in the user's editor."""

import codecs
import re
from typing import NamedTuple

from fastaoc.model import InputError

BLANKS = " \t\N{NO-BREAK SPACE}"

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

FAILED_DOWNLOADS = (
    (r"puzzle inputs differ by user", "log-in message"),
    (r"please don.t repeatedly request", "too-early message"),
    (r"404 not found", "not-found message"),
    (r"(500 )?internal server error", "server-error message"),
)


class Line(NamedTuple):
    """A line that is not blank, without the blanks around it."""

    text: str
    number: int
    indent: int

    def fault(self, offset: int, reason: str) -> InputError:
        """An error at the character `offset` of this line's text."""
        return InputError(reason, self.number, self.indent + offset + 1)


def decode(saved: bytes) -> str:
    """Bytes that do not decode become U+FFFD, so that they are reported where they stand."""
    encoding = next((name for mark, name in MARKS if saved.startswith(mark)), "utf-8-sig")
    return saved.decode(encoding, "replace")


def split_lines(text: str) -> list[Line]:
    # str.splitlines would also break at form feeds and the like, where editors do not.
    raw_lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [
        Line(stripped, number, len(raw) - len(raw.lstrip(BLANKS)))
        for number, raw in enumerate(raw_lines, start=1)
        if (stripped := raw.strip(BLANKS))
    ]


def failed_download(text: str) -> str | None:
    """Which of the site's messages the text is, if any."""
    opening = text[:200].lstrip().lower()
    return next((name for start, name in FAILED_DOWNLOADS if re.match(start, opening)), None)


def read_lines(saved: bytes) -> list[Line]:
    """The lines of a text that may hold a puzzle; there is at least one."""
    text = decode(saved)
    if "\0" in text:
        raise _binary(text)
    lines = split_lines(text)
    if not lines:
        raise InputError("found an empty input, expected the rows of a puzzle", 1, 1)
    if message := failed_download(text):
        reason = f"failed download: found the site's {message}, expected a puzzle input"
        raise lines[0].fault(0, f"{reason}; download it again")
    return lines


def _binary(text: str) -> InputError:
    line = split_lines(text[: text.index("\0") + 1])[-1]
    reason = "found binary data (a zero byte), expected text in UTF-8, or UTF-16 with a BOM"
    return line.fault(len(line.text) - 1, reason)
