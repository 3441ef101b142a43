"""Messages for the person at the terminal. They go to stderr, apart from the results."""

import sys


def printable(text: str) -> str:
    """The text with control characters spelled out, so that a file name cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def complain(problem: object) -> None:
    say(f"fastaoc: {problem}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
