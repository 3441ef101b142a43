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
from fastaoc.rivals.answers import candidates
from fastaoc.rivals.answers.candidates import LONGEST_RUN, Candidate, Token, has_words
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
) -> AnswerSpec:
    """Find where the answers are in these runs.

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
        labelled = sum(c.token.is_announced() and c.varies for c in placing.chosen.values())
        merits[channel] = has_said, is_right, labelled, bool(locator.varying), bool(placing.places)
    best = max(merits, key=merits.__getitem__)
    chosen, places, matched, doubts, contenders = placings[best]
    # A channel that comes earlier may have lost only because its numbers are not right.
    for channel in takewhile(lambda channel: channel != best, placings):
        for part, other in placings[channel].chosen.items():
            is_lucky = part in matched and chosen[part].token.label != part
            if is_lucky and other.varies and other.values != chosen[part].values:
                contenders[part] = other
    unsure = {p: _contest(p, chosen[p], other) for p, other in contenders.items() if p not in said}
    notes = (*(() if said else doubts.values()), *unsure.values())
    places |= {part: (place,) for part, place in said.items()}
    return AnswerSpec(best, places, notes, tuple(unsure))


def _contest(part: int, ours: Candidate, other: Candidate) -> str:
    """Show both places that a part could be at, each with the option that chooses it."""

    def choice(candidate: Candidate) -> str:
        options = filter(None, (place.as_option() for place in candidate.places))
        quoted = (shlex.quote(f"--answer{part}={each}") for each in options)
        return f"{candidate.places[0].describe()} ({next(quoted, 'give it a label')})"

    return f"Part {part} could be {choice(ours)}, which is right, or {choice(other)}. Say which."


class Locator:
    """Chooses each part's number in what a solver printed for a few cases."""

    def __init__(
        self, cases: Sequence[Case], printed: Sequence[str], repeat: str | None, example: Case
    ) -> None:
        texts = list(map(without_colours, printed))
        self.cases, self.first_text = cases, texts[0]
        seen = list(candidates.found_in(texts, repeat and without_colours(repeat)))
        self._of_examples = {*EXAMPLE_ANSWERS[example.answer.puzzle], *example.answer[1:3]}
        likely = list(filter(self._may_be_answer, seen))
        self.varying = [c for c in likely if c.varies]
        self.candidates = likely if self.varying else seen  # an example's answers may be all it has
        # A label that was copied from part 1's program may be untrue. Two different ones are meant.
        self.labels_bind = {1, 2} <= {c.token.label for c in self.varying}

    def place(self, parts: tuple[int, ...], hint: int | None) -> Placing:
        """Place the parts: the sure ones first, or else a guess, and then the other beside it."""
        likeliest = tuple(part for part in parts if part == hint) or parts
        chosen = self._sure_ones(parts) or self._first_guess(likeliest)
        for part in parts:
            if set(chosen) == {3 - part} and (other := self._beside(chosen[3 - part], part, hint)):
                chosen[part] = other
        matched = frozenset(part for part in chosen if self._matches(chosen[part], part))
        places = {part: chosen[part].places for part in sorted(chosen)}
        for part, label in candidates.labels_without_number(self.first_text).items():
            if part in parts and set(chosen) == {3 - part} and not hint:
                places[part] = (Place(-1, before=label),)  # where its answer is missing
        only = hint or (parts[0] if len(parts) == 1 else None)
        doubtful = (p for p in parts if chosen and (p in chosen or p not in places))
        doubts = {p: doubt for p in doubtful if (doubt := self._doubt(chosen, p, only))}
        return Placing(chosen, places, matched, doubts, self._contenders(chosen, matched))

    def _may_be_answer(self, candidate: Candidate) -> bool:
        """Rule out an example's answer, a list after a label, and the count of the input's rows."""
        pairs = zip(candidate.values, self.cases, strict=True)
        counts_rows = all(abs((v or 0) - len(case.text.split())) <= 1 for v, case in pairs)
        is_example = not candidate.varies and candidate.values[0] in self._of_examples
        is_aside = candidate.token.is_in_brackets() if candidate.token.label else counts_rows
        return not (is_example or is_aside) or any(self._matches(candidate, p) for p in (1, 2))

    def _distance(self, candidate: Candidate, part: int) -> float:
        """Measure how far it lies from the part's answers: from 0 for the same to about 1."""
        pairs = zip(candidate.values, (x.expected(part) or 0 for x in self.cases), strict=True)
        gaps = [1 if a is None else min(1, abs(a - b) / max(abs(a), b, 1)) for a, b in pairs]
        return (median(gaps) + sum(gaps) / len(gaps)) / 2

    def _matches(self, candidate: Candidate, part: int) -> bool:
        pairs = zip(candidate.values, self.cases, strict=True)
        return 2 * sum(value == case.expected(part) for value, case in pairs) >= len(self.cases)

    def _is_near(self, candidate: Candidate, part: int) -> bool:
        return self._distance(candidate, part) < min(PLAUSIBLE, self._distance(candidate, 3 - part))

    def _nearest(self, among: Sequence[Candidate], part: int) -> Candidate | None:
        """Choose the nearest to the part. Among equals, prefer its label, and then the last."""

        def rank(c: Candidate) -> tuple[float, bool, bool, int]:
            return self._distance(c, part), c.token.label != part, c.token.in_list, -c.token.start

        return min(among, key=rank, default=None)

    def _free_for(self, part: int) -> list[Candidate]:
        return [c for c in self.candidates if not (self.labels_bind and c.token.label == 3 - part)]

    def _sure_ones(self, parts: tuple[int, ...]) -> dict[int, Candidate]:
        """Find the sure parts. One in a list counts if that ends in an answer, as bare ones do."""
        sure = {part: found for part in parts if (found := self._sure_of(part))}
        ends = {c.token.shape for c in sure.values() if c.token.ends_list}
        return {p: c for p, c in sure.items() if not c.token.in_list or c.token.shape in ends}

    def _sure_of(self, part: int) -> Candidate | None:
        """Find what is labelled as the part and near it, or else what is the right number."""
        free = [c for c in self._free_for(part) if c.varies or len(c.values) == 1]
        close = [c for c in free if c.varies and self._distance(c, part) < CLOSE]
        exact = [c for c in free if self._matches(c, part)]
        if all(c.token.in_list for c in exact) and not all(c.token.in_list for c in close):
            exact = []  # the list is its working, and the answer stands apart from it
        tokens = {candidate.token for candidate in self.varying}
        if part == 1 and len(tokens) == 2 and tokens == {candidate.token for candidate in exact}:
            exact = [c for c in exact if c.token == min(tokens)]  # part 2 repeats it
        swapped = [c for c in free if self.labels_bind and self._matches(c, 3 - part)]
        return self._nearest(_labelled(close, part) or exact or _labelled(swapped, part), part)

    def _first_guess(self, parts: tuple[int, ...]) -> dict[int, Candidate]:
        """Guess for a solver with no answer right: two like numbers in order, or the best one."""
        pool = [c for c in self.varying if not c.token.in_list or c.token.ends_list]
        if not (tokens := sorted({c.token for c in pool})):
            return self._unchanging(parts)
        if len(tokens) == len(parts) == 2 and self._is_pair(pool, *tokens):
            pools = {p: [c for c in pool if c.token == t] for p, t in enumerate(tokens, 1)}
            return {part: c for part in pools if (c := self._nearest(pools[part], part))}
        pool += [c for c in self.candidates if c.token.is_first_of_label and not c.token.in_list]
        best = {p: c for p in parts if (c := self._nearest(_labelled(pool, p) or pool, p))}
        has_few = len(tokens) <= MOST_BARE_NUMBERS
        credible = [part for part in best if has_few or self._stands_out(best[part], part)]

        def misfit(part: int) -> tuple[bool, bool, float]:
            distance = self._distance(best[part], part)
            return distance > CLOSE, best[part].token.label != part, distance

        return {part: best[part] for part in sorted(credible, key=misfit)[:1]}

    def _is_pair(self, pool: Sequence[Candidate], first: Token, last: Token) -> bool:
        """Tell two answers in their order from two lines of progress that end in part 1."""
        ends_in_part1 = any(c.token == last and self._distance(c, 1) < CLOSE / 3 for c in pool)
        is_progress = ends_in_part1 and has_words(first.shape)
        return _stand_alike(first, last) and not is_progress and not self.labels_bind

    def _stands_out(self, candidate: Candidate, part: int) -> bool:
        """Return whether it is labelled, or last, or near the answer."""
        is_last = candidate.token == self.candidates[-1].token
        return bool(candidate.token.label) or is_last or self._distance(candidate, part) < PLAUSIBLE

    def _unchanging(self, parts: tuple[int, ...]) -> dict[int, Candidate]:
        """Go by the labels or the last numbers, for a solver that always prints the same."""
        last = list({c.token: c for c in self.candidates if not c.token.in_list}.values())
        has_few = len(last) <= MOST_BARE_NUMBERS
        bare = last[-len(parts) :] if has_few else []
        firsts = (c for c in self.candidates if c.token.is_first_of_label)
        opening = {c.token.label: c for c in firsts if has_few or c.token.is_announced()}
        labelled = {part: opening[part] for part in parts if part in opening}
        return labelled or dict(zip(parts, bare, strict=False))

    def _spare(self, taken: Candidate, part: int) -> list[Candidate]:
        """Return what is left for the part. A worded line that repeats the other one is not."""
        left = [c for c in self._free_for(part) if c.token != taken.token]
        echoes = [c for c in left if c.values == taken.values and has_words(c.token.shape)]
        return [c for c in left if c not in echoes or c.token.label == part]

    def _beside(self, taken: Candidate, part: int, hint: int | None) -> Candidate | None:
        """Find this part's number, which is not right, by how it stands to the other part's."""
        spare = self._spare(taken, part)
        labelled = [c for c in _labelled(spare, part) if c.varies or c.token.is_first_of_label]
        if hint:
            return self._nearest(labelled, part)
        near = [c for c in spare if not c.token.in_list and c.varies and self._is_near(c, part)]
        in_order = [c for c in spare if (c.token > taken.token) == (part == 2)]
        alike = _if_alone([c for c in in_order if _stand_alike(c.token, taken.token)])
        if part == 1:
            alike = [c for c in alike if not taken.token.in_list and c.values != taken.values]
        # The one number that comes after part 1's is part 2's, however it is worded.
        later = _if_alone([c for c in in_order if part == 2 and not c.token.is_a_time()])
        follower = [c for c in later if not c.token.in_list and c.values[0] is not None]
        return self._nearest(labelled + near + alike or follower, part)

    def _contenders(
        self, chosen: dict[int, Candidate], matched: frozenset[int]
    ) -> dict[int, Candidate]:
        """Find the later numbers that we would have taken for an answer, had they been right."""
        totals = tuple(case.answer.part1 + (case.answer.part2 or 0) for case in self.cases)
        known = {totals, *(candidate.values for candidate in chosen.values())}
        found = {}
        for other in self.varying:
            is_aside = other.values in known or other.token.in_list or other.token.is_a_time()
            if not is_aside and (parts := [p for p in matched if self._contends(other, chosen, p)]):
                found[min(parts, key=lambda part: self._distance(other, part))] = other
        return found

    def _contends(self, other: Candidate, chosen: dict[int, Candidate], part: int) -> bool:
        """Return whether a later number could be the part's: it is near, or follows all answers."""
        ours, token = chosen[part].token, other.token
        if token < ours or token.label == 3 - part:
            return False
        if ours.label == part and ours.is_first_of_label:  # then only the same label can contend
            is_rival = token.label == part and (token.is_announced() or not ours.is_announced())
            return is_rival and (self._is_near(other, part) or token.shape == ours.shape != "#")
        is_last = ours == max(candidate.token for candidate in chosen.values())
        is_below = "\n" in self.first_text[ours.start : token.start]
        return self._is_near(other, part) or (is_last and is_below)

    def _doubt(self, chosen: dict[int, Candidate], part: int, hint: int | None) -> str | None:
        """Say what the user should know, if the part's place is no more than a guess."""
        if part not in chosen:
            spare = self._spare(chosen[3 - part], part) if not hint else []
            best = self._nearest([c for c in spare if c.varies and not c.token.in_list], part)
            advice = f"is meant for part {part}, say so with --answer{part}."
            return f"If {best.places[0].describe()} {advice}" if best else None
        ours, other = chosen[part], chosen.get(3 - part)
        is_apart = other and ours.token.shape != other.token.shape
        is_in_row = ours.token.in_list and ours.token.shape.count("#") > LONGEST_RUN
        if is_in_row or (is_apart and ours.token.is_in_brackets()):
            return f"Part {part} was read from a list of numbers, whose others were not judged."
        is_placed = ours.token.label == part or self._matches(ours, part) or hint
        is_far = not other and self._distance(ours, part) > CLOSE
        if is_placed or (self.varying and not is_apart and not is_far):
            return None
        return f"Part {part}'s number is a guess. If it skips that part, use --part {3 - part}."


def _labelled(among: Sequence[Candidate], part: int) -> list[Candidate]:
    return [candidate for candidate in among if candidate.token.label == part]


def _if_alone(among: list[Candidate]) -> list[Candidate]:
    """Return the candidates if they are all readings of one printed number, and else none."""
    return among if len({candidate.token for candidate in among}) == 1 else []


def _stand_alike(first: Token, second: Token) -> bool:
    """Return whether two numbers are on one line, or on two that differ in numbers only."""
    return first.shape == second.shape and (first.shape.count("#") <= 2 or has_words(first.shape))
