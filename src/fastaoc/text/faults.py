"""Find the first thing wrong with a puzzle's rows, and put it into words."""

import re
from itertools import islice

from fastaoc.model import InputError
from fastaoc.text.lines import Line, fault_at, lines_from
from fastaoc.text.syntax import Syntax
from fastaoc.text.wrapping import Body, wrong_count

BACKSLASH_HINT = "; backslashes may have been lost or doubled, as in a string literal or a chat"


def first_fault(text: bytes, body: Body, syntax: Syntax) -> InputError:
    """Return the first error in a body that is known not to be clean."""
    columns = [_one_of((tiles + tiles.lower()).encode()) for tiles in syntax.layout]
    row = b"".join(columns) or b"%b{%d}" % (_one_of(syntax.accepted), body.width)
    bad_line = re.compile(rb"\n(?![ \t]*+(?:%b[ \t]*+)?(?:\n|\Z))" % row)
    if found := bad_line.search(b"\n" + text[body.start : body.end]):
        line = next(lines_from(text, body.start + found.start()))
        offset, reason = _fault_in_row(line, body.width, syntax)
        return fault_at(text, line.start + offset, reason)
    return wrong_count(text, body) or _fault_in_guards(text, body, syntax)


def _one_of(tiles: bytes) -> bytes:
    return b"[%b]" % re.escape(tiles)


def _fault_in_row(line: Line, width: int, syntax: Syntax) -> tuple[int, str]:
    """Return the fault's offset and reason. Only tiles precede it, so it counts characters too."""
    offset = len(line.text) - len(line.text.lstrip(syntax.accepted))
    if offset == len(line.text):
        if offset != width:
            return min(offset, width), _ragged(line.text, width, syntax)
        letters = zip(line.text.decode().upper(), syntax.layout, strict=True)
        offset = next(n for n, (letter, allowed) in enumerate(letters) if letter not in allowed)
    allowed = "".join(syntax.layout[offset : offset + 1]) if syntax.layout else syntax.tiles
    expected = _choices(allowed) if allowed else "the end of the line"
    character = line.text[offset : offset + 4].decode(errors="ignore")[0]
    return offset, f"found {_describe(character)}, expected {expected}"


def _choices(tiles: str) -> str:
    return f"{' '.join(tiles[:-1])} or {tiles[-1]}"


def _describe(character: str) -> str:
    if character == "\N{REPLACEMENT CHARACTER}":
        return "a byte that is not text"
    if character == " ":
        return "a space"
    if character.isascii() and character.isprintable():
        return f"'{character}'"
    code = f"U+{ord(character):04X}"
    return f"'{character}' ({code})" if character.isprintable() else f"the character {code}"


def _ragged(row: bytes, width: int, syntax: Syntax) -> str:
    characters = "1 character" if len(row) == 1 else f"{len(row)} characters"
    reason = f"found a {syntax.row_name} of {characters}, expected {width}"
    # Wrong escaping changes a row's length only a little, so a large difference gets no hint.
    escaped = "\\" in syntax.tiles and abs(len(row) - width) <= max(2, width // 8, row.count(b"\\"))
    return reason + BACKSLASH_HINT if escaped else reason


def _fault_in_guards(text: bytes, body: Body, syntax: Syntax) -> InputError:
    guard = re.compile(_one_of((syntax.guards + syntax.aliases).encode()))
    places = [found.start() for found in islice(guard.finditer(text, body.start, body.end), 2)]
    if not places:
        reason = f"found no guard in the map, expected one {_choices(syntax.guards)}"
        return fault_at(text, body.start, reason)
    first = fault_at(text, places[0], "")
    where = f"the first is at line {first.line}, column {first.column}"
    return fault_at(text, places[1], f"found a second guard, expected only one; {where}")
