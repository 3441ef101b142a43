"""Write CSV so that a spreadsheet takes none of a user's text for a formula."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

# A sign alone is text, and before digits it makes a number. Japanese Excel also reads wide signs.
FORMULA = re.compile(r"\s*+(?![+-]\d*+(?:\.\d++)?\Z)[=+@\uff1d\uff0b\uff0d\uff20-]")
# The start of a file's name that a spreadsheet would trim, or read as a formula or a number.
NOT_TEXT = re.compile(r"[\s=+@'\uff1d\uff0b\uff0d\uff20]|-.|[\d.,:eE][\d.,:eE-]*\Z", re.DOTALL)
SPLITTERS = ";\t\r"  # which the csv module leaves unquoted


def as_csv_text(cell: str) -> str:
    """Put ' before a text that would be taken for a formula, and leave any other as it is."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def as_csv_paths(paths: list[str]) -> list[str]:
    """Put ./ before each path that a spreadsheet would alter. Unlike a ', it still opens."""
    top, slash, _ = min(paths, default="").partition("/")
    if slash and max(paths).startswith(top + slash) and not NOT_TEXT.match(top + slash):
        return paths  # they all begin with one harmless folder
    return [f"./{path}" if NOT_TEXT.match(path) else path for path in paths]


def needs_no_quotes(texts: Iterable[str]) -> bool:
    joined = "".join(texts)
    return not any(sign in joined for sign in SPLITTERS + ',"\n')


def csv_lines(rows: Iterable[Iterable[object]], texts: Iterable[str]) -> str:
    """Write the rows, with every cell in quotes if one of the user's `texts` could be split.

    A spreadsheet that splits at semicolons or tabs would find a new cell in an unquoted one.
    """
    joined = "".join(texts)
    quoting: Any = csv.QUOTE_ALL if any(sign in joined for sign in SPLITTERS) else csv.QUOTE_MINIMAL
    csv.writer(text := io.StringIO(), quoting=quoting, lineterminator="\n").writerows(rows)
    return text.getvalue()
