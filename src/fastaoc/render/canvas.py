"""What all images share: the check for matplotlib, its settings, and saving a figure as bytes."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastaoc.model import CommandError

# What matplotlib would write of the date and of itself.
METADATA = {"png": ("Software",), "svg": ("Date", "Creator"), "pdf": ("CreationDate", "Creator")}
SETTINGS = {
    "figure.dpi": 160,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.w_pad": 0.1,  # inches
    "figure.constrained_layout.h_pad": 0.1,
    "svg.hashsalt": "fastaoc",  # makes the same figure the same file
    "text.parse_math": False,
}
NO_MATPLOTLIB = (
    "pictures need matplotlib: run `pip install matplotlib`, "
    'or `pip install ".[plot]"` in the fastaoc folder'
)


def require_matplotlib() -> None:
    """Raise CommandError if matplotlib is missing.

    MPLBACKEND is unset first. A command run from a notebook inherits the notebook's backend, which
    may not be installed here.
    """
    os.environ.pop("MPLBACKEND", None)
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise CommandError(NO_MATPLOTLIB) from None


@contextmanager
def own_settings(more: dict[str, Any] | None = None) -> Iterator[None]:
    """Use our matplotlib settings in place of the user's, which might require LaTeX."""
    from matplotlib import style

    with style.context(["default", SETTINGS, more or {}]):
        yield


def render(figure: Any, form: str) -> bytes:
    """Return the image's bytes.

    They omit the date and the creator, so that a figure is reproducible.
    """
    content = io.BytesIO()
    figure.savefig(content, format=form, metadata=dict.fromkeys(METADATA[form]))
    return content.getvalue()
