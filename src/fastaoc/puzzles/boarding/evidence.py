"""The seat map that explains the answers. Rows and columns count from 0 here, as on the passes."""

from typing import Any, NamedTuple

from fastaoc.model import Parts
from fastaoc.puzzles.boarding.puzzle import SEATS, gaps_among, seats_in
from fastaoc.puzzles.picture import Mark, Panel, Picture, Pin, Run

COLUMNS = 8
MARKS = {0: Mark(".", "blank", "empty"), 1: Mark("#", "path", "taken")}


class Cabin(NamedTuple):
    parts: Parts
    seats: bytes  # 1 for each that is taken

    def evidence(self) -> dict[str, Any]:
        return {
            "highest": describe(self.parts[0]),
            "free": [describe(seat) for seat in gaps_among(self.seats)],
            "taken": [seat for seat, taken in enumerate(self.seats) if taken],
        }

    def picture(self) -> Picture:
        """Draw the seat map with the plane on its side, since that fits a screen better."""
        gaps = gaps_among(self.seats)
        pins = [pin(self.parts[0], "H", "focus", f"highest seat: {in_words(self.parts[0])}")]
        for seat in gaps:
            label = f"free seat: {in_words(seat)}" if len(gaps) <= 4 else "free seats"
            pins.append(pin(seat, "F", "finding", label))
        cells = b"".join(self.seats[column::COLUMNS] for column in range(COLUMNS))
        axes = ("column", "row")
        return Picture([Panel("The seat map", SEATS // COLUMNS, cells, MARKS, pins, 0, axes)])


def describe(seat: int) -> dict[str, int]:
    return {"row": seat // COLUMNS, "column": seat % COLUMNS, "id": seat}


def in_words(seat: int) -> str:
    return ", ".join(f"{name} {number}" for name, number in describe(seat).items())


def pin(seat: int, glyph: str, role: str, label: str) -> Pin:
    return Pin(seat % COLUMNS, seat // COLUMNS, Mark(glyph, role, label))


def examine(text: bytes, run: Run) -> Cabin:
    parts, (bitmap,) = run(text)
    return Cabin(parts, seats_in(bitmap))
