"""The printed numbers that could be an answer, each followed over several runs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from boltons.iterutils import bucketize

from fastaoc.rivals.answers.places import NUMBER, Place, Value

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
    """One printed number, in its surroundings. Tokens sort as they were printed."""

    start: int
    shape: str  # its line, without whatever differs between inputs
    label: int | None  # the part that the text around it names
    is_first_of_label: bool  # it is the first number that has this label
    before: str  # on its line, or else a heading on the line above
    after: str
    in_list: bool = False
    ends_list: bool = False

    def is_a_time(self) -> bool:
        """Tell a time by its words. One that is rounded to 0 is the same in every run."""
        return bool(TIME_UNIT.match(self.after) or "time" in self.before.lower())

    def is_announced(self) -> bool:
        """Tell a number that its label stands for, as in `Part 2 total: 7`, not `Part 2: gap 7`."""
        words = r"\W*|[^:=]*[:=]\W*" if LABEL.search(self.before) else r"\W*"
        return self.is_first_of_label and bool(re.fullmatch(words, LABEL.split(self.before)[-1]))

    def is_in_brackets(self) -> bool:
        """Tell a number in a list that follows a label."""
        is_open = re.search(r"[\[{][^\]}]*$", LABEL.split(self.before)[-1])
        return bool(self.label and is_open and "," in self.shape)


class Candidate(NamedTuple):
    """One printed number, followed over several runs."""

    token: Token  # in the first run
    values: tuple[Value, ...]  # in each run
    places: tuple[Place, ...]  # that all give these values; the most telling first

    @property
    def varies(self) -> bool:
        return len(set(self.values)) > 1


def found_in(texts: Sequence[str], repeat: str | None) -> Iterator[Candidate]:
    """Find the numbers that every run's text has in one place.

    `repeat` is a second run on the first input. A number that differs there is no answer.
    """
    for token in _worth_following(texts[0]):
        by_values: dict[tuple[Value, ...], list[Place]] = {}
        for place in _places_of(token, texts[0]):
            numbers = [place.find(text) for text in (*texts, repeat or texts[0])]
            values = tuple(number.value for number in numbers if number)
            if all(numbers) and values[0] == values[-1] and float not in map(type, values):
                by_values.setdefault(values[:-1], []).append(place)
        yield from (Candidate(token, values, tuple(each)) for values, each in by_values.items())


def count_numbers(text: str) -> int:
    """Count the numbers outside debugging lists, whose length depends on the input."""
    return sum(not token.in_list for token in _worth_following(text))


def labels_without_number(text: str) -> dict[int, str]:
    """Find each part's label if something other than a number follows it, as in `Part 2: []`."""
    rests = ((label, NO_NUMBER.match(text, label.end())) for label in LABEL.finditer(text))
    return {_part_of(label): label[0] + rest[1] for label, rest in rests if rest}


def _part_of(label: re.Match[str]) -> int:
    return 1 if label[1] or label[3] else 2


def _tokens(text: str) -> Iterator[Token]:
    """Yield every number in the text. A label holds to the end of its line, or is a heading."""
    heading, last_label, above, offset = None, None, "", 0
    for line in text.split("\n"):
        labels = list(LABEL.finditer(line))
        unlabelled = LABEL.sub(lambda label: " " * len(label[0]), line)
        spans = [match.span() for match in re.finditer(NUMBER, unlabelled)]
        if labels:
            heading = None if spans else labels[-1]
        for start, end in spans:
            before = _last_words(line[max(0, start - 2 * LONGEST_ANCHOR) : start]) or above
            after = line[end : end + LONGEST_ANCHOR].strip()
            # A label may also follow its number, as in "5124 (part 1)".
            label = [heading, *labels[:1], *(each for each in labels if each.end() <= start)][-1]
            part, is_new = _part_of(label) if label else None, label not in (None, last_label)
            shape, last_label = _shape(line, len(spans), before, after), label
            yield Token(offset + start, shape, part, is_new, before, after)
        if line.strip():
            is_title = not spans and (labels or line.rstrip().endswith(":"))
            above = _last_words(line) if is_title else ""
        offset += len(line) + 1


def _shape(line: str, numbers: int, before: str, after: str) -> str:
    """Return a number's shape. A long line may hold a sentence, as in `6 loops: (6, 3), ...`."""
    words = f"{_since_number(before)} # {_until_number(after)}" if numbers > LONGEST_RUN else ""
    return VARYING_TEXT.sub("#", words if has_words(words) else line[:200]).strip()


def _since_number(before: str) -> str:
    return re.split(NUMBER, before)[-1].strip()


def _until_number(after: str) -> str:
    return re.split(NUMBER, after)[0].strip()


def _last_words(text: str) -> str:
    text = text.strip()
    return text if len(text) <= LONGEST_ANCHOR else text[-LONGEST_ANCHOR:].split(None, 1)[-1]


def _worth_following(text: str) -> list[Token]:
    """Choose the tokens to follow. Of a debugging list, only the ends are kept."""
    kept = []
    for shape, alike in bucketize(_tokens(text), "shape").items():
        if len(alike) <= LONGEST_RUN * max(1, min(2, shape.count("#"))):
            kept += alike
            continue
        labels = Counter(token.label for token in alike if token.is_first_of_label)
        rare = [token for token in alike if token.is_first_of_label and labels[token.label] <= 2]
        ends = (token for token in (alike[0], *alike[-2:]) if token not in rare)
        kept += rare + [each._replace(in_list=True, ends_list=each is alike[-1]) for each in ends]
    kept.sort()
    labelled = [token for token in kept if token.is_first_of_label]
    return sorted({*kept[:FIRST_SEEN], *labelled[-FIRST_SEEN:], *kept[-LAST_SEEN:]})


def _places_of(token: Token, text: str) -> Iterator[Place]:
    """Yield the places that describe the token. Those with words survive best, and come first."""
    since_number, until_number = _since_number(token.before), _until_number(token.after)
    labels = list(LABEL.finditer(token.before))
    since_label = token.before[labels[-1].start() :] if labels else ""
    befores = dict.fromkeys(filter(has_words, (since_label, token.before, since_number)))
    kinds = [Place(0, before=before) for before in befores]
    kinds += [Place(0, after=until_number)] if has_words(until_number) else []
    kinds += [Place(0, alone=True), Place(0)]
    from_start = []
    for kind in kinds:
        starts = kind.starts_in(text)
        if token.start in starts:
            index = starts.index(token.start)
            if len(starts) - index <= FARTHEST_INDEX:
                yield kind._replace(index=index - len(starts))
            if index < FARTHEST_INDEX:
                from_start.append(kind._replace(index=index))
    yield from from_start


def has_words(text: str) -> bool:
    return any(map(str.isalpha, text))
