"""What a function returned, as JSON can hold it."""

from __future__ import annotations

from typing import Any


def is_whole_number(value: Any) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and value % 1 == 0


def one_answer(value: Any) -> int | str | dict[str, str] | None:
    """A number may come with other things, as in `return len(cells), cells`."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, tuple) and len(numbers := list(filter(is_whole_number, value))) == 1:
        value = numbers[0]
    if isinstance(value, (list, set)) and len(value) == 1:
        (value,) = value
    if is_whole_number(value):
        return int(value)
    return value if value is None or isinstance(value, str) else {"other": repr(value)[:200]}


def one_or_two_answers(value: Any) -> Any:
    """Two come as a list."""
    if hasattr(value, "part1") and hasattr(value, "part2"):
        value = value.part1, value.part2
    value = value.tolist() if hasattr(value, "tolist") else value
    value = list(value.values()) if isinstance(value, dict) else value
    if isinstance(value, (tuple, list)) and len(value) == 2:
        return list(map(one_answer, value))
    return one_answer(value)
