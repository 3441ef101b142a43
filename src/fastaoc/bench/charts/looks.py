"""The labels, colours and axes that all panels share."""

from binascii import crc32
from typing import Any

from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from fastaoc.bench.contenders import BATCHED, TABLED
from fastaoc.bench.results import Row, Run
from fastaoc.model import printable
from fastaoc.render.palette import BLUE, GREEN, ORANGE, PURPLE, SKY, VERMILION
from fastaoc.render.text import duration

# By name, and by whether it has several threads: its part in the story, and its colour.
STORY = {
    ("python", False): ("Pure Python", "#6E6E6E"),
    ("direct", False): ("The same algorithm, compiled by Numba", ORANGE),
    ("direct", True): ("The same algorithm, with prange on {} threads", VERMILION),
    ("tuned", False): ("The better algorithm", BLUE),
    ("tuned", True): ("The better algorithm, with prange on {} threads", "#003A5C"),
    (BATCHED, False): ("... many inputs in one call", SKY),
    (BATCHED, True): ("... many inputs on {} threads", "#2A93B8"),
    (TABLED, False): ("... a table in one call", "#7FCDBB"),
    (TABLED, True): ("... a table on {} threads", "#1D7F73"),
}
RIVAL_COLOURS = (GREEN, PURPLE, "#7B3294", "#8C510A", "#A0A000", "#C51B7D", "#000000", "#4D9221")
LONGEST_NAME = 40
GRID = "#E8E8E8"


def _key(row: Row) -> tuple[str, bool]:
    is_threaded = (row.thread_limit or 1) > 1
    return row.name, is_threaded and (row.name, True) in STORY and not row.rival


class Colours:
    """A rival's colour follows from its name, so that it stays from one chart to the next."""

    def __init__(self, run: Run) -> None:
        self._by_key = {key: colour for key, (_, colour) in STORY.items()}
        for key in sorted({_key(row) for _, row in run.rows()} - set(STORY)):
            first = crc32(key[0].encode(errors="replace")) % len(RIVAL_COLOURS)
            choices = RIVAL_COLOURS[first:] + RIVAL_COLOURS[:first]
            self._by_key[key] = min(choices, key=list(self._by_key.values()).count)

    def of(self, row: Row) -> str:
        return self._by_key[_key(row)]


def name_of(row: Row) -> str:
    """It speaks of no threads."""
    if (row.name, False) in STORY and not row.rival:
        return STORY[row.name, False][0]
    name = printable(row.name)
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 3]}..."


def label_of(row: Row) -> str:
    """It speaks only of threads that were really used."""
    if (row.threads or 1) == 1:
        idle = row.threads and (row.thread_limit or 1) > 1
        return name_of(row) + (f", allowed {row.thread_limit} threads" if idle else "")
    if _key(row)[1]:
        return STORY[_key(row)][0].format(row.threads)
    return f"{name_of(row)}, on {row.threads} threads"


def in_story_order(row: Row) -> tuple[int, str, int]:
    order = list(STORY)
    place = order.index(_key(row)) if _key(row) in STORY and not row.rival else len(order)
    return place, row.name, row.thread_limit or 0


def in_time_units(axis: Any) -> None:
    axis.set_major_locator(LogLocator(numticks=12))
    axis.set_major_formatter(FuncFormatter(lambda s, _: duration(s, lambda n: f"{n:g}")))
    axis.set_minor_formatter(NullFormatter())


def set_title(axes: Any, title: str) -> None:
    axes.set_title(printable(title), loc="left", size=10, weight="bold")
