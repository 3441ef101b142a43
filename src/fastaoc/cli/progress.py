"""A progress bar on stderr, which appears only on a terminal and only once the work is long.

rich only renders the line. Its live display is not used, because that hides the cursor, and Ctrl-C
ends this process before it could be shown again.
"""

import sys
import time
from functools import cached_property

from fastaoc.cli import terminal
from fastaoc.model import Any, printable

DELAY_SECONDS = 0.5
REDRAW_SECONDS = 0.1


class Bar:
    def __init__(self, total: float | None, label: str = "", *, at_once: bool = False) -> None:
        self.total, self.label, self.done = total, label, 0.0
        self._on_terminal, self._line = sys.stderr.isatty(), ""
        self._due = time.monotonic() + (0 if at_once else DELAY_SECONDS)

    def __enter__(self) -> "Bar":
        return self

    def __exit__(self, *_: object) -> None:
        terminal.show_status("")

    def advance(self, amount: float = 1, label: str = "") -> None:
        self.done, self.label = self.done + amount, label or self.label
        is_news = label and self._line and not terminal.status
        if self._on_terminal and (is_news or time.monotonic() >= self._due):
            self._line, self._due = self._drawn(), time.monotonic() + REDRAW_SECONDS
        terminal.show_status(self._line)

    def _drawn(self) -> str:
        progress, console = self._progress, self._progress.console
        label = printable(self.label)
        progress.update(progress.task_ids[0], completed=self.done, description=label)
        with console.capture() as drawing:
            console.print(progress.get_renderable(), width=console.width - 1)
        return "" if console.is_dumb_terminal else str(drawing.get().partition("\n")[0])

    @cached_property
    def _progress(self) -> Any:
        from rich import console, progress

        label = progress.TextColumn("{task.description}", markup=False)
        meters = progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn()
        display = progress.Progress(label, *meters, console=console.Console(stderr=True))
        display.add_task("", total=self.total)
        return display
