"""Complete an invocation that works: which parts it answers, by which channel, and where."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from fastaoc.rivals import answers
from fastaoc.rivals.attempts import Attempt, Search, as_observed
from fastaoc.rivals.invocation import Channel, Form, Invocation
from fastaoc.rivals.placing import Experiment
from fastaoc.rivals.probes import example_of

CHANNELS = (Channel.RESULT, Channel.STDOUT, Channel.STDERR)  # the first is preferred among equals


class Located(NamedTuple):
    invocation: Invocation  # whose parts are empty if no answer was found
    is_sure: bool  # it has said which is which, or the user has, or a number was the expected one
    doubts: tuple[str, ...] = ()


def locate_answers(search: Search, attempt: Attempt, limit: float) -> Located:
    invocation, said = as_observed(attempt), search.ways.overrides.places()
    returned = answers.returned_parts(attempt.good_runs[0][1].returned)
    if returned and not said:
        return Located(_with_returned_parts(invocation, returned), True)
    experiments = _experiments(search, attempt, limit)
    placings = {
        c: each.place(invocation.parts, search.ways.target.hint) for c, each in experiments.items()
    }

    def merit(channel: Channel) -> tuple[bool, ...]:
        placing = placings[channel]
        return bool(placing.matched), bool(experiments[channel].varying), bool(placing.places)

    channel = max(placings, key=merit)
    places, matched, doubts = placings[channel]
    places |= {part: (said[part],) for part in said if part in invocation.parts}
    invocation = replace(invocation, channel=channel, places=places, parts=tuple(sorted(places)))
    return Located(invocation, True) if said else Located(invocation, bool(matched), doubts)


def _with_returned_parts(invocation: Invocation, returned: Mapping[int, Any]) -> Invocation:
    """A library leaves a part out by not setting it. A function's None is a missing answer."""
    is_library = invocation.form == Form.LIBRARY
    answered = [part for part in returned if returned[part] is not None or not is_library]
    parts = tuple(part for part in invocation.parts if part in answered)
    return replace(invocation, channel=Channel.PARTS, parts=parts)


def _experiments(search: Search, attempt: Attempt, limit: float) -> dict[Channel, Experiment]:
    cases, outputs = zip(*attempt.good_runs, strict=True)
    repeat, experiments = search.run(attempt.invocation, cases[0], limit), {}
    for channel in CHANNELS if attempt.invocation.is_called else CHANNELS[1:]:
        texts = [answers.text_in(output, channel) for output in outputs]
        again = None if repeat.failure else answers.text_in(repeat, channel)
        experiments[channel] = Experiment(cases, texts, again, example_of(search.puzzle))
    return experiments
