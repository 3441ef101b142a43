"""Python imports this at start-up, in every process of a solver."""

import os
import sys


def install_hooks() -> None:
    """Install the hooks, and take our folder off the import path, where it could hide modules."""
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != here]
    package = sys.modules["_fastaoc"] = type(sys)("_fastaoc")
    package.__path__ = [here]
    for name in ("journal", "hooks"):
        __import__("_fastaoc." + name, fromlist=["install"]).install()


def import_the_hidden_one() -> None:
    """Import the interpreter's own sitecustomize, without which Homebrew's does not work."""
    ours = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = ours


if __name__ == "sitecustomize":
    try:
        install_hooks()
    except Exception:
        if sys.version_info >= (3, 9):  # noqa: UP036  # a command may name an older Python
            sys.excepthook(*sys.exc_info())
            os._exit(1)  # Python would go on, and run the solver on the user's real files
    import_the_hidden_one()
