"""Find where a solver prints its answers, by running it on a few inputs whose answers all differ.

An answer is a number that is the same in two runs on one input, and changes with the input. That
rules out times, days and an example's answers. Each part then gets the candidate that lies nearest
to it. A wrong answer must be placed as surely as a right one, and a debugging number must not be
taken for an answer, so a candidate that is never right needs a label or a telling position.
"""

import shlex
from collections.abc import Mapping, Sequence
from itertools import takewhile
from statistics import median
from typing import NamedTuple

from fastaoc.files.given import Case
from fastaoc.rivals.answers.candidates import (
    LONGEST_RUN,
    Candidate,
    Token,
    candidates_in,
    is_a_time,
    is_announced,
    is_in_brackets,
    labels_without_number,
)
from fastaoc.rivals.answers.judging import AnswerSpec, channels_of, text_in
from fastaoc.rivals.answers.places import Place, without_colours
from fastaoc.rivals.results import RunResult

CLOSE, PLAUSIBLE = 0.15, 0.3  # distances, as a share of the larger number
MOST_BARE_NUMBERS = 4  # both parts of an example, and then of the input
# The answers to the puzzles' own examples, which many solvers print as well.
EXAMPLE_ANSWERS = {"2020/5": (119, 357, 567, 820), "2023/16": (46, 51), "2024/6": (41, 6)}


class Placing(NamedTuple):
    chosen: dict[int, Candidate]
    places: dict[int, tuple[Place, ...]]
    matched: frozenset[int]  # the parts whose number was the expected one
    doubts: dict[int, str]  # for the user
    contenders: dict[int, Candidate]  # by part, a number that could be its answer just as well


def find_answers(
    results: Sequence[RunResult],
    repeat: RunResult,
    parts: tuple[int, ...],
    said: Mapping[int, Place],
    hint: int | None,
    example: Case,
) -> tuple[AnswerSpec, bool]:
    """Find where the answers are in these runs, and say whether any was the expected one.

    `repeat` is a second run on the first input. The user has `said` where some parts are, and
    `hint` is the part that the solver's name speaks of. aocd hands out the `example`.
    """
    cases, placings, merits = [result.case for result in results], {}, {}
    for channel in channels_of(results[0]):  # among equals, the first is preferred
        texts = [text_in(each, channel) for each in results]
        again = None if repeat.failure else text_in(repeat, channel)
        locator = Locator(cases, texts, again, example)
        placing = placings[channel] = locator.place(parts, hint)
        has_said = all(place.find(without_colours(texts[0])) for place in said.values())
        is_right = bool(placing.matched) and not said
        labelled = sum(is_announced(c.token) and _varies(c) for c in placing.chosen.values())
        varies = bool(locator.varying)
        merits[channel] = has_said, is_right, labelled, varies, bool(placing.places)
    best = max(merits, key=merits.__getitem__)
    chosen, places, matched, doubts, contenders = placings[best]
    # A channel that comes earlier may have lost only because its numbers are not right.
    for channel in takewhile(lambda channel: channel != best, placings):
        for part, other in placings[channel].chosen.items():
            is_lucky = part in matched and chosen[part].token.label != part
            if is_lucky and _varies(other) and other.values != chosen[part].values:
                contenders[part] = other
    unsure = {p: _contest(p, chosen[p], other) for p, other in contenders.items() if p not in said}
    notes = (*(() if said else doubts.values()), *unsure.values())
    places |= {part: (place,) for part, place in said.items()}
    return AnswerSpec(best, places, notes, tuple(unsure)), bool(matched)


def _contest(part: int, ours: Candidate, other: Candidate) -> str:
    """Show both places that a part could be at, each with the option that chooses it."""

    def choice(candidate: Candidate) -> str:
        options = filter(None, (place.as_option() for place in candidate.places))
        option = next(
            (shlex.quote(f"--answer{part}={each}") for each in options), "give it a label"
        )
        return f"{candidate.places[0].describe()} ({option})"

    return f"Part {part} could be {choice(ours)}, which is right, or {choice(other)}. Say which."


