"""Runs a long program in a process group of its own, and hands on its output as it comes."""

from __future__ import annotations

import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO

from hardwon.system import parent_watch
from hardwon.system.processes import end_group
from hardwon.system.programs import APART, located

_MAX_LINE_BYTES = 4 * 1024 * 1024


def stream(
    argv: Sequence[str],
    folder: str,
    env: Mapping[str, str],
    input: str,
    on_line: Callable[[str], None],
    must_stop: Callable[[], bool],
) -> int | None:
    """The exit status, or None if it was stopped. Its group ends with it, and with this process."""
    with tempfile.TemporaryFile() as stdin:
        stdin.write(input.encode(errors="replace"))
        stdin.seek(0)
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", parent_watch.__file__, str(os.getpid()), *located(argv, folder)],
            cwd=folder,
            env=env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=APART,
        )
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()
    reader = threading.Thread(target=_read, args=(process.stdout, lines), daemon=True)
    reader.start()
    try:
        while (status := process.poll()) is None and not must_stop():
            if lines.empty():
                time.sleep(0.05)
            else:
                on_line(lines.get())
    finally:
        _end(process)
    reader.join(1)  # A process that left the group may keep the pipe open.
    for _ in range(lines.qsize()):
        on_line(lines.get())
    return status


def _read(output: IO[bytes], lines: queue.SimpleQueue[str]) -> None:
    with output:
        while line := output.readline(_MAX_LINE_BYTES):
            lines.put(line.decode(errors="replace"))


def _end(process: subprocess.Popen[bytes]) -> None:
    """It is asked first: clients start shells in other groups, which only they can end."""
    try:
        if sys.platform != "win32" and process.poll() is None:
            with suppress(OSError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(parent_watch.GRACE_SECONDS)
    finally:
        end_group(process)
