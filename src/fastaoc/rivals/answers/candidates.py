"""The printed numbers that could be an answer, each followed over several runs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fastaoc.rivals.answers.places import NUMBER, Number, Place, Value, number_at

LABEL = re.compile(
    r"(?<![a-z])(?:part|pt|p|answer|ans|solution|star|task|puzzle|result)"
    r"(?:[ _#.-]?(?:(0?1|one)|(0?2|two))|[ _](?:(a|i)|(b|ii)))(?![a-z\d]|\.\d)",
    re.IGNORECASE,
)
NO_NUMBER = re.compile(r"( ?[:=]) *(?:[\[{]|[^\d\s][^\d\n]*$)", re.MULTILINE)
TIME_UNIT = re.compile(r"(?:[nuµμm]?s|[a-z]*sec(?:ond)?s?)\b")
VARYING_TEXT = re.compile(rf"(?:{NUMBER})|[FBLR]{{3,}}|[.#^|/\\<>X-]{{3,}}")
LONGEST_RUN = 6  # of numbers on one line, or of lines that look alike; more are a debugging list
FIRST_SEEN, LAST_SEEN = 12, 60  # of the numbers that are not in such lists
LONGEST_ANCHOR = 60  # characters
FARTHEST_INDEX = 30


class Token(NamedTuple):
    """One printed number, in its surroundings."""

    number: Number
    shape: str  # its line, without whatever differs between inputs
    label: int | None  # the part that the text around it names
    is_first_of_label: bool  # it is the first number that has this label
    before: str  # on its line, or else a heading on the line above
    after: str


class Heading(NamedTuple):
    """A label on a line without numbers, which holds for the lines below."""

    part: int
    is_new: bool  # no number has come since


class Candidate(NamedTuple):
    """One printed number, followed over several runs."""

    token: Token  # in the first run
    in_list: bool
    ends_list: bool
    values: tuple[Value, ...]  # in each run
    places: tuple[Place, ...]  # that all give these values; the most telling first


def candidates_in(texts: Sequence[str], repeat: str | None) -> list[Candidate]:
    """Find the numbers that every run's text has in one place.

    `repeat` is a second run on the first input. A number that differs there is no answer.
    """
    found: dict[tuple[Token, tuple[Value, ...]], Candidate] = {}
    for token, in_list, ends_list in _worth_following(list(_tokens(texts[0]))):
        for place in _places_of(token, texts[0]):
            numbers = [place.find(text) for text in (*texts, *filter(None, [repeat]))]
            values = tuple(number.value for number in numbers if number)
            is_steady = not repeat or values[:1] == values[-1:]
            if len(values) == len(numbers) and is_steady and float not in map(type, values):
                key = token, values[: len(texts)]
                places = found[key].places if key in found else ()
                found[key] = Candidate(token, in_list, ends_list, key[1], (*places, place))
    return list(found.values())


def count_numbers(text: str) -> int:
    """Count the numbers outside debugging lists, whose length depends on the input."""
    return sum(not in_list for _, in_list, _ in _worth_following(list(_tokens(text))))


def labels_without_number(text: str) -> dict[int, str]:
    """Find each part's label if something other than a number follows it, as in `Part 2: []`."""
    found = {}
    for label in LABEL.finditer(text):
        if rest := NO_NUMBER.match(text, label.end()):
            found[_part_of(label)] = label[0] + rest[1]
    return found


def is_a_time(token: Token) -> bool:
    """Tell a time by its words. One that is rounded to 0 is the same in every run."""
    return bool(TIME_UNIT.match(token.after) or "time" in token.before.lower())


def is_announced(token: Token) -> bool:
    """Tell a number that its label stands for, as in `Part 2 total: 7` but not `Part 2: gap 7`."""
    words = r"\W*|[^:=]*[:=]\W*" if LABEL.search(token.before) else r"\W*"
    return token.is_first_of_label and bool(re.fullmatch(words, _after_label(token)))


def is_in_brackets(token: Token) -> bool:
    """Tell a number in a list that follows a label."""
    is_open = re.search(r"[\[{][^\]}]*$", _after_label(token))
    return bool(token.label and is_open and "," in token.shape)


def _after_label(token: Token) -> str:
    return LABEL.split(token.before)[-1]


def _part_of(label: re.Match[str]) -> int:
    return 1 if label[1] or label[3] else 2


