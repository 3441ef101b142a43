"""Fast solvers for three Advent of Code puzzles: 2020/5, 2023/16 and 2024/6.

The names in `__all__` are the public interface. Every submodule is private.
"""

# Imported first, so that the checksum of the sources is taken before any of them is loaded.
import fastaoc.runtime.fingerprint  # noqa: F401
from fastaoc.api import explain, race, verify, verify_each
from fastaoc.engine.batches import solve_many
from fastaoc.engine.generation import generate
from fastaoc.engine.single import solve
from fastaoc.files.table import solve_arrow, solve_table
from fastaoc.model import Answer, InputError

__all__ = [
    "Answer",
    "InputError",
    "explain",
    "generate",
    "race",
    "solve",
    "solve_arrow",
    "solve_many",
    "solve_table",
    "verify",
    "verify_each",
]
__version__ = "0.1.0"
