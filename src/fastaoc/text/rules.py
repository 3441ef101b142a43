"""What a puzzle tells the reader about its inputs."""

from typing import NamedTuple


class Rules(NamedTuple):
    """The characters and the shape of one puzzle's input."""

    row_name: str  # what a line is called in messages
    tiles: str  # every character that a clean row may hold
    telltales: str  # the tiles that no other puzzle uses, commonest first
    stand_ins: str = ""  # letters that are read as the tile of the other case
    layout: tuple[str, ...] = ()  # the tiles allowed in each column, if rows have a fixed width
    guards: str = ""  # tiles of which exactly one must be present

    @property
    def accepted(self) -> str:
        """Every character that may stand for a tile in a saved file."""
        return self.tiles + self.stand_ins
