"""A sign of life on standard error. Quick work shows none."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hardwon.cli.terminal.progress_bar import ProgressBar

DELAY_SECONDS = 1.5
_REDRAW_SECONDS = 0.2


class Progress:
    """In a terminal, one line that is redrawn and then wiped. Elsewhere, a line for each step or quarter."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._stopped: threading.Event | None = None  # While it runs.
        self._label, self._done, self._total = "Working", 0, 0
        self._since = self._next_draw = 0.0
        self._bar: ProgressBar | None = None  # While it is on the screen.
        self._last_logged: tuple[str, int] | None = None

    def start(self) -> None:
        with self._lock:
            if self._stopped is None:
                self._since = time.monotonic()
                self._next_draw = self._since + DELAY_SECONDS
                self._stopped = threading.Event()
                with suppress(RuntimeError):  # No room for a thread; counts are still drawn.
                    threading.Thread(target=self._tick, args=(self._stopped,), daemon=True).start()

    def stop(self) -> None:
        with self.aside():
            if self._stopped:
                self._stopped.set()
            self._stopped = None

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Keeps the line out of the way of other output."""
        with self._lock:
            if self._bar:
                with suppress(OSError, ValueError):
                    self._bar.wipe()
            self._bar = None
            self._next_draw = time.monotonic() + DELAY_SECONDS
            yield

    @contextmanager
    def doing(self, label: str) -> Iterator[None]:
        before, self._label = self._label, label
        self.start()
        try:
            yield
        finally:
            self._label = before

    def count(self, label: str, done: int, total: int) -> None:
        with self._lock:
            self.start()
            self._label, self._done, self._total = label, done, total
            self._draw()
            if done >= total:
                self._label, self._total = "Working", 0

    def _tick(self, stopped: threading.Event) -> None:
        while not stopped.wait(_REDRAW_SECONDS):
            with self._lock:
                if not stopped.is_set():
                    self._draw()

    def _draw(self) -> None:
        now = time.monotonic()
        if now < self._next_draw:
            return
        text = f"{self._label} {self._done:,} of {self._total:,}" if self._total else f"{self._label}…"
        with suppress(OSError, ValueError):  # The work matters more than a closed standard error.
            if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
                self._draw_bar(text, now)
            else:
                self._log(text, now)

    def _draw_bar(self, text: str, now: float) -> None:
        self._bar = self._bar or ProgressBar()
        self._bar.draw(f"{text} ({now - self._since:.0f} s)", self._done, self._total)
        self._next_draw = now + _REDRAW_SECONDS

    def _log(self, text: str, now: float) -> None:
        quarter = 4 * self._done // self._total if self._total else 0
        if (self._label, quarter) != self._last_logged:
            print(text, file=sys.stderr, flush=True)
            self._last_logged = (self._label, quarter)
            self._next_draw = now + DELAY_SECONDS
