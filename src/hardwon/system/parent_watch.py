"""`parent_watch.py PARENT PROGRAM...` leads a program's process group, and ends it if PARENT is killed.

It is started by its path, with nothing of hardwon's to import.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys

GRACE_SECONDS = 5


def _lead(parent: int, argv: list[str]) -> int:
    signal.signal(signal.SIGTERM, lambda *_: None)  # That is for the program; we wait for it.
    try:
        program = subprocess.Popen(argv)
    except OSError as error:
        print(f"{argv[0]}: {error.strerror}")
        return 127
    while sys.platform == "win32" or os.getppid() == parent:
        if (status := _waited(program, 0.2)) is not None:
            return status if status >= 0 else 128 - status
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGTERM)
        _waited(program, GRACE_SECONDS)
        os.killpg(os.getpid(), signal.SIGKILL)
    return 1


def _waited(program: subprocess.Popen[bytes], seconds: float) -> int | None:
    try:
        return program.wait(seconds)
    except subprocess.TimeoutExpired:
        return None


if __name__ == "__main__":
    sys.exit(_lead(int(sys.argv[1]), sys.argv[2:]))
