"""Describe what a puzzle's input looks like, so that it can be recognised and checked."""


class Syntax:
    """The characters and the shape of one puzzle's input."""

    def __init__(
        self,
        row_name: str,
        tiles: str,
        *,
        aliases: str = "",
        layout: tuple[str, ...] = (),
        guards: str = "",
    ) -> None:
        self.row_name = row_name  # what a line is called in messages
        self.tiles = tiles  # every character that a clean row may hold
        self.aliases = aliases  # letters that are read as the tile of the other case
        self.layout = layout  # the tiles allowed in each column, if rows have a fixed width
        self.guards = guards  # tiles of which exactly one must be present
        self.accepted = (tiles + aliases).encode()
        self.unique_tiles = self.accepted.replace(b".", b"")  # tiles that no other puzzle uses
        self.first_tiles = "".join(each[0] for each in layout).encode()  # a row, if it has a layout
        kinds = layout or (tiles,)
        firsts = "".join(kind[0] * len(kind) for kind in kinds)
        self.to_first_tile = bytes.maketrans("".join(kinds).encode(), firsts.encode())
