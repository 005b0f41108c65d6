"""Saving and running the commands that make a checkout ready for work."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import asdict, dataclass
from queue import Empty, Queue
from typing import Any

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError, NextAction, RefusedError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import counted, unix_lines, well_formed
from hardwon.playbooks.profile.recipe_storage import MAX_BYTES, Recipe, add_recipe, current_recipe
from hardwon.store.config import read_config
from hardwon.store.setup import ensure_config
from hardwon.store.trust import is_trusted
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.git.run import environment
from hardwon.system.processes import end_group
from hardwon.system.programs import APART

_TAIL_LINES = 50
_LONGEST_LINE = 64 * 1024
_POLL_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class SetupResult:
    ran: tuple[str, ...] = ()  # The commands that were started, the failed one included.
    failed: str | None = None
    status: int | None = 0  # The shell's; None when we ended it.
    line: int | None = None  # Of the failed command, in the recipe.
    outcome: str = "done"  # done, failed, timed-out or cancelled.
    output: str = ""  # Its last lines, redacted.
    skipped: int = 0  # Commands after an `exit 0` or an `exec`.

    @property
    def summary(self) -> str:
        if self.skipped:
            return f"`{self.ran[-1]}` ended the shell, so {counted(self.skipped, 'command')} did not run."
        if self.outcome == "done":
            return f"Ran {counted(len(self.ran), 'command')}." if self.ran else "No recipe, so nothing ran."
        how = {"timed-out": "ran out of time", "cancelled": "was cancelled"}
        ending = how.get(self.outcome, f"failed with exit status {self.status}")
        return f"Line {self.line} of the recipe {ending}: {self.failed}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"ran": list(self.ran), "summary": self.summary}


def save_recipe(workspace: Workspace, actor: Actor, text: str) -> Recipe:
    """A new version, unless it says what the last one does. An agent may save one: it runs only once trusted."""
    if len(text.encode(errors="replace")) > MAX_BYTES or "\0" in text:
        raise HardwonError(
            f"A recipe is text of at most {MAX_BYTES // 1024} KB.", "Put the rest in a script, and call that."
        )
    text = unix_lines(well_formed(text)).lstrip("\ufeff").rstrip()
    lines = text.split("\n")
    for number, (line, clean) in enumerate(zip(lines, redact(text).split("\n"), strict=False), 1):
        if line != clean:
            raise RefusedError(
                f"Line {number} holds what looks like a secret, and the recipe is committed. It was not saved.",
                'Read the value from the environment, as in "$NPM_TOKEN".',
            )
        if (len(line) - len(line.rstrip("\\"))) % 2 and not line.lstrip().startswith("#"):
            raise HardwonError(f"Line {number} ends in a backslash.", "Put each command on one line.")
    last = current_recipe(workspace.layout)
    if last is None and not text:
        raise HardwonError("The recipe is empty.", "Write its commands, one a line.")
    if last is None or list(last.lines) != lines:
        ensure_config(workspace.layout)
        add_recipe(workspace.layout, lines, redact(actor.name))
        last = current_recipe(workspace.layout)
    assert last
    return last


def run_setup(
    workspace: Workspace,
    folder: str | None = None,
    *,
    trusted: bool = False,
    on_line: Callable[[str], None] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> SetupResult:
    """Runs this workspace's recipe at its root, or in `folder`. `on_line` gets `$ command`, then its output."""
    recipe = current_recipe(workspace.layout)
    if recipe is None or not (commands := recipe.commands):
        return SetupResult()
    if not trusted and not is_trusted(workspace.layout, recipe.to_trust):
        raise RefusedError(
            "The recipe is not trusted on this device.",
            NextAction("Run `hardwon trust`, or in CI pass --trust.", page="Trust it under Profile."),
        )
    give_up = time.monotonic() + read_config(workspace.layout)["setup.timeout_seconds"]
    progress = _Progress(commands, on_line)
    ended = None

    def must_end() -> bool:
        nonlocal ended
        ended = (
            "cancelled" if cancelled and cancelled() else "timed-out" if time.monotonic() > give_up else None
        )
        return ended is not None

    status = _run_script(progress.script(), folder or workspace.layout.root, progress.read, must_end)
    ran, output = tuple(commands[line] for line in progress.started), "\n".join(progress.tail)
    if status == 0:
        return SetupResult(ran, output=output, skipped=len(commands) - len(ran) if ran else 0)
    line = progress.started[-1] if progress.started else min(commands)
    return SetupResult(ran, commands[line], status, line, ended or "failed", output)


class _Progress:
    """The script prints a mark before each command, which keeps commands and output in order."""

    def __init__(self, commands: dict[int, str], on_line: Callable[[str], None] | None) -> None:
        self.started: list[int] = []
        self.tail: deque[str] = deque(maxlen=_TAIL_LINES)
        self._commands = commands
        self._on_line = on_line
        self._mark = files.random_id(32)

    def script(self) -> str:
        # With `eval`, a line's comment or open quote cannot swallow the next one. Its status is tested
        # apart, as `|| exit` would switch off a `set -e`. Descriptor 9 is left to `flock`.
        stop = '{ hardwon_status=$?; [ "$hardwon_status" = 0 ] || exit "$hardwon_status"; } 2>/dev/null'
        steps = (
            f"{{ echo {self._mark}{line} >&7; }} 2>/dev/null\neval {shlex.quote(command)}\n{stop}\n"
            for line, command in self._commands.items()
        )
        return "exec 7>&1\n" + "".join(steps)

    def read(self, data: bytes) -> None:
        text, marked, number = data.decode(errors="replace").rstrip("\r\n").partition(self._mark)
        if text or not marked:
            self._say(text)
        if number.isdecimal() and int(number) in self._commands:
            self.started.append(int(number))
            self._say(f"$ {self._commands[int(number)]}")

    def _say(self, line: str) -> None:
        self.tail.append(line := redact(line))
        if self._on_line:
            self._on_line(line)


def _run_script(
    script: str, folder: str, read: Callable[[bytes], None], must_end: Callable[[], bool]
) -> int | None:
    shell = shutil.which("bash") or shutil.which("sh")  # Recipes say `source`, which plain sh may lack.
    if shell is None:
        raise HardwonError("The recipe needs bash or sh, and neither was found.", "Put one on PATH.")
    env = {name: value for name, value in os.environ.items() if name[:4] != "GIT_" or name in environment()}
    with tempfile.TemporaryDirectory(prefix="hardwon-") as aside:
        files.write_atomically(path := os.path.join(aside, "recipe"), script.encode(), durable=False)
        process = subprocess.Popen(
            [shell, path],
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=APART,
        )
        lines = _lines_of(process)
        try:
            while (status := process.poll()) is None and not must_end():
                try:
                    if line := lines.get(timeout=_POLL_SECONDS):
                        read(line)
                    else:  # The end, which the loop below waits for too.
                        lines.put(line)
                        time.sleep(0.005)
                except Empty:
                    pass
        finally:
            end_group(process)
    give_up = time.monotonic() + 2  # A daemon that left the group may keep the pipe open.
    try:
        while time.monotonic() < give_up and (line := lines.get(timeout=1)):
            read(line)
    except Empty:
        pass
    return status


def _lines_of(process: subprocess.Popen[bytes]) -> Queue[bytes]:
    """Ends with an empty one."""
    lines: Queue[bytes] = Queue(1000)

    def pump() -> None:
        assert process.stdout
        with process.stdout as pipe:
            while line := pipe.readline(_LONGEST_LINE):
                lines.put(line)
        lines.put(b"")

    threading.Thread(target=pump, daemon=True).start()
    return lines
