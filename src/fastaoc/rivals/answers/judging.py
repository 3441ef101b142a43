"""Read a run's answers from where they were found to be, and set them against the expected ones."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

from fastaoc.rivals.answers.places import Place, read_answers, without_colours
from fastaoc.rivals.child.lookup import BOTH
from fastaoc.rivals.launch import parts_in_words
from fastaoc.rivals.results import Failure, Kind, RunResult, Trial, abridged

DECLINED = "it returned (None, None), which means that it does not solve this puzzle"
MOST_KEPT = 2000  # characters of what it printed, for a second look at where its answers are
LAST_NUMBER = Place(-1)


class Channel(Enum):
    """The way by which a solver gives its answers."""

    STDOUT = auto()
    BOTH_STREAMS = auto()  # standard error, and then standard output
    RESULT = auto()  # one returned value, which is read as if it were printed
    PARTS = auto()  # a returned value for each part


class AnswerSpec(NamedTuple):
    """Where a program's or a function's answers are."""

    channel: Channel
    # Each part has all the places that fitted the experiment, the most telling first.
    places: Mapping[int, tuple[Place, ...]] = {}
    doubts: tuple[str, ...] = ()  # about this reading, for the user
    unsure: tuple[int, ...] = ()  # the parts whose number was preferred only for being right

    def describe(self, parts: tuple[int, ...]) -> list[str]:
        """Say where the answers are, in a clause for each."""
        if self.channel == Channel.PARTS:
            return [f"it returned {parts_in_words(parts)}"]
        where = {
            Channel.BOTH_STREAMS: ", counting standard error",
            Channel.RESULT: " in what it returned",
        }
        places = ((part, each[0].describe()) for part, each in sorted(self.places.items()))
        return [f"part {part} is {place}{where.get(self.channel, '')}" for part, place in places]


def judge(result: RunResult, parts: tuple[int, ...], spec: AnswerSpec | None) -> Trial:
    """Make a trial of a run. Without a `spec`, the solver has never yet ended well."""
    case, got = result.case, _answers(result, parts, spec)
    if result.failure:
        return _failed(result, result.failure, parts, _trusted(got, result, spec))
    if all(got.get(part) is None for part in parts) and any(map(case.expected, parts)):
        return _failed(result, unreadable(result, bool(spec and spec.places)), parts, {})
    printed = text_in(result, spec.channel if spec else Channel.STDOUT)[-MOST_KEPT:]
    shows_other_part = len(parts) == 1 and _shows(result, case.expected(3 - parts[0]))
    got = {part: got.get(part) for part in parts}
    return Trial(case, parts, got, (), printed, shows_other_part)


def _trusted(got: dict[int, Any], result: RunResult, spec: AnswerSpec | None) -> dict[int, Any]:
    """Keep what a failed run gave only if that is right or labelled.

    A place that is counted from the end means nothing in half a printout.
    """
    places = spec.places if spec else {}
    labelled = [part for part, each in places.items() if each[0].before and each[0].index == -1]
    return {
        part: number
        for part, number in got.items()
        if number == result.case.expected(part) or (part in labelled and number is not None)
    }


def _failed(
    result: RunResult, failure: Failure, parts: tuple[int, ...], got: dict[int, Any]
) -> Trial:
    """Blame the failure on the only part, or on part 2 if only part 1 was answered."""
    if len(parts) == 1:
        failure = failure._replace(part=parts[0])
    elif list(got) == [1] and not failure.part:
        failure = failure._replace(part=2)
    return Trial(result.case, parts, {} if len(got) == len(parts) else got, (failure,))


def _answers(result: RunResult, parts: tuple[int, ...], spec: AnswerSpec | None) -> dict[int, Any]:
    if spec and spec.channel != Channel.PARTS:
        expected = {part: result.case.expected(part) for part in spec.places}
        return dict(read_answers(text_in(result, spec.channel), spec.places, expected))
    values = _by_part(result.returned)
    return {part: _as_number(values[part]) for part in parts if part in values}


def _by_part(returned: Mapping[int, Any]) -> dict[int, Any]:
    whole = returned.get(BOTH)
    return dict(enumerate(whole, 1)) if isinstance(whole, list) else dict(returned)


def _as_number(value: Any) -> object:
    """Read a returned value. A text may be an answer, or a sentence that ends in one."""
    if isinstance(value, dict):
        return value["other"]
    if not isinstance(value, str):
        return value
    number = LAST_NUMBER.find(re.sub(r"(?<=\d),(?=\d{3})", "", value))
    return number.value if number else value


def _shows(result: RunResult, answer: int | None) -> bool:
    said = f"{result.stdout} {result.stderr} {list(result.returned.values())}"
    return answer is not None and bool(re.search(rf"(?<![\d.]){answer}(?!\.?\d)", said))


def returned_parts(result: RunResult) -> dict[int, Any] | None:
    """Return a function's value for each part, if it has said which is which."""
    by_part = _by_part(result.returned)
    if not by_part or BOTH in by_part or any(isinstance(v, dict) for v in by_part.values()):
        return None
    return by_part if BOTH in result.returned or None not in by_part.values() else None


def text_in(result: RunResult, channel: Channel) -> str:
    """Return what came by that channel, as text."""
    if channel != Channel.RESULT:
        return result.stdout if channel == Channel.STDOUT else f"{result.stderr}\n{result.stdout}"
    if BOTH in result.returned:
        values = _by_part(result.returned).values()
        return "\n".join(str(value) for value in values if isinstance(value, int | str))
    # One function may return its part while the other prints.
    lines = (
        f"part {part}: {value if isinstance(value, int | str) else 'nothing'}\n"
        for part, value in result.returned.items()
    )
    return "".join([result.stdout, *lines])


def channels_of(result: RunResult) -> list[Channel]:
    """Return the channels in which its answers may be, the likeliest first."""
    first = [Channel.RESULT] if result.returned else []
    last = [Channel.BOTH_STREAMS] if result.stderr else []
    return [*first, Channel.STDOUT, *last]


def has_numbers(result: RunResult) -> bool:
    return any(re.search(r"\d", text_in(result, channel)) for channel in Channel)


def has_every_part(result: RunResult, parts: tuple[int, ...]) -> bool:
    return set(parts) <= (returned_parts(result) or result.returned).keys()


def is_declined(result: RunResult) -> bool:
    return bool(result.returned.get(BOTH) == [None, None])


def unreadable(result: RunResult, is_placed: bool = False) -> Failure:
    """Say why a run that ended well has no answers."""
    if is_declined(result):
        return Failure(Kind.DECLINED, DECLINED)
    if others := [value["other"] for value in result.returned.values() if isinstance(value, dict)]:
        return Failure(Kind.UNREADABLE, f"it returned {others[0]}, and not one answer or two")
    if not (printed := abridged(without_colours(result.stdout or result.stderr))):
        return Failure(Kind.UNREADABLE, "it read the input, but printed and returned nothing")
    if is_placed:
        return Failure(Kind.UNREADABLE, f"{printed}\nits answers are missing from this output")
    advice = "say where they are with --answer1 and --answer2"
    return Failure(Kind.UNREADABLE, f"{printed}\nfound no answers in this output; {advice}")
