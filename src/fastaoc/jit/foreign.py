"""Call someone else's shared library in a native loop, so that `bench` times only its own work."""

import numpy as np

from fastaoc.jit.builtins import call_c
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import address_of, span_at
from fastaoc.runtime.protocol import FOREIGN_ROW


@kernel
def call_each(function: int, table: int, rows: int) -> int:
    """A row has a text's address, its size, and room for both parts."""
    cells = span_at(table, np.int64, FOREIGN_ROW * rows)
    for first in range(0, len(cells), FOREIGN_ROW):
        call_c(function, (cells[first], cells[first + 1], address_of(cells, first + 2)))
    return rows
