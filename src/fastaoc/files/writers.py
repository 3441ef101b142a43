"""Write answers as CSV, JSON or JSON Lines. Each yields a chunk's text as soon as it is solved."""

import json
from collections.abc import Iterable, Iterator

from fastaoc.engine.chunks import SolvedChunk
from fastaoc.files.carried import Carried
from fastaoc.files.names import Rename
from fastaoc.model import InputError
from fastaoc.text.csv_text import as_csv_paths, as_csv_text, csv_lines, needs_no_quotes

Parts = tuple[str, ...]  # the names of the answers' columns that are written


def as_csv(
    parts: Parts, carried: Carried, rename: Rename, chunks: Iterable[SolvedChunk]
) -> Iterator[str]:
    fields = ["puzzle", *parts, "notes", "error"]
    yield csv_lines([["file", *fields, *map(as_csv_text, carried.names)]], carried.names)
    plain_row = "%s,%s" + ",%d" * len(parts) + ",,\n"
    for chunk in chunks:
        names, columns = as_csv_paths(rename(chunk)), chunk.columns()
        if not chunk.singly_solved and not carried.names and needs_no_quotes(names):
            # Such rows are half the work without the csv module, and no thread can share that work.
            rows = zip(names, *(columns[field] for field in fields[:-2]), strict=True)
            yield "".join(map(plain_row.__mod__, rows))
            continue
        more = [list(map(_as_cell, values)) for values in carried.values_in(chunk)]
        texts = [cell for cells in more for cell in cells if isinstance(cell, str)]
        rows = zip(names, *(columns[field] for field in fields), *more, strict=True)
        yield csv_lines(rows, names + texts)


def _as_cell(value: object) -> object:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return as_csv_text(value) if isinstance(value, str) else value


def as_json_lines(parts: Parts, carried: Carried, chunks: Iterable[SolvedChunk]) -> Iterator[str]:
    for chunk in chunks:
        yield "".join([f"{line}\n" for line in _json_lines(parts, carried, chunk)])


def as_json(parts: Parts, carried: Carried, chunks: Iterable[SolvedChunk]) -> Iterator[str]:
    yield "["
    comma = ""
    for chunk in chunks:
        if lines := list(_json_lines(parts, carried, chunk)):
            yield f"{comma}\n  " + ",\n  ".join(lines)
            comma = ","
    yield "\n]\n"


def _json_lines(parts: Parts, carried: Carried, chunk: SolvedChunk) -> Iterator[str]:
    rows = zip(chunk.names(), chunk.outcomes(), *carried.values_in(chunk), strict=True)
    for name, outcome, *values in rows:
        if isinstance(outcome, InputError):
            fields = {"error": outcome.detail}
        else:
            fields = {field: getattr(outcome, field) for field in ("puzzle", *parts, "notes")}
        yield json.dumps({"file": name, **fields, **dict(zip(carried.names, values, strict=True))})
