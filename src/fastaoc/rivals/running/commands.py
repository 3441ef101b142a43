"""Split a command into words as a shell would, and fill in its blanks."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

FILE, PART, YEAR, DAY = "{}", "{part}", "{year}", "{day}"
NEW_FOLDER = "{new folder}"  # as the value of a variable: an empty folder for each process


def words_of(command: str) -> list[str]:
    """Split the command. A path that exists is one word, and Windows keeps its backslashes."""
    if os.path.exists(command) and not shutil.which(command):
        return [os.path.join(".", command)]
    if os.path.isfile(command):
        return [command]
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if sys.platform == "win32" else "\\"
    try:
        return list(lexer)
    except ValueError as error:
        raise ValueError(f"cannot split {command!r} into words: {error}") from None


def shell_operators_in(command: str) -> set[str]:
    """Return the operators outside quotes, which only a shell would understand."""
    unquoted = re.sub(r"""'[^']*'|"[^"]*"|\\.""", "", command)
    return set() if os.path.exists(command) else set(re.findall(r"\|\|?|&&|[;<>]", unquoted))


def split_settings(words: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """Return the NAME=value pairs in front of a command, and the command's own words."""
    count = next((n for n, word in enumerate(words) if not re.match(r"\w+=", word)), len(words))
    return dict(word.split("=", 1) for word in words[:count]), list(words[count:])


def is_command(text: str) -> bool:
    """Return whether the text begins with a program that can be started, or with a blank."""
    with suppress(ValueError, IndexError):
        program = split_settings(words_of(text))[1][0]
        return "{" in program or bool(shutil.which(program))
    return False


def filled(word: str, blanks: Mapping[str, object]) -> str:
    """Fill in the blanks that are known, and leave any other braces as they are."""
    return re.sub(r"\{\w*\}", lambda blank: str(blanks.get(blank[0], blank[0])), word)
