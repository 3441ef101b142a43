"""What the engines and the evidence of 2020/5 share."""

import re
from collections.abc import Callable

from fastaoc.model import Parts

SEATS = 1024


def parts(highest: int, gaps: list[int]) -> Parts:
    """Return both answers, from the highest id and every free seat between two taken ones."""
    if len(gaps) == 1:
        return highest, gaps[0], ()
    if not gaps:
        return highest, None, ("no part 2: no free seat lies between two taken ones",)
    listed = ", ".join(map(str, gaps))
    return highest, None, (f"no part 2: several free seats lie between taken ones: {listed}",)


def seats_in(bitmap: bytes) -> bytes:
    """Give each bit of the tuned kernel's evidence a byte of its own."""
    digits = f"{int.from_bytes(bitmap, 'little'):0{SEATS}b}"[::-1]
    return digits.encode().translate(bytes.maketrans(b"01", b"\0\1"))


def gaps_among(seats: bytes) -> list[int]:
    """List the free seats between two taken ones.

    `seats` has a byte for each seat, which is 1 if it is taken.
    """
    return [gap.start() for gap in re.finditer(rb"(?<=\x01)\x00(?=\x01)", seats)]


def why_no_part2(evidence: Callable[[], list[bytes]]) -> tuple[str, ...]:
    return parts(0, gaps_among(seats_in(evidence()[0])))[2]
