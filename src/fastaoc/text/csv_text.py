"""A user's text as a cell of a CSV."""


def as_csv_text(cell: str) -> str:
    """A spreadsheet must never take it for a formula."""
    return f"'{cell}" if cell and not cell[0].isalnum() else cell
