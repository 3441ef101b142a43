"""Fast solvers for three Advent of Code puzzles: 2020/5, 2023/16 and 2024/6.

The names in `__all__` are the public interface. Every submodule is private.
"""

from fastaoc.model import Answer, InputError
from fastaoc.puzzles.samples import generate
from fastaoc.solver.batches import solve_many
from fastaoc.solver.explanation import explain
from fastaoc.solver.single import solve

__all__ = ["Answer", "InputError", "explain", "generate", "solve", "solve_many"]
__version__ = "0.1.0"
