"""Find where a solver prints its answers, by running it on a few inputs whose answers all differ.

An answer is a number that is the same in two runs on one input, and changes with the input. That
rules out times, days and an example's answers. Each part then gets the candidate that lies nearest
to it. A wrong answer must be placed as surely as a right one, and a debugging number must not be
taken for an answer, so a candidate that is never right needs a label or a telling position.
"""

import re
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from fastaoc.rivals.printout import Place, without_colours
from fastaoc.rivals.sightings import (
    LONGEST_RUN,
    Sighting,
    Token,
    is_a_time,
    labels_without_number,
    sightings_in,
)
from fastaoc.rivals.trial import Case

CLOSE, PLAUSIBLE = 0.15, 0.3  # distances, as a share of the larger number
MOST_BARE_NUMBERS = 4  # both parts of an example, and then of the input
# The answers to the puzzles' own examples, which many solvers print as well.
EXAMPLE_ANSWERS = {"2020/5": (119, 357, 567, 820), "2023/16": (46, 51), "2024/6": (41, 6)}


class Placing(NamedTuple):
    places: dict[int, tuple[Place, ...]]
    matched: frozenset[int] = frozenset()  # the parts whose number was the expected one
    doubts: tuple[str, ...] = ()  # for the user


class Experiment:
    def __init__(
        self, cases: Sequence[Case], printed: Sequence[str], repeat: str | None, example: Case
    ) -> None:
        """`repeat` is a second printout for the first case. aocd hands out the `example`."""
        self.cases = cases
        texts = list(map(without_colours, printed))
        seen = sightings_in(texts, repeat and without_colours(repeat))
        # What follows a label in brackets is a list to be read by eye, unless it holds the answer.
        self.sightings = [
            s
            for s in seen
            if not _is_in_brackets(s.token) or any(self._matches(s, p) for p in (1, 2))
        ]
        self.empty_labels = labels_without_number(texts[0])
        self.of_examples = {*EXAMPLE_ANSWERS[example.answer.puzzle], *example.answer[1:3]}
        self.varying = [s for s in self.sightings if _varies(s) and not self._counts_rows(s)]
        # A label that was copied from part 1's program may be untrue. Two different ones are meant.
        self.labels_bind = {1, 2} <= {s.token.label for s in self.varying}

    def place(self, parts: tuple[int, ...], hint: int | None) -> Placing:
        """`hint` is the part that the solver's name speaks of."""
        chosen: dict[int, Sighting] = {}
        for part in parts:
            if sure := self._sure_of(part):
                chosen[part] = sure
        chosen = self._without_list_members(chosen) or self._first_guess(parts, hint)
        for part in parts:
            if chosen and part not in chosen and (other := self._beside(chosen, part, hint)):
                chosen[part] = other
        chosen = chosen or self._unchanging(parts, hint)
        matched = frozenset(part for part in chosen if self._matches(chosen[part], part))
        places = {part: chosen[part].places for part in sorted(chosen)}
        for part, label in self.empty_labels.items() if chosen and not hint else ():
            if part in parts and part not in chosen:
                places[part] = (Place(-1, before=label),)  # where its answer is missing
        only = hint or (parts[0] if len(parts) == 1 else None)
        doubts = (
            self._doubt(chosen, p, only)
            for p in parts
            if chosen and (p in chosen or p not in places)
        )
        return Placing(places, matched, tuple(filter(None, doubts)))

    def _distance(self, sighting: Sighting, part: int) -> float:
        """From 0 for the expected numbers to about 1."""
        pairs = zip(sighting.values, (case.expected(part) or 0 for case in self.cases), strict=True)
        gaps = [1 if a is None else min(1, abs(a - b) / max(abs(a), b, 1)) for a, b in pairs]
        return (median(gaps) + sum(gaps) / len(gaps)) / 2

    def _matches(self, sighting: Sighting, part: int) -> bool:
        pairs = zip(sighting.values, self.cases, strict=True)
        return 2 * sum(value == case.expected(part) for value, case in pairs) >= len(self.cases)

    def _counts_rows(self, sighting: Sighting) -> bool:
        """The number of passes lies near the highest seat, and is often printed."""
        pairs = zip(sighting.values, self.cases, strict=True)
        is_count = all(abs((v or 0) - len(case.text.split())) <= 1 for v, case in pairs)
        return is_count and not sighting.token.label

    def _nearest(self, sightings: Sequence[Sighting], part: int) -> Sighting | None:
        """Among equals, one with the part's label, and then the last."""

        def rank(s: Sighting) -> tuple[float, bool, bool, int]:
            return self._distance(s, part), s.token.label != part, s.in_list, -s.token.number.start

        return min(sightings, key=rank, default=None)

    def _sure_of(self, part: int) -> Sighting | None:
        """What it labels as the part, even if it prints the right number elsewhere."""
        other = 3 - part
        labelled = [s for s in self.varying if s.token.label == part]
        own = [s for s in labelled if self._distance(s, part) < CLOSE]
        swapped = [s for s in labelled if self.labels_bind and self._matches(s, other)]
        free = [s for s in self.sightings if not (self.labels_bind and s.token.label == other)]
        exact = [s for s in free if self._matches(s, part) and (_varies(s) or len(s.values) == 1)]
        unlisted = [s for s in self.varying if not s.in_list and self._distance(s, part) < CLOSE]
        if all(s.in_list for s in exact) and any(s in free for s in unlisted):
            exact = []  # the list is its working, and the answer stands apart from it
        tokens = {sighting.token for sighting in self.varying}
        if part == 1 and len(tokens) == 2 and tokens == {sighting.token for sighting in exact}:
            exact = [s for s in exact if s.token == min(tokens, key=_start)]  # part 2 repeats it
        return self._nearest(own or exact or swapped, part)

    def _without_list_members(self, chosen: dict[int, Sighting]) -> dict[int, Sighting]:
        """A number in a list is an answer only if the list ends in one, as bare answers do."""
        ends = {s.token.shape for s in chosen.values() if s.ends_list}
        return {p: s for p, s in chosen.items() if not s.in_list or s.token.shape in ends}

    def _first_guess(self, parts: tuple[int, ...], hint: int | None) -> dict[int, Sighting]:
        """For a solver that has had no answer right: two bare numbers in order, or the best one."""
        eligible = [s for s in self.varying if not s.in_list or s.ends_list]
        tokens = sorted({s.token for s in eligible}, key=_start)
        is_bare_pair = len(tokens) == 2 and _stand_alike(*(token.shape for token in tokens))
        ends_in_part1 = any(
            s.token in tokens[1:] and self._distance(s, 1) < CLOSE / 3 for s in eligible
        )
        is_bare_pair = is_bare_pair and not (ends_in_part1 and not _is_bare(tokens[0].shape))
        if is_bare_pair and len(parts) == 2 and not hint and not self.labels_bind:
            pools = {p: [s for s in eligible if s.token == t] for p, t in enumerate(tokens, 1)}
            return {part: s for part in pools if (s := self._nearest(pools[part], part))}
        eligible += self._labelled_constants() if eligible else []
        wanted = [part for part in parts if part == hint] or parts
        best = {
            p: s for p in wanted if (s := self._nearest(self._labelled(eligible, p) or eligible, p))
        }
        credible = [part for part in best if self._is_credible(best[part], part, len(tokens))]

        def misfit(part: int) -> tuple[bool, bool, float]:
            distance = self._distance(best[part], part)
            return distance > CLOSE, best[part].token.label != part, distance

        return {part: best[part] for part in sorted(credible, key=misfit)[:1]}

    def _is_credible(self, sighting: Sighting, part: int, choices: int) -> bool:
        """Among many numbers, none of which is near or labelled, there is no telling."""
        is_last = sighting.token == max((s.token for s in self.sightings), key=_start)
        is_near = self._distance(sighting, part) < PLAUSIBLE
        return bool(sighting.token.label) or is_last or is_near or choices <= MOST_BARE_NUMBERS

    def _labelled_constants(self) -> list[Sighting]:
        """An answer that is always 0 may follow numbers that vary, such as a progress count."""
        constants = [s for s in self.sightings if not _varies(s) and not s.in_list]
        return [s for s in constants if s.token.opens_label and s.values[0] not in self.of_examples]

    def _labelled(self, sightings: Sequence[Sighting], part: int) -> list[Sighting]:
        return [sighting for sighting in sightings if sighting.token.label == part]

    def _spare(self, chosen: dict[int, Sighting], part: int) -> list[Sighting]:
        """What is left for the part, once the other one is placed."""
        taken = chosen[3 - part]
        left = (s for s in self.sightings if s.token != taken.token and not self._counts_rows(s))
        left = (s for s in left if _varies(s) or s.values[0] not in self.of_examples)
        left = (s for s in left if not (self.labels_bind and s.token.label == 3 - part))
        return [
            s
            for s in left
            if s.values != taken.values or s.token.label == part or _is_bare(s.token.shape)
        ]

    def _beside(self, chosen: dict[int, Sighting], part: int, hint: int | None) -> Sighting | None:
        """The other part's number, which is wrong or is no answer at all."""
        taken, spare = chosen[3 - part], self._spare(chosen, part)
        labelled = [s for s in self._labelled(spare, part) if _varies(s) or s.token.opens_label]
        if hint:
            return self._nearest(labelled, part)
        near = [s for s in spare if not s.in_list and _varies(s) and self._is_near(s, part)]
        in_order = [s for s in spare if _is_in_order(s, taken, part)]
        alike = [s for s in in_order if _stand_alike(s.token.shape, taken.token.shape)]
        is_telling = len({s.token for s in alike}) == 1 and (part == 2 or not taken.in_list)
        alike = [s for s in alike if is_telling and (part == 2 or s.values != taken.values)]
        return self._nearest(labelled + near + alike or self._only_follower(in_order, part), part)

    def _only_follower(self, later: Sequence[Sighting], part: int) -> list[Sighting]:
        """The one number that comes after part 1's is part 2's, however it is worded."""
        answers = [s for s in later if not is_a_time(s.token)]
        is_one = part == 2 and len({s.token for s in answers}) == 1
        return [s for s in answers if is_one and not s.in_list and s.values[0] is not None]

    def _is_near(self, sighting: Sighting, part: int) -> bool:
        return self._distance(sighting, part) < min(PLAUSIBLE, self._distance(sighting, 3 - part))

    def _unchanging(self, parts: tuple[int, ...], hint: int | None) -> dict[int, Sighting]:
        """For a solver that prints the same for every input: its labels, or its last numbers."""
        opening = {s.token.label: s for s in self.sightings if s.token.opens_label}
        if labelled := {part: opening[part] for part in parts if part in opening}:
            return labelled
        last = list({s.token: s for s in self.sightings}.values())
        if not 0 < len(last) <= MOST_BARE_NUMBERS or any(s.in_list for s in last):
            return {}
        wanted = parts if len(last) >= len(parts) and not hint else (hint or parts[0],)
        return dict(zip(wanted, last[-len(wanted) :], strict=True))

    def _doubt(self, chosen: dict[int, Sighting], part: int, hint: int | None) -> str | None:
        """What the user should know, if the part's place is no more than a guess."""
        sighting, other = chosen.get(part), 3 - part
        if sighting is None:
            spare = [s for s in self._spare(chosen, part) if _varies(s) and not s.in_list]
            what = nearest.places[0].describe() if (nearest := self._nearest(spare, part)) else None
            return (
                f"If {what} is meant for part {part}, say so with --answer{part}."
                if what and not hint
                else None
            )
        is_in_row = sighting.in_list and sighting.token.shape.count("#") > LONGEST_RUN
        if is_in_row or (
            _is_in_brackets(sighting.token)
            and len(chosen) == 2
            and sighting.token.shape != chosen[other].token.shape
        ):
            return f"Part {part} was read from a list of numbers, whose others were not judged."
        if sighting.token.label == part or self._matches(sighting, part) or hint:
            return None
        if not self.varying:
            return f"It prints the same for every input, so the number for part {part} is a guess."
        if other in chosen and sighting.token.shape != chosen[other].token.shape:
            return f"Part {part}'s number has no label. If it is no answer, use --part {other}."
        if other not in chosen and self._distance(sighting, part) > CLOSE:
            return (
                f"Its one answer was taken for part {part}. If that is not so, use --part {other}."
            )
        return None


def _is_in_brackets(token: Token) -> bool:
    return bool(token.label and re.search(r"[\[{][^\]}]*$", token.before) and "," in token.shape)


def _start(token: Token) -> int:
    return token.number.start


def _varies(sighting: Sighting) -> bool:
    return len(set(sighting.values)) > 1


def _is_bare(shape: str) -> bool:
    return not any(map(str.isalpha, shape))


def _stand_alike(shape: str, other: str) -> bool:
    """On one line, or on two that differ in their numbers only."""
    return shape == other and (shape.count("#") <= 2 or not _is_bare(shape))


def _is_in_order(sighting: Sighting, taken: Sighting, part: int) -> bool:
    return (sighting.token.number.start > taken.token.number.start) == (part == 2)
