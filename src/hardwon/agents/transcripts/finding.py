"""Finds a repository's transcripts in the clients' own folders, also those from before hardwon was there.

A transcript is the repository's if the client was started in one of its worktrees. Of any other, only the first
records are looked at, to learn that folder.
"""

from __future__ import annotations

import os
import re
import sqlite3
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from hardwon.agents.event import text_at
from hardwon.agents.settings.switches import home
from hardwon.agents.transcripts import opencode
from hardwon.agents.transcripts.passage import Source, records
from hardwon.core.errors import HardwonError
from hardwon.system import files
from hardwon.system.git.run import ask
from hardwon.system.work_trees import work_trees_above

_FIRST_RECORDS = 2000  # One of them names the folder. A long history opens with hundreds that do not.
_MOST_NAME_CHARS = 200  # Claude Code cuts a folder's name there.


def transcripts_of(root: str) -> list[Source]:
    """Of every client that we read, with their subagents'."""
    return Search(root).found


class Search:
    def __init__(self, root: str) -> None:
        self.worktrees = _worktrees(root)
        self.passed_over: dict[str, str] = {}  # Why, by path. These may be the repository's.
        self.folders: dict[Source, str] = {}  # Where each was started.
        self._common_dirs = {tree.common_dir for tree in work_trees_above(root)[:1]}
        for client in (self._claude_code, _codex, self._gemini, _copilot, self._opencode, _cline):
            self.folders |= {source: folder for source, folder in client() if self._holds(folder)}

    @property
    def found(self) -> list[Source]:
        return list(self.folders)

    def _holds(self, folder: str) -> bool:
        """The folder may be gone. A nested repository or a submodule is another repository."""
        if not os.path.isabs(folder) or "\0" in folder:
            return False
        real = Path(os.path.realpath(folder))
        worktree = max(filter(real.is_relative_to, self.worktrees), key=len, default=None)
        if worktree is None:
            return False
        innermost = next(iter(work_trees_above(folder)), None)
        if innermost is None or not Path(innermost.root).is_relative_to(worktree):
            return True  # A worktree that was deleted, and that git still lists.
        return innermost.common_dir in self._common_dirs

    def _claude_code(self) -> Iterator[tuple[Source, str]]:
        projects = Path(home("CLAUDE_CONFIG_DIR", "~/.claude"), "projects")
        names = tuple(map(_as_project_name, self.worktrees))
        # A name is ambiguous: `app-old` begins as `app` does, and `app.old` has the same one.
        for project in sorted(name for name in files.names_in(str(projects)) if name.startswith(names)):
            for path in sorted((projects / project).glob("*.jsonl")):
                record = _first_with(path, "cwd")
                if not record and project in names and not _holds_only_notes(path):
                    self.passed_over[str(path)] = "it is damaged, or in an unknown format"
                folder = text_at(record, "cwd")
                if path.stem.startswith("agent-"):  # Early versions kept a subagent's beside its parent's.
                    session, children = text_at(record, "sessionId"), [path]
                else:
                    session, children = (
                        path.stem,
                        sorted(path.with_suffix("").glob("subagents/agent-*.jsonl")),
                    )
                    yield Source("claude-code", str(path), session, None), folder
                for child in children:
                    yield (
                        Source("claude-code", str(child), session, child.stem.removeprefix("agent-")),
                        folder,
                    )

    def _gemini(self) -> Iterator[tuple[Source, str]]:
        for marker in sorted(Path(home("GEMINI_CLI_HOME", "~"), ".gemini", "tmp").glob("*/.project_root")):
            try:
                folder = files.read_text(str(marker), 8192).strip()
            except (OSError, HardwonError):
                continue
            for path in sorted(marker.parent.glob("chats/session-*.json*")) if self._holds(folder) else ():
                session = text_at(_first_with(path, "sessionId"), "sessionId") or path.stem
                yield Source("gemini", str(path), session, None), folder

    def _opencode(self) -> Iterator[tuple[Source, str]]:
        path = os.path.join(home("XDG_DATA_HOME", "~/.local/share"), "opencode", "opencode.db")
        try:
            sessions = opencode.sessions_in(path) if os.path.isfile(path) else []
        except sqlite3.Error as error:
            self.passed_over[path] = f"it cannot be read: {error}"
            return
        for id, parent, folder in sessions:
            yield Source("opencode", path, parent or id, id if parent else None), str(folder)


def _codex() -> Iterator[tuple[Source, str]]:
    store = Path(home("CODEX_HOME", "~/.codex"))
    for pattern in ("sessions/*/*/*/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl"):
        for path in sorted(store.glob(pattern)):
            about = _first_with(path, "payload", "cwd").get("payload")
            id = text_at(about, "id") or path.stem
            spawned_by = text_at(about, "source", "subagent", "thread_spawn", "parent_thread_id")
            session = text_at(about, "session_id") or spawned_by or id
            is_child = session != id or isinstance(about and about.get("source"), dict)
            yield Source("codex", str(path), session, id if is_child else None), text_at(about, "cwd")


def _copilot() -> Iterator[tuple[Source, str]]:
    for path in sorted(Path(home("COPILOT_HOME", "~/.copilot")).glob("session-state/*/events.jsonl")):
        keys = ("data", "context", "cwd")
        yield Source("copilot", str(path), path.parent.name, None), text_at(_first_with(path, *keys), *keys)


def _cline() -> Iterator[tuple[Source, str]]:
    data = home("CLINE_DATA_DIR", os.path.join(home("CLINE_DIR", "~/.cline"), "data"))
    sessions = Path(home("CLINE_SESSION_DATA_DIR", os.path.join(data, "sessions")))
    for session in sorted(files.names_in(str(sessions))):
        folder = text_at(files.read_state(str(sessions / session / f"{session}.json")), "cwd")
        for path in sorted((sessions / session).glob("*.messages.json")):
            agent = path.name.removesuffix(".messages.json")
            yield Source("cline", str(path), session, None if agent == session else agent), folder


def _worktrees(root: str) -> list[str]:
    lines = (ask(root, "worktree", "list", "--porcelain") or "").splitlines()
    listed = (line.removeprefix("worktree ") for line in lines if line.startswith("worktree "))
    return list(dict.fromkeys(map(os.path.realpath, (root, *listed))))


def _as_project_name(folder: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", folder)[:_MOST_NAME_CHARS]


def _first_with(path: Path, *keys: str) -> dict[str, Any]:
    return next((record for record in _first_records(path) if text_at(record, *keys)), {})


def _holds_only_notes(path: Path) -> bool:
    """Claude Code leaves such a file when it is opened and closed with nothing said."""
    kinds = {text_at(record, "type") for record in _first_records(path)}
    return not kinds.isdisjoint(("summary", "file-history-snapshot", "queue-operation", "permission-mode"))


def _first_records(path: Path) -> Iterator[dict[str, Any]]:
    try:
        if path.is_file():
            yield from islice(records(str(path)), _FIRST_RECORDS)
    except OSError:
        return