def _tokens(text: str) -> Iterator[Token]:
    """Yield every number in the text. A label holds to the end of its line, or is a heading."""
    heading, above, offset = None, "", 0
    for line in text.split("\n"):
        labels = list(LABEL.finditer(line))
        matches = [m for m in re.finditer(NUMBER, line) if not _is_within(m, labels)]
        if labels:
            heading = None if matches else Heading(_part_of(labels[-1]), is_new=True)
        yield from _on_line(line, offset, matches, labels, heading, above)
        if matches and heading:
            heading = heading._replace(is_new=False)
        if line.strip():
            is_title = not matches and (labels or line.rstrip().endswith(":"))
            above = _last_words(line) if is_title else ""
        offset += len(line) + 1


def _on_line(
    line: str,
    offset: int,
    matches: list[re.Match[str]],
    labels: list[re.Match[str]],
    heading: Heading | None,
    above: str,
) -> Iterator[Token]:
    shape, last_label = VARYING_TEXT.sub("#", line[:200]).strip() if matches else "", None
    part: int | None
    for index, match in enumerate(matches):
        value, start, end = number_at(match)
        before = _last_words(line[max(0, start - 2 * LONGEST_ANCHOR) : start]) or above
        after = line[end : end + LONGEST_ANCHOR].strip()
        if labels:  # one may also follow its number, as in "5124 (part 1)"
            label = next((each for each in reversed(labels) if each.end() <= start), labels[0])
            part, opens, last_label = _part_of(label), label is not last_label, label
        else:
            part, opens = (
                heading.part if heading else None,
                bool(heading and heading.is_new and not index),
            )
        # A long line may be a sentence with a list in it, as in "6 loops: (6, 3), (7, 6), ...".
        words = (
            f"{_since_number(before)} # {_until_number(after)}"
            if len(matches) > LONGEST_RUN
            else ""
        )
        own_shape = VARYING_TEXT.sub("#", words) if _has_words(words) else shape
        yield Token(
            Number(value, offset + start, offset + end), own_shape, part, opens, before, after
        )


def _since_number(before: str) -> str:
    return re.split(NUMBER, before)[-1].strip()


def _until_number(after: str) -> str:
    return re.split(NUMBER, after)[0].strip()


def _last_words(text: str) -> str:
    text = text.strip()
    return text if len(text) <= LONGEST_ANCHOR else text[-LONGEST_ANCHOR:].split(None, 1)[-1]


def _is_within(match: re.Match[str], labels: list[re.Match[str]]) -> bool:
    return any(label.start() <= match.start() < label.end() for label in labels)


def _worth_following(tokens: list[Token]) -> list[tuple[Token, bool, bool]]:
    """Choose the tokens to follow. Of a debugging list, only the ends are kept.

    Each comes with whether it is in a list, and whether it ends one.
    """
    by_shape = defaultdict[str, list[Token]](list)
    for token in tokens:
        by_shape[token.shape].append(token)
    kept = []
    for alike in by_shape.values():
        labels = Counter(token.label for token in alike if token.is_first_of_label)
        if len(alike) <= LONGEST_RUN * max(1, min(2, alike[0].shape.count("#"))):
            kept += [(token, False, False) for token in alike]
            continue
        kept += [(token, True, token is alike[-1]) for token in (alike[0], *alike[-2:])]
        rare = (t for t in alike if t.label and t.is_first_of_label and labels[t.label] <= 2)
        kept += [(token, False, False) for token in rare]
    kept.sort(key=lambda each: (each[0].number.start, not each[1]))
    labelled = [each for each in kept if each[0].label and each[0].is_first_of_label][-FIRST_SEEN:]
    chosen = {*kept[:FIRST_SEEN], *labelled, *kept[-LAST_SEEN:]}
    return list({each[0]: each for each in kept if each in chosen}.values())


def _places_of(token: Token, text: str) -> Iterator[Place]:
    """Yield the places that describe the token. Those with words survive best, and come first."""
    since_number, until_number = _since_number(token.before), _until_number(token.after)
    labels = list(LABEL.finditer(token.before))
    since_label = token.before[labels[-1].start() :] if labels else ""
    befores = dict.fromkeys(filter(_has_words, (since_label, token.before, since_number)))
    kinds = [Place(0, before=before) for before in befores]
    kinds += [Place(0, after=until_number)] if _has_words(until_number) else []
    kinds += [Place(0, alone=True), Place(0)]
    from_start = []
    for kind in kinds:
        starts = kind.starts_in(text)
        if token.number.start in starts:
            index = starts.index(token.number.start)
            if len(starts) - index <= FARTHEST_INDEX:
                yield kind._replace(index=index - len(starts))
            if index < FARTHEST_INDEX:
                from_start.append(kind._replace(index=index))
    yield from from_start


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))
