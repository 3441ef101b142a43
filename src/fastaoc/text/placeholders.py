"""Recognise files that hold something else in place of an input, such as a failed download."""

import re

from fastaoc.text.likeness import Likeness, Rejection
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
EMPTY = "found an empty input, expected the rows of a puzzle"
FAILED_DOWNLOAD = "failed download: found the site's {}, expected a puzzle input; download it again"


def placeholder_in(saved: bytes, text: bytes) -> Rejection | None:
    """Reject an empty text, a placeholder of git's, or the site's error page."""
    for signature, reason in GIT_PLACEHOLDERS.items():
        if saved.startswith(signature):
            return Rejection(fault_at(text, 0, reason), Likeness.POSSIBLE)
    if not (first := LINE.search(text)):
        return Rejection(fault_at(text, 0, EMPTY), Likeness.POSSIBLE)
    opening = text[first.start() : first.start() + 1024].lower()
    if page := re.match(UP_TO_THE_TITLE, opening):
        opening = opening[page.end() :]
    for message, name in SITE_MESSAGES.items():
        if re.match(message, opening):
            error = fault_at(text, first.start(), FAILED_DOWNLOAD.format(name))
            return Rejection(error, Likeness.LIKELY)
    return None
