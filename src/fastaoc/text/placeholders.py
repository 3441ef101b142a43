"""What people find in a file where their input should be."""

import re

from fastaoc.model import BLANK, LIKELY, POSSIBLE, InputError
from fastaoc.text.lines import LINE, fault_at

# How a file begins that git has left in place of the real one.
GIT_PLACEHOLDERS = {
    b"\0GITCRYPT": "found a file encrypted by git-crypt, expected a puzzle input; "
    "run `git-crypt unlock`",
    b"version https://git-lfs": "found a Git LFS pointer, expected a puzzle input; "
    "run `git lfs pull`",
}
SITE_MESSAGES = {
    rb"puzzle inputs differ by user": "log-in message",
    rb"please don.{1,6}t repeatedly request": "too-early message",
    rb"404 not found": "not-found message",
    rb"(500 )?internal server error": "server-error message",
}
UP_TO_THE_TITLE = rb"(?s)<.*?<title>\s*"


def find_placeholder(saved: bytes, text: bytes) -> tuple[InputError, int] | None:
    """The fault and its likeness, if the text holds no rows at all."""
    for signature, reason in GIT_PLACEHOLDERS.items():
        if saved.startswith(signature):
            return InputError(reason, 1, 1), POSSIBLE
    if not (first := LINE.search(text)):
        return InputError("found an empty input, expected the rows of a puzzle", 1, 1), BLANK
    opening = text[first.start() : first.start() + 1024].lower()
    if page := re.match(UP_TO_THE_TITLE, opening):
        opening = opening[page.end() :]
    for message, name in SITE_MESSAGES.items():
        if re.match(message, opening):
            reason = f"failed download: found the site's {name}, expected a puzzle input"
            return fault_at(text, first.start(), f"{reason}; download it again"), LIKELY
    return None


def find_binary(text: bytes) -> InputError | None:
    if (zero := text.find(0)) < 0:
        return None
    return fault_at(text, zero, "found binary data (a zero byte), expected text")
