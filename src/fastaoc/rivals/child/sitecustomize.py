"""Python imports this at start-up, in every process of a solver."""

import os
import sys


def install_hooks() -> None:
    """Our folder leaves the import path, where its modules could hide those of the solver."""
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != here]
    package = sys.modules["_fastaoc"] = type(sys)("_fastaoc")
    package.__path__ = [here]
    on_request = ["numba_watch"] if os.environ.get("FASTAOC_WATCH_NUMBA") else []
    for name in ("journal", "offline", "redirect", *on_request):
        __import__(f"_fastaoc.{name}", fromlist=["install"]).install()


def import_the_hidden_one() -> None:
    """The interpreter may have a sitecustomize of its own. Homebrew's does not work without it."""
    ours = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = ours


if __name__ == "sitecustomize":
    install_hooks()
    import_the_hidden_one()
