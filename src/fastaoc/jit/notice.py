"""Tell a person at a terminal why the first run takes seconds."""

import sys

_said = False


def silence() -> None:
    """For a caller who shows the progress of compiling itself."""
    global _said
    _said = True


def announce_compiling() -> None:
    if not _said and sys.stderr and sys.stderr.isatty():
        silence()
        print("fastaoc: compiling kernels; later runs start at once", file=sys.stderr, flush=True)
