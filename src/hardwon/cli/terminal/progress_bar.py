"""Progress in a terminal. It needs only a carriage return, which every terminal knows."""

from __future__ import annotations

import shutil
import sys

_BAR_WIDTH = 20


class ProgressBar:
    """One line on standard error."""

    def __init__(self) -> None:
        self._drawn = 0  # Characters.

    def draw(self, text: str, done: int, total: int) -> None:
        if total:
            filled = "#" * (_BAR_WIDTH * done // total)
            text += f" [{filled:-<{_BAR_WIDTH}}]"
        text = text[: shutil.get_terminal_size().columns - 1]  # A line that wrapped could not be wiped.
        print(f"\r{text.ljust(self._drawn)}", end="", file=sys.stderr, flush=True)
        self._drawn = len(text)

    def wipe(self) -> None:
        print(f"\r{' ' * self._drawn}\r", end="", file=sys.stderr, flush=True)