class Locator:
    """Chooses each part's number in what a solver printed for a few cases."""

    def __init__(
        self, cases: Sequence[Case], printed: Sequence[str], repeat: str | None, example: Case
    ) -> None:
        self.cases = cases
        texts = list(map(without_colours, printed))
        self.first_text = texts[0]
        seen = candidates_in(texts, repeat and without_colours(repeat))
        # What follows a label in brackets is a list to be read by eye, unless it holds the answer.
        self.candidates = [
            c
            for c in seen
            if not is_in_brackets(c.token) or any(self._matches(c, p) for p in (1, 2))
        ]
        self.empty_labels = labels_without_number(texts[0])
        self.of_examples = {*EXAMPLE_ANSWERS[example.answer.puzzle], *example.answer[1:3]}
        self.varying = [c for c in self.candidates if _varies(c) and not self._counts_rows(c)]
        # A label that was copied from part 1's program may be untrue. Two different ones are meant.
        self.labels_bind = {1, 2} <= {c.token.label for c in self.varying}

    def place(self, parts: tuple[int, ...], hint: int | None) -> Placing:
        """Place the parts: the sure ones first, then the other beside it, or else by a guess."""
        chosen: dict[int, Candidate] = {}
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
        doubtful = (p for p in parts if chosen and (p in chosen or p not in places))
        doubts = {p: doubt for p in doubtful if (doubt := self._doubt(chosen, p, only))}
        return Placing(chosen, places, matched, doubts, self._contenders(chosen, matched))

    def _contenders(
        self, chosen: dict[int, Candidate], matched: frozenset[int]
    ) -> dict[int, Candidate]:
        """Find the later numbers that we would have taken for an answer, had they been right."""
        totals = tuple(case.answer.part1 + (case.answer.part2 or 0) for case in self.cases)
        known = {totals, *(candidate.values for candidate in chosen.values())}
        found = {}
        for other in self.varying:
            if other.values not in known and not other.in_list and not is_a_time(other.token):
                parts = [part for part in matched if self._contends(other, chosen, part)]
                if parts:
                    found[min(parts, key=lambda part: self._distance(other, part))] = other
        return found

    def _contends(self, other: Candidate, chosen: dict[int, Candidate], part: int) -> bool:
        """Return whether a later number could be the part's: it is near, or follows all answers."""
        ours, token = chosen[part].token, other.token
        if _start(token) < _start(ours) or token.label == 3 - part:
            return False
        if ours.label == part and ours.is_first_of_label:  # then only the same label can contend
            is_rival = token.label == part and (is_announced(token) or not is_announced(ours))
            return is_rival and (self._is_near(other, part) or token.shape == ours.shape != "#")
        last = max(_start(candidate.token) for candidate in chosen.values())
        is_below_all = "\n" in self.first_text[last : _start(token)]
        return self._is_near(other, part) or (is_below_all and _start(ours) == last)

    def _distance(self, candidate: Candidate, part: int) -> float:
        """Measure how far it lies from the part's answers: from 0 for the same to about 1."""
        pairs = zip(
            candidate.values, (case.expected(part) or 0 for case in self.cases), strict=True
        )
        gaps = [1 if a is None else min(1, abs(a - b) / max(abs(a), b, 1)) for a, b in pairs]
        return (median(gaps) + sum(gaps) / len(gaps)) / 2

    def _matches(self, candidate: Candidate, part: int) -> bool:
        pairs = zip(candidate.values, self.cases, strict=True)
        return 2 * sum(value == case.expected(part) for value, case in pairs) >= len(self.cases)

    def _counts_rows(self, candidate: Candidate) -> bool:
        """Tell the number of passes, which is often printed and lies near the highest seat."""
        pairs = zip(candidate.values, self.cases, strict=True)
        is_count = all(abs((v or 0) - len(case.text.split())) <= 1 for v, case in pairs)
        return is_count and not candidate.token.label

    def _nearest(self, candidates: Sequence[Candidate], part: int) -> Candidate | None:
        """Choose the nearest to the part. Among equals, prefer its label, and then the last."""

        def rank(c: Candidate) -> tuple[float, bool, bool, int]:
            return self._distance(c, part), c.token.label != part, c.in_list, -c.token.number.start

        return min(candidates, key=rank, default=None)

    def _sure_of(self, part: int) -> Candidate | None:
        """Find what is labelled as the part and near it, or else what is the right number."""
        other = 3 - part
        labelled = [c for c in self.varying if c.token.label == part]
        own = [c for c in labelled if self._distance(c, part) < CLOSE]
        swapped = [c for c in labelled if self.labels_bind and self._matches(c, other)]
        free = [c for c in self.candidates if not (self.labels_bind and c.token.label == other)]
        exact = [c for c in free if self._matches(c, part) and (_varies(c) or len(c.values) == 1)]
        unlisted = [c for c in self.varying if not c.in_list and self._distance(c, part) < CLOSE]
        if all(c.in_list for c in exact) and any(c in free for c in unlisted):
            exact = []  # the list is its working, and the answer stands apart from it
        tokens = {candidate.token for candidate in self.varying}
        if part == 1 and len(tokens) == 2 and tokens == {candidate.token for candidate in exact}:
            exact = [c for c in exact if c.token == min(tokens, key=_start)]  # part 2 repeats it
        return self._nearest(own or exact or swapped, part)

    def _without_list_members(self, chosen: dict[int, Candidate]) -> dict[int, Candidate]:
        """Drop the numbers in a list, unless that ends in an answer, as bare answers do."""
        ends = {c.token.shape for c in chosen.values() if c.ends_list}
        return {p: c for p, c in chosen.items() if not c.in_list or c.token.shape in ends}

    def _first_guess(self, parts: tuple[int, ...], hint: int | None) -> dict[int, Candidate]:
        """Guess for a solver with no answer right: two bare numbers in order, or the best one."""
        eligible = [c for c in self.varying if not c.in_list or c.ends_list]
        tokens = sorted({c.token for c in eligible}, key=_start)
        is_bare_pair = len(tokens) == 2 and _stand_alike(*(token.shape for token in tokens))
        ends_in_part1 = any(
            c.token in tokens[1:] and self._distance(c, 1) < CLOSE / 3 for c in eligible
        )
        is_bare_pair = is_bare_pair and not (ends_in_part1 and not _is_bare(tokens[0].shape))
        if is_bare_pair and len(parts) == 2 and not hint and not self.labels_bind:
            pools = {p: [c for c in eligible if c.token == t] for p, t in enumerate(tokens, 1)}
            return {part: c for part in pools if (c := self._nearest(pools[part], part))}
        eligible += self._labelled_constants() if eligible else []
        wanted = [part for part in parts if part == hint] or parts
        best = {
            p: c for p in wanted if (c := self._nearest(self._labelled(eligible, p) or eligible, p))
        }
        credible = [part for part in best if self._is_credible(best[part], part, len(tokens))]

        def misfit(part: int) -> tuple[bool, bool, float]:
            distance = self._distance(best[part], part)
            return distance > CLOSE, best[part].token.label != part, distance

        return {part: best[part] for part in sorted(credible, key=misfit)[:1]}

    def _is_credible(self, candidate: Candidate, part: int, choices: int) -> bool:
        """Return whether it is labelled, last, near the answer, or one of only a few."""
        is_last = candidate.token == max((c.token for c in self.candidates), key=_start)
        is_near = self._distance(candidate, part) < PLAUSIBLE
        return bool(candidate.token.label) or is_last or is_near or choices <= MOST_BARE_NUMBERS

    def _labelled_constants(self) -> list[Candidate]:
        """Find labelled numbers that never change, as an answer that is always 0 does."""
        constants = [c for c in self.candidates if not _varies(c) and not c.in_list]
        return [
            c
            for c in constants
            if c.token.is_first_of_label and c.values[0] not in self.of_examples
        ]

    def _labelled(self, candidates: Sequence[Candidate], part: int) -> list[Candidate]:
        return [candidate for candidate in candidates if candidate.token.label == part]

    def _spare(self, chosen: dict[int, Candidate], part: int) -> list[Candidate]:
        """Return what is left for the part, once the other one is placed."""
        taken = chosen[3 - part]
        left = (c for c in self.candidates if c.token != taken.token and not self._counts_rows(c))
        left = (c for c in left if _varies(c) or c.values[0] not in self.of_examples)
        left = (c for c in left if not (self.labels_bind and c.token.label == 3 - part))
        return [
            c
            for c in left
            if c.values != taken.values or c.token.label == part or _is_bare(c.token.shape)
        ]

    def _beside(
        self, chosen: dict[int, Candidate], part: int, hint: int | None
    ) -> Candidate | None:
        """Find this part's number, which is not right, by how it stands to the other part's."""
        taken, spare = chosen[3 - part], self._spare(chosen, part)
        labelled = [
            c for c in self._labelled(spare, part) if _varies(c) or c.token.is_first_of_label
        ]
        if hint:
            return self._nearest(labelled, part)
        near = [c for c in spare if not c.in_list and _varies(c) and self._is_near(c, part)]
        in_order = [c for c in spare if _is_in_order(c, taken, part)]
        alike = [c for c in in_order if _stand_alike(c.token.shape, taken.token.shape)]
        is_telling = len({c.token for c in alike}) == 1 and (part == 2 or not taken.in_list)
        alike = [c for c in alike if is_telling and (part == 2 or c.values != taken.values)]
        return self._nearest(labelled + near + alike or self._only_follower(in_order, part), part)

    def _only_follower(self, later: Sequence[Candidate], part: int) -> list[Candidate]:
        """Take the one number that comes after part 1's for part 2, however it is worded."""
        answers = [c for c in later if not is_a_time(c.token)]
        is_one = part == 2 and len({c.token for c in answers}) == 1
        return [c for c in answers if is_one and not c.in_list and c.values[0] is not None]

    def _is_near(self, candidate: Candidate, part: int) -> bool:
        return self._distance(candidate, part) < min(PLAUSIBLE, self._distance(candidate, 3 - part))

    def _unchanging(self, parts: tuple[int, ...], hint: int | None) -> dict[int, Candidate]:
        """Go by the labels or the last numbers, for a solver that always prints the same."""
        opening = {c.token.label: c for c in self.candidates if c.token.is_first_of_label}
        if labelled := {part: opening[part] for part in parts if part in opening}:
            return labelled
        last = list({c.token: c for c in self.candidates}.values())
        if not 0 < len(last) <= MOST_BARE_NUMBERS or any(c.in_list for c in last):
            return {}
        wanted = parts if len(last) >= len(parts) and not hint else (hint or parts[0],)
        return dict(zip(wanted, last[-len(wanted) :], strict=True))

    def _doubt(self, chosen: dict[int, Candidate], part: int, hint: int | None) -> str | None:
        """Say what the user should know, if the part's place is no more than a guess."""
        candidate, other = chosen.get(part), 3 - part
        if candidate is None:
            spare = [c for c in self._spare(chosen, part) if _varies(c) and not c.in_list]
            what = nearest.places[0].describe() if (nearest := self._nearest(spare, part)) else None
            return (
                f"If {what} is meant for part {part}, say so with --answer{part}."
                if what and not hint
                else None
            )
        is_in_row = candidate.in_list and candidate.token.shape.count("#") > LONGEST_RUN
        if is_in_row or (
            is_in_brackets(candidate.token)
            and len(chosen) == 2
            and candidate.token.shape != chosen[other].token.shape
        ):
            return f"Part {part} was read from a list of numbers, whose others were not judged."
        if candidate.token.label == part or self._matches(candidate, part) or hint:
            return None
        if not self.varying:
            return f"It prints the same for every input, so the number for part {part} is a guess."
        if other in chosen and candidate.token.shape != chosen[other].token.shape:
            return f"Part {part}'s number has no label. If it is no answer, use --part {other}."
        if other not in chosen and self._distance(candidate, part) > CLOSE:
            return (
                f"Its one answer was taken for part {part}. If that is not so, use --part {other}."
            )
        return None


def _start(token: Token) -> int:
    return token.number.start


def _varies(candidate: Candidate) -> bool:
    return len(set(candidate.values)) > 1


def _is_bare(shape: str) -> bool:
    return not any(map(str.isalpha, shape))


def _stand_alike(shape: str, other: str) -> bool:
    """Return whether two numbers are on one line, or on two that differ in numbers only."""
    return shape == other and (shape.count("#") <= 2 or not _is_bare(shape))


def _is_in_order(candidate: Candidate, taken: Candidate, part: int) -> bool:
    return (candidate.token.number.start > taken.token.number.start) == (part == 2)
