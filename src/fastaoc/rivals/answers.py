"""From what came of a run to the solver's answers, by the places that its invocation records."""

import re
from collections.abc import Mapping
from typing import Any

from fastaoc.rivals.child.lookup import BOTH
from fastaoc.rivals.failures import Failure, Kind, end_of
from fastaoc.rivals.invocation import Channel, Invocation
from fastaoc.rivals.printout import Place, read_answers, without_colours
from fastaoc.rivals.runners import Output
from fastaoc.rivals.trial import Case, Trial

DECLINED = "it returned (None, None), which means that it does not solve this puzzle"
MOST_KEPT = 2000  # characters of what it printed, for a second look at where its answers are
LAST_NUMBER = Place(-1)
LEAST_TELLING = 20  # a smaller number may equal part 1 by chance


def returned_parts(returned: Mapping[int, Any]) -> dict[int, Any] | None:
    """If a function has said which value is which part."""
    whole = returned.get(BOTH)
    by_part = dict(enumerate(whole, 1)) if isinstance(whole, list) else dict(returned)
    if not by_part or BOTH in by_part or any(isinstance(v, dict) for v in by_part.values()):
        return None
    return by_part if isinstance(whole, list) or None not in by_part.values() else None


def text_in(output: Output, channel: Channel) -> str:
    if channel != Channel.RESULT:
        return output.stderr if channel == Channel.STDERR else output.stdout
    whole = output.returned.get(BOTH)
    if BOTH in output.returned:
        values = whole if isinstance(whole, list) else [whole]
        return "\n".join(str(value) for value in values if isinstance(value, int | str))
    # One function may return its part while the other prints.
    shown = {
        part: x if isinstance(x, int | str) else "nothing" for part, x in output.returned.items()
    }
    lines = (f"part {part}: {value}\n" for part, value in shown.items())
    return "".join([output.stdout, *lines])


def has_numbers(output: Output) -> bool:
    channels = (Channel.STDOUT, Channel.STDERR, Channel.RESULT)
    return any(re.search(r"\d", text_in(output, channel)) for channel in channels)


def has_every_part(output: Output, parts: tuple[int, ...]) -> bool:
    return set(parts) <= (returned_parts(output.returned) or output.returned).keys()


def is_declined(output: Output) -> bool:
    return bool(output.returned.get(BOTH) == [None, None])


def unreadable(output: Output, is_placed: bool = False) -> Failure:
    if is_declined(output):
        return Failure(Kind.DECLINED, DECLINED)
    if others := [value["other"] for value in output.returned.values() if isinstance(value, dict)]:
        return Failure(Kind.UNREADABLE, f"it returned {others[0]}, and not one answer or two")
    if not (printed := end_of(without_colours(output.stdout or output.stderr))):
        return Failure(Kind.UNREADABLE, "it read the input, but printed and returned nothing")
    if is_placed:
        return Failure(Kind.UNREADABLE, f"{printed}\nits answers are missing from this output")
    advice = "say where they are with --answer1 and --answer2"
    return Failure(Kind.UNREADABLE, f"{printed}\nfound no answers in this output; {advice}")


def judge(invocation: Invocation, case: Case, output: Output) -> Trial:
    parts, got = invocation.parts, _answers(invocation, case, output)
    if failure := output.failure:
        # What it gave before it failed counts only if that is right or labelled. A place that is
        # counted from the end means nothing in half a printout.
        labelled = [
            p for p, each in invocation.places.items() if each[0].before and each[0].index == -1
        ]
        is_known = {
            p: x == case.expected(p) or (p in labelled and x is not None) for p, x in got.items()
        }
        got = {part: got[part] for part in got if is_known[part]}
        if len(parts) == 2 and 1 in got and not failure.part:
            failure = failure._replace(part=None if 2 in got else 2)
        got = {} if len(got) == len(parts) else got
    elif all(got.get(part) is None for part in parts) and any(map(case.expected, parts)):
        failure, got = unreadable(output, bool(invocation.places)), {}
    else:
        return Trial(
            case,
            parts,
            {part: got.get(part) for part in parts},
            (),
            text_in(output, invocation.channel)[-MOST_KEPT:],
            len(parts) == 1 and _shows(output, case.expected(3 - parts[0])),
        )
    return Trial(
        case, parts, got, (failure._replace(part=parts[0]) if len(parts) == 1 else failure,)
    )


def _shows(output: Output, answer: int | None) -> bool:
    said = f"{output.stdout} {output.stderr} {list(output.returned.values())}"
    return answer is not None and bool(re.search(rf"(?<![\d.]){answer}(?!\.?\d)", said))


def _answers(invocation: Invocation, case: Case, output: Output) -> dict[int, Any]:
    if invocation.channel == Channel.PARTS or (not invocation.places and output.returned):
        whole = output.returned.get(BOTH)
        values = dict(enumerate(whole, 1)) if isinstance(whole, list) else output.returned
        return {part: _as_number(values[part]) for part in invocation.parts if part in values}
    text = text_in(output, invocation.channel)
    if invocation.places:
        expected = {part: case.expected(part) for part in invocation.places}
        return dict(read_answers(text, invocation.places, expected))
    # It has never ended well, but it may get as far as part 1.
    last = LAST_NUMBER.find(without_colours(text))
    is_part1 = last and last.value == case.expected(1) and case.answer.part1 >= LEAST_TELLING
    return {1: case.answer.part1} if is_part1 and output.failure and 1 in invocation.parts else {}


def _as_number(value: Any) -> object:
    """A text may be an answer, or a sentence that ends in one."""
    if isinstance(value, dict):
        return value["other"]
    number = (
        LAST_NUMBER.find(re.sub(r"(?<=\d),(?=\d{3})", "", value))
        if isinstance(value, str)
        else None
    )
    return number.value if number else value
