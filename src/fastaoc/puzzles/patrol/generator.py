"""A map with a long route, which a map of random obstacles almost never has.

The kernels of `plan` lay the route first. More obstacles are then scattered off the route.
"""

import ctypes

from fastaoc.puzzles.catalogue import DRAW_MAP, LAY_ROUTE, PATROL, address_of
from fastaoc.puzzles.dice import Dice
from fastaoc.runtime.callables import callback

SCATTERED_SHARE = 14  # in 256, of the cells off the route

WORD, POINTER = ctypes.c_int64, ctypes.c_void_p
LayRoute = ctypes.PYFUNCTYPE(WORD, POINTER, WORD, WORD, POINTER)  # keeps the GIL, to roll the dice
DrawMap = ctypes.CFUNCTYPE(WORD, POINTER, WORD, POINTER)


def generate(dice: Dice, size: int) -> bytes:
    plan = ctypes.create_string_buffer((size + 2) * (size + 1) + 1)  # with room for a frame
    window = min(size, PATROL.official_size)
    LayRoute(address_of(LAY_ROUTE))(plan, size, window, callback(dice.fraction))
    scattered = dice.scatter(size * size, {b"#": SCATTERED_SHARE}, b".")
    start = DrawMap(address_of(DRAW_MAP))(plan, size, scattered)
    return ctypes.string_at(ctypes.byref(plan, start), PATROL.text_size(size))
