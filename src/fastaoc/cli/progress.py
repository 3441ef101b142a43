"""A progress bar on stderr, which appears only on a terminal and only once the work is long.

rich draws the line. It is not left to own the screen, because Ctrl-C ends the process at once and
would leave the cursor hidden.
"""

from __future__ import annotations

import sys
import time

from fastaoc.cli.terminal import printable, say
from fastaoc.model import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any, Self

PATIENCE_SECONDS = 0.5
REDRAW_SECONDS = 0.1
ERASE_LINE = "\r\x1b[K"


class Bar:
    def __init__(self, total: float, label: str, *, at_once: bool = False) -> None:
        self.total, self.label, self.done = total, label, 0.0
        self._enabled = sys.stderr.isatty()
        self._due = time.monotonic() + (0 if at_once else PATIENCE_SECONDS)
        self._progress: Any = None
        self._line, self._drawn = "", False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.erase()

    def advance(self, amount: float = 1, label: str | None = None) -> None:
        self.done += amount
        if self._enabled and (
            time.monotonic() >= self._due or (label and not self._drawn and self._progress)
        ):
            self.label = printable(label or self.label)
            self._draw()
        elif self._line and not self._drawn:
            self._show()

    def tell(self, news: str) -> None:
        self.erase()
        say(news)

    def erase(self) -> None:
        """Call this before writing anything else to the terminal."""
        if self._drawn:
            print(ERASE_LINE, end="", file=sys.stderr, flush=True)
            self._drawn = False

    def _draw(self) -> None:
        progress = self._progress = self._progress or _new_progress(self.total)
        progress.update(progress.task_ids[0], completed=self.done, description=self.label)
        if progress.console.is_dumb_terminal:
            self._enabled = False
            return
        with progress.console.capture() as drawing:
            progress.console.print(progress.get_renderable(), width=progress.console.width - 1)
        self._line, self._due = drawing.get().partition("\n")[0], time.monotonic() + REDRAW_SECONDS
        self._show()

    def _show(self) -> None:
        print(ERASE_LINE + self._line, end="", file=sys.stderr, flush=True)
        self._drawn = True


def _new_progress(total: float) -> Any:
    from rich import console, progress

    label = progress.TextColumn("{task.description}", markup=False)
    columns = (progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn())
    display = progress.Progress(label, *columns, console=console.Console(stderr=True))
    display.add_task("", total=total)
    return display
