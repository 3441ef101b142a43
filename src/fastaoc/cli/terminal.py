"""Messages for the person at the terminal. They go to stderr, apart from the results."""

import sys

from fastaoc.model import printable

ERASE_LINE = "\r\x1b[K"

status = ""  # the temporary line now on the terminal, such as a progress bar


def show_status(line: str) -> None:
    """Replace the status line. Clear it with "" before writing results to the terminal."""
    global status
    if line != status:
        status = line
        print(ERASE_LINE + line, end="", file=sys.stderr, flush=True)


def say(message: str) -> None:
    show_status("")
    print(printable(message), file=sys.stderr)


def complain(problem: object) -> None:
    say(f"fastaoc: {problem}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
