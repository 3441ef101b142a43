"""The rules of 2023/16 in small steps, each of which a mistake can bend.

Lit tiles are the bits of an integer, and what follows a split is worked out once, so that a
full-size grid takes under a second.
"""

from functools import cached_property

from fastaoc.puzzles.beams.baseline import Beam, edge_entries
from fastaoc.verification.puzzles.variants import Variant

RIGHT, LEFT, DOWN, UP = STEPS = ((0, 1), (0, -1), (1, 0), (-1, 0))
FIRST_ENTRY = (0, 0, *RIGHT)
Step = tuple[int, int]
Beams = tuple[Beam, ...]


class Rules(Variant):
    def tile(self, row: int, column: int) -> str:
        return self.rows[row][column]

    def is_inside(self, row: int, column: int) -> bool:
        return 0 <= row < self.height and 0 <= column < self.width

    def steps_from(self, tile: str, down: int, across: int) -> list[Step]:
        if tile in "/\\":
            return [(-across, -down) if tile == "/" else (across, down)]
        if tile == ("|" if across else "-"):
            return [UP, DOWN] if across else [LEFT, RIGHT]
        return [(down, across)]

    def onward(self, beam: Beam, tile: str | None = None) -> Beams:
        row, column, was_down, was_across = beam
        beams: Beams = ()
        for down, across in self.steps_from(tile or self.tile(row, column), was_down, was_across):
            if self.is_inside(row + down, column + across):
                beams += ((row + down, column + across, down, across),)
        return beams

    def bit_of(self, beam: Beam) -> int:
        """Return the bit of the beam's tile, with room for a row and a column outside each side."""
        return 1 << (beam[0] + 1) * (self.width + 2) + beam[1] + 1

    @cached_property
    def _trails(self) -> dict[Beam, tuple[int, Beams]]:
        return {}

    def _trail(self, beam: Beam) -> tuple[int, Beams]:
        """Return what a beam lights until it splits, leaves or circles, and the next beams."""
        if beam not in self._trails:
            lit, seen = 0, set[Beam]()
            beams: Beams = (beam,)
            while len(beams) == 1 and beams[0] not in seen:
                seen.add(beams[0])
                lit |= self.bit_of(beams[0])
                beams = self.onward(beams[0])
            self._trails[beam] = lit, beams
        return self._trails[beam]

    def lit_by(self, beams: Beams) -> int:
        lit, waiting, seen = 0, list(beams), set(beams)
        while waiting:
            trail, further = self._trail(waiting.pop())
            lit |= trail
            waiting += [beam for beam in further if beam not in seen]
            seen.update(further)
        return lit

    def shine(self, entry: Beam) -> int:
        """Return the tiles that one entry lights."""
        return self.lit_by((entry,))

    def count(self, entry: Beam) -> int:
        return self.shine(entry).bit_count()

    def entries(self) -> list[Beam]:
        return edge_entries(self.height, self.width)

    def part1(self) -> int | None:
        return self.count(FIRST_ENTRY)

    def part2(self) -> int | None:
        return max(map(self.count, self.entries()), default=None)
