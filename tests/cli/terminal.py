"""A person at a real pseudo-terminal."""

import os
import pty
import select
import signal
import subprocess
import termios
import time
from contextlib import suppress
from pathlib import Path

from tests.support import BIN

CTRL_C, CTRL_D = "\x03", "\x04"
_PATIENCE_SECONDS = 30


def _take_the_terminal():
    """Opening it makes it the controlling one, so that Ctrl-C is a signal."""
    os.close(os.open(os.ttyname(0), os.O_RDWR))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A suite that runs in the background ignores it.


def converse(repo, *answers, args=("init",), status=0):
    """Each answer is the words to wait for and the keys to type. Returns all that was on the screen."""
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    process = subprocess.Popen(
        [BIN / "hardwon", *args],
        cwd=repo.root,
        env=repo.env | {"TERM": "dumb"},
        start_new_session=True,
        preexec_fn=_take_the_terminal,
        **streams,
    )
    os.close(theirs)
    screen = b""
    try:
        for words, keys in answers:
            start = len(screen)
            while words.encode() not in screen[start:]:
                part = _read(ours)
                assert part, f"It never said {words!r}:\n{screen.decode()}"
                screen += part
            if keys.isalpha():
                _wait_for_single_keys(ours)
            if keys == CTRL_C:
                _wait_until_asleep(process)
            os.write(ours, keys.encode())
        while part := _read(ours):
            screen += part
        assert screen.endswith(b"\n"), f"It asked one more question:\n{screen.decode()}"
        assert process.wait(_PATIENCE_SECONDS) == status, screen.decode()
    finally:
        process.kill()
        process.wait()
        os.close(ours)
    return screen.decode().replace("\r\n", "\n")


def _read(terminal):
    with suppress(OSError):  # Linux's way to say that the other end has closed.
        if select.select([terminal], [], [], _PATIENCE_SECONDS)[0]:
            return os.read(terminal, 4096)
    return b""


def _wait_until_asleep(process):
    """Python misses a signal that comes between its prompt and its read, which no person is quick enough for."""
    deadline, stat = time.monotonic() + _PATIENCE_SECONDS, Path(f"/proc/{process.pid}/stat")
    while stat.exists() and ") S " not in stat.read_text() and time.monotonic() < deadline:
        time.sleep(0.01)


def _wait_for_single_keys(terminal):
    """The switch to that mode throws away what was typed before it."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while termios.tcgetattr(terminal)[3] & termios.ICANON and time.monotonic() < deadline:
        time.sleep(0.01)
