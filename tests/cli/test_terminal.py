"""Colour, progress and prompts, in a real terminal and out of one."""

import io
import os
import re
import subprocess
import sys
import threading
from contextlib import suppress

import pytest

from hardwon.cli.terminal import progress
from hardwon.cli.terminal.progress import Progress
from tests.support import BIN

pty = pytest.importorskip("pty")


def in_a_terminal(repo, *args, piped=False, **env):
    """What the command prints. With `piped`, only its input is the terminal."""
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": subprocess.PIPE if piped else theirs, "stderr": subprocess.DEVNULL}
    done = subprocess.run([BIN / "hardwon", *args], cwd=repo.root, env=repo.env | env, timeout=60, **streams)
    os.close(theirs)
    printed = done.stdout or b""
    with suppress(OSError):  # Linux's way to say that the other end has closed.
        while part := os.read(ours, 4096):
            printed += part
    os.close(ours)
    return printed.decode()


@pytest.mark.parametrize(
    ("options", "coloured"),
    [
        ({}, True),
        ({"NO_COLOR": ""}, True),
        ({"NO_COLOR": "1"}, False),
        ({"TERM": "dumb"}, False),
        ({"piped": True}, False),
    ],
)
def test_only_a_terminal_that_wants_colour_gets_it(repo, options, coloured):
    repo.admit("Use UTC.")
    printed = in_a_terminal(repo, "list", **options)
    assert ("Use UTC." in printed, "\x1b[" in printed) == (True, coloured)


def test_the_inbox_is_listed_when_its_cards_would_go_into_a_pipe(repo):
    id = repo.json("add", "Use UTC.")["id"]
    assert in_a_terminal(repo, "review", piped=True).startswith(f"{id}  proposal")


def test_ctrl_d_quits_the_walk(repo, monkeypatch):
    def ctrl_d():
        raise EOFError  # As click.getchar does.

    repo.run("add", "Use UTC.")
    for name in ("can_ask", "has_screen"):
        monkeypatch.setattr(f"hardwon.cli.terminal.console.Console.{name}", True)
    monkeypatch.setattr("click.getchar", ctrl_d)
    assert "quit\n" in repo.run("review").stdout
    assert len(repo.ids("list", "--status", "proposed")) == 1


class Stderr(io.StringIO):
    def __init__(self, terminal):
        super().__init__()
        self.isatty = lambda: terminal
        self.written = threading.Event()

    def flush(self):
        self.written.set()


def impatient(monkeypatch, *, terminal):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", Stderr(terminal))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    return Progress()


def test_a_log_gets_a_line_a_quarter(monkeypatch):
    shown = impatient(monkeypatch, terminal=False)
    for done in range(2001):
        shown.count("Replaying", done, 2000)
    shown.stop()
    counts = ("0", "500", "1,000", "1,500", "2,000")
    assert sys.stderr.getvalue().splitlines()[:5] == [f"Replaying {each} of 2,000" for each in counts]


def test_silent_work_is_named_in_a_terminal_and_the_line_is_wiped(monkeypatch):
    shown = impatient(monkeypatch, terminal=True)
    with shown.doing("Indexing" * 20):
        assert sys.stderr.written.wait(60)
        shown.stop()
    *_, drawn, over_it, left = sys.stderr.getvalue().split("\r")
    assert drawn.startswith("Indexing") and len(drawn) < 80
    assert (over_it, left) == (" " * len(drawn), "")


def test_counted_work_gets_a_bar_in_a_terminal(monkeypatch):
    shown = impatient(monkeypatch, terminal=True)
    shown.count("Reading", 1, 4)
    shown.stop()
    assert re.search(r"Reading 1 of 4 .* \[#{5}-{15}\]", sys.stderr.getvalue())


def test_progress_goes_to_standard_error_and_only_for_slow_work(repo, monkeypatch):
    repo.write("a.py", "x = 1\n")
    repo.commit()
    assert repo.run("learn", "--scan").stderr == ""
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    slow = repo.run("learn", "--scan", "--json")
    assert "Reading commits 1 of 1" in slow.stderr and slow.stdout.startswith("{")
