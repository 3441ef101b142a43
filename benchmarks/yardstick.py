"""PyPI's `advent-of-code`, a Rust solver that installs anywhere, with the signature of aocd."""

import advent_of_code


def solve(year, day, data):
    return advent_of_code.solve(year, day, 1, data), advent_of_code.solve(year, day, 2, data)
