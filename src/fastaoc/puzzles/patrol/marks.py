"""What the tuned kernels write down about each cell of the route, in one byte.

bits 0 to 3   the headings with which the guard stood there
bits 4 to 6   MET plus the heading with which she first entered it, or NEVER at her start
bit 7         an obstruction there traps her (complete only if the caller wants evidence)
"""

NEVER, MET = 0, 0b100

HEADING_BITS = 0b1111
FIRST_VISIT_SHIFT = 4
FIRST_VISIT_BITS = 0b111
TRAP = 0b1000_0000
