"""Measure what share of real-like full-size inputs each mistake spoils. Run it with `make spoiled`.

`fastaoc verify` quotes the result, which is kept in the package. Only the mistakes that the record
lacks are measured, unless some are named on the command line.
"""

import json
import sys
import time
from functools import cache
from itertools import islice

from fastaoc import solve
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.puzzles.dice import Dice
from fastaoc.verification.diagnosis import SPOILED
from fastaoc.verification.puzzles.catalogue import CASES, RULES
from fastaoc.verification.puzzles.variants import Flaw, with_flaws

GRIDS, LISTS = 40, 400
# A form that is slow to simulate gets fewer inputs. The record has how many.
SECONDS_FOR_A_FORM, LEAST_INPUTS = 18, 3
# A mistake that bends only these methods can share the plain rules' slow step with the others.
CHOOSING = {"candidates", "entries", "part1", "part2"}
SLOW_STEPS = {"traps", "shine"}


@cache
def plain_steps(rules, text):
    plain = rules(text)
    return {name: cache(getattr(plain, name)) for name in SLOW_STEPS if hasattr(plain, name)}


def count_spoiled(flaw, answers):
    """The inputs tried, and those on which each part comes out wrong or not at all."""
    tried, spoiled, until = 0, [0, 0], time.process_time() + SECONDS_FOR_A_FORM
    bent = {name for name, member in vars(flaw.mistake).items() if callable(member)}
    for text, answer in answers.items():
        variant = with_flaws(text, flaw)
        if bent <= CHOOSING:
            vars(variant).update(plain_steps(flaw.mistake.__base__, text))
        tried += 1
        for part in (1, 2):
            spoiled[part - 1] += variant.answer(part) != answer[part]
        if tried >= LEAST_INPUTS and time.process_time() > until:
            break
    return [tried, *spoiled]


def save(record):
    """With each mistake on one line."""
    sections = [
        f' "{puzzle}": {{\n'
        + ",\n".join(f'  "{name}": {json.dumps(x, separators=",:")}' for name, x in own.items())
        + "\n }"
        for puzzle, own in record.items()
    ]
    SPOILED.write_text("{\n" + ",\n".join(sections) + "\n}\n")


def main(again):
    record = json.loads(SPOILED.read_text()) if SPOILED.exists() else {}
    for name, puzzle in PUZZLES.items():
        texts = islice(CASES[puzzle].full_size(Dice(0)), LISTS if not puzzle.is_grid else GRIDS)
        answers = {text: solve(text, name) for text in texts}
        mistakes = {
            each.__name__: each for each in RULES[puzzle].__subclasses__() if not each.is_loose
        }
        own = record[name] = {key: x for key, x in record.get(name, {}).items() if key in mistakes}
        for key, mistake in mistakes.items():
            if key in again or len(own.get(key, ())) != len(mistake.forms):
                own[key] = [count_spoiled(Flaw(mistake, form), answers) for form in mistake.forms]
                print(name, key, own[key][:8], flush=True)
                save(record)


if __name__ == "__main__":
    main(sys.argv[1:])
