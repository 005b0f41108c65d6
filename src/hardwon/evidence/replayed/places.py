"""Where in the repository a past call worked."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from hardwon.agents.event import MAX_COMMAND_CHARS
from hardwon.agents.transcripts.calls import Call
from hardwon.core.shell import commands as shell
from hardwon.core.text import well_formed
from hardwon.evidence.replayed.attempts import Worktrees


class Places(NamedTuple):
    worktrees: Worktrees
    cwd: str

    def relative(self, path: str) -> str | None:
        return self.worktrees.relative(path, self.cwd)

    def inside(self, paths: Iterable[str]) -> list[str]:
        return list(filter(None, map(self.relative, paths)))

    def runs_here(self, command: shell.Command) -> bool:
        return self.relative(command.folder or ".") is not None


def shell_lines(call: Call) -> list[str]:
    return [well_formed(line[:MAX_COMMAND_CHARS]) for line in call.event.commands]
