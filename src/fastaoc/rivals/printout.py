"""Find the answers in what a solver printed.

A *reading* gives numbers by part. One number that does not say which part it is goes under ALONE.
"""

import re
from itertools import takewhile

Reading = dict[int, object]
ALONE = 0
MOST_NUMBERS = 4  # both parts of an example, and then of the input

ESCAPE = r"\x1b\[[0-?]*[ -/]*[@-~]"
NOISE = (
    r"(?<![\w.])[\d.]+(e-?\d+)? ?([nuµμm]?s|(milli|micro|nano)?sec(ond)?s?|%)(?!\w)",
    r"\b(time|took|elapsed|duration|runtime)\b[^\d\n,;|)]{0,20}\d[\d.:]*(e-\d+)?",
    r"\d+:\d\d(:\d\d)?(\.\d+)?",
    r"\b(day|year|aoc|code)[ _#]*\d+\b",
    r"\b20\d\d[/-]\d\d?\b",
    r"\S*(/|\\)\S*[a-z]\S*|\S+\.txt\b",
    r"\b(np|numpy)\.\w+\(",
)
NUMBER = r"(?<![\w.])-?(?:0|[1-9]\d{0,17})(?:\.0+)?(?!\.?\w)"
THOUSANDS = r"(?<![\d,])(\d\d?),(\d{3})(?![\d,])"
LABEL = (
    r"(?<![a-z])(?:part|pt|p|answer|ans|solution|star|task|puzzle|result)"
    r"(?:[ _#.-]?(?:(1|one)|(2|two))|[ _](?:(a|i)|(b|ii)))(?!\w|\.\d| *$(?<=answer \d))"
)
EXAMPLE = r"\b(example|sample|test|demo)"
NONE = r"\b(none|null)\b"


def readings_of(printed: str) -> list[Reading]:
    """The likeliest first. There are none if the answers cannot be told from other numbers."""
    text = re.sub(ESCAPE, "", printed).lower().replace("\r", "\n")
    text = re.sub(THOUSANDS, r"\1\2", re.sub(r"\S{200,}", " ", text))
    for noise in NOISE:
        text = re.sub(noise, " ", text)
    lines = text.splitlines()
    real = [line for line in lines if not re.search(EXAMPLE, line)]
    lines = real if any(map(_numbers, real)) else lines
    if labelled := _labelled(lines):
        return [labelled]
    lines = [re.sub(LABEL, " ", line) for line in lines]
    bare = [line for line in lines if len(_numbers(line)) <= 2 and not re.search("[a-z]", line)]
    numbers = _numbers("\n".join(bare))
    return _by_position(numbers if len(numbers) >= 2 else _numbers("\n".join(lines)))


def _numbers(line: str) -> list[int]:
    return [int(number.partition(".")[0]) for number in re.findall(NUMBER, line)]


def _labelled(lines: list[str]) -> Reading:
    """The last answer of each part. A label by itself is a heading for the one number below it."""
    found: Reading = {}
    for index, line in enumerate(lines):
        labels = list(re.finditer(LABEL, line))
        for label, following in zip(labels, [*labels[1:], None], strict=False):
            rest = line[label.end() : following.start() if following else None]
            if len(labels) == 1 and not _numbers(rest) and not re.search(NONE, rest):
                before = line[: label.start()]
                rest = before if _numbers(before) else _below(lines, index)
            numbers = _numbers(re.sub(r"\(.*?\)", "", rest)) or _numbers(rest)
            part = 1 if label[1] or label[3] else 2
            if len(numbers) == 1:
                found[part] = numbers[0]
            elif re.search(NONE, rest):
                found[part] = None
            elif 0 < len(numbers) <= 3 and (said := re.findall(rf"[:=] *({NUMBER})", rest)):
                found[part] = _numbers(said[-1])[0]
    return found


def _below(lines: list[str], index: int) -> str:
    """The last line with a number before the next label, unless numbers abound there."""
    section = takewhile(lambda line: not re.search(LABEL, line), lines[index + 1 :])
    numbered = list(filter(_numbers, section))
    return numbered[-1] if 0 < len(numbered) <= 2 else ""


def _by_position(numbers: list[int]) -> list[Reading]:
    """An example's answers come first, or each before its part's."""
    if not 0 < len(numbers) <= MOST_NUMBERS:
        return []
    if len(numbers) == 1:
        return [{ALONE: numbers[0]}]
    readings: list[Reading] = [{1: numbers[-2], 2: numbers[-1]}]
    if len(numbers) == MOST_NUMBERS:
        readings.append({1: numbers[1], 2: numbers[3]})
    return readings
