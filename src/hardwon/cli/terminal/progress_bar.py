"""Progress in a terminal, drawn by Rich. Importing this is slow, so it waits until there is something to show."""

from __future__ import annotations

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn


class _Console(Console):
    def show_cursor(self, show: bool = True) -> bool:
        """The cursor is never hidden: a command that is killed could not bring it back."""
        return False


class ProgressBar:
    """One line on standard error."""

    def __init__(self) -> None:
        self._display = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=20),
            console=_Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._display.add_task("", total=None)

    def draw(self, text: str, done: int, total: int) -> None:
        # `update` cannot take a total away again, which uncounted work needs.
        self._display.tasks[0].total = total or None
        self._display.update(self._task, description=text, completed=done, refresh=True)
        self._display.start()

    def wipe(self) -> None:
        self._display.stop()
