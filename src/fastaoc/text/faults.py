"""Find the first thing wrong with a puzzle's rows, and put it into words."""

import re
from collections import Counter

from fastaoc.model import InputError
from fastaoc.text.lines import Line
from fastaoc.text.rules import Rules

BACKSLASH_HINT = "; backslashes may have been lost or doubled, as in a string literal or a chat"


def check_rows(rows: list[Line], rules: Rules) -> None:
    """Raise InputError at the first fault."""
    # The commonest width is the one meant, so a damaged first row is blamed, not the second.
    width = len(rules.layout) or Counter(len(row.text) for row in rows).most_common(1)[0][0]
    foreign = re.compile(f"[^{re.escape(rules.accepted)}]")
    for row in rows:
        if found := foreign.search(row.text):
            raise _misplaced(row, found.start(), rules)
        if len(row.text) != width:
            raise _ragged(row, width, rules)
        if rules.layout:
            _check_layout(row, rules)
    if rules.guards:
        _check_one_guard(rows, rules)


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


def _misplaced(row: Line, offset: int, rules: Rules) -> InputError:
    expected = _choices(rules.tiles)
    if rules.layout:
        within = offset < len(rules.layout)
        expected = _choices(rules.layout[offset]) if within else "the end of the line"
    return row.fault(offset, f"found {_describe(row.text[offset])}, expected {expected}")


def _ragged(row: Line, width: int, rules: Rules) -> InputError:
    length = len(row.text)
    characters = "1 character" if length == 1 else f"{length} characters"
    reason = f"found a {rules.row_name} of {characters}, expected {width}"
    # Escaping loses or doubles a backslash here and there; it does not halve a row.
    if "\\" in rules.tiles and abs(length - width) <= max(2, width // 8, row.text.count("\\")):
        reason += BACKSLASH_HINT
    return row.fault(min(length, width), reason)


def _check_layout(row: Line, rules: Rules) -> None:
    for offset, (tile, allowed) in enumerate(zip(row.text.upper(), rules.layout, strict=True)):
        if tile not in allowed:
            raise _misplaced(row, offset, rules)


def _check_one_guard(rows: list[Line], rules: Rules) -> None:
    guard = re.compile(f"[{re.escape(rules.guards)}]", re.IGNORECASE)
    guards = ((row, found.start()) for row in rows for found in guard.finditer(row.text))
    first, second = next(guards, None), next(guards, None)
    if first is None:
        raise rows[0].fault(0, f"found no guard in the map, expected one {_choices(rules.guards)}")
    if second is not None:
        where = first[0].fault(first[1], "")
        reason = f"the first is at line {where.line}, column {where.column}"
        raise second[0].fault(second[1], f"found a second guard, expected only one; {reason}")
