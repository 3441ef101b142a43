"""Write evidence as JSON, a block of cells at a time, so that a large grid takes little memory."""

import json
from collections.abc import Iterator
from typing import IO, Any

from fastaoc.puzzles.picture import Cells


def write_json(fields: dict[str, Any], out: IO[str]) -> None:
    """Write the fields as a JSON object, with one line for each."""
    out.writelines(_members(fields, "{\n  ", ",\n  ", "\n}\n"))


def _members(fields: dict[str, Any], opening: str, between: str, closing: str) -> Iterator[str]:
    for index, (key, value) in enumerate(fields.items()):
        yield f"{between if index else opening}{json.dumps(key)}: "
        if isinstance(value, dict):
            yield from _members(value, "{", ", ", "}")
        elif isinstance(value, Cells):
            yield "["
            for number, block in enumerate(filter(None, value.blocks())):
                if number:
                    yield ", "
                yield json.dumps(block)[1:-1]
            yield "]"
        else:
            yield json.dumps(value)
    yield closing
