"""The share of real-like full-size inputs that each mistake spoils, from `make spoiled`."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.verification.puzzles.variants import Flaw

# By puzzle and mistake, for each form in order: the inputs tried, and those spoiled in each part.
RECORD = Path(__file__).with_name("spoiled.json")


@cache
def recorded() -> Any:
    return json.loads(RECORD.read_bytes())


def share_of(puzzle: Puzzle, flaws: Sequence[Flaw], part: int) -> float:
    """The mean over several forms of one mistake."""
    counts = (recorded()[puzzle.name][m.__name__][m.forms.index(form)] for m, form in flaws)
    return float(mean(each[part] / each[0] for each in counts))


def in_words(share: float | None) -> str:
    if share is None:
        return "No full-size run ended, so there is no telling whether it would cost the star."
    if share == 0:
        return "It would hardly cost the star: it spoiled 0% of the real-like inputs measured."
    if share == 1:
        return "It would cost the star: it spoiled 100% of the real-like inputs measured."
    rounded = max(0.01, round(share, 2)) if share < 0.1 else min(0.95, round(share * 20) / 20)
    return f"It would cost the star on about {rounded:.0%} of real-like full-size inputs."
