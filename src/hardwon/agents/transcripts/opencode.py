"""OpenCode: one SQLite database for all sessions. A child is a session of its own."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from hardwon.agents.event import text_at
from hardwon.agents.transcripts.passage import (
    MAX_RECORD_BYTES,
    Passage,
    Source,
    UnreadableError,
    list_at,
    moment,
    parsed,
    user_turn,
)
from hardwon.agents.transcripts.steps import Outcome, Step, ToolResult, ToolUse, Typed, words_among

_PARTS = """SELECT part.id, message.data, part.data, part.time_created, part.time_updated
    FROM part JOIN message ON message.id = part.message_id
    WHERE part.session_id = ? AND length(part.data) < ? ORDER BY part.time_created, part.id"""
_REJECTED = "The user rejected permission to use this specific tool call"
_WITH_WORDS = " with the following feedback: "


def stamp(source: Source) -> str:
    sql = "SELECT count(*), max(time_updated) FROM part WHERE session_id = ?"
    try:
        with _database(source.path) as db:
            return str(db.execute(sql, (source.child or source.session,)).fetchone())
    except sqlite3.Error:
        return ""


def passages(source: Source) -> Iterator[Passage]:
    session = source.child or source.session
    with _database(source.path) as db:
        version = db.execute("SELECT version FROM session WHERE id = ?", (session,)).fetchone()
        if version is None:
            raise UnreadableError("no transcript: the client's database lacks this session")
        yield Passage("agent_version", str(version[0]))
        for _, message, part, created, updated in db.execute(_PARTS, (session, MAX_RECORD_BYTES)):
            yield from _part(parsed(message), parsed(part), moment(created), moment(updated))


def sessions_in(path: str) -> list[tuple[str, str | None, str]]:
    """Each one's id, its parent's id and its folder."""
    with _database(path) as db:
        return db.execute("SELECT id, parent_id, directory FROM session").fetchall()


def _database(path: str) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{Path(path).absolute().as_uri()}?mode=ro", uri=True, timeout=1))


def _part(
    message: dict[str, Any], part: dict[str, Any], created: str | None, updated: str | None
) -> Iterator[Passage]:
    text = text_at(part, "text") if part.get("type") == "text" and not part.get("ignored") else ""
    if message.get("role") == "user":
        yield from user_turn(_unquoted(text), created, by_person=not part.get("synthetic"))
    elif not message.get("summary"):
        yield Passage("model", text_at(message, "modelID"))
        yield Passage("said", text, updated)
        # A plugin's text is joined to the tool's output with nothing to mark it.
        result = text_at(part, "state", "output") or text_at(part, "state", "error")
        ended = next(map(moment, list_at(part, "state", "time", "end")), updated)
        yield Passage("context", result, ended, since=created)


def _unquoted(text: str) -> str:
    """`opencode run` puts quotes around an argument with spaces."""
    inner = text[1:-1]
    quoted = text[:1] == text[-1:] == '"' and " " in inner and '"' not in inner.replace('\\"', "")
    return inner.replace('\\"', '"') if quoted else text


def steps(source: Source) -> Iterator[Step]:
    session = source.child or source.session
    with _database(source.path) as db:
        (version,) = db.execute("SELECT version FROM session WHERE id = ?", (session,)).fetchone() or ("",)
        for id, stored_message, stored, created, updated in db.execute(_PARTS, (session, MAX_RECORD_BYTES)):
            message, part = parsed(stored_message), parsed(stored)
            state = part.get("state")
            if part.get("type") != "tool" or not isinstance(state, dict):
                yield from words_among(_part(message, part, moment(created), moment(updated)), str(id))
                continue
            call, tool = text_at(part, "callID"), text_at(part, "tool")
            cwd, model = text_at(message, "path", "cwd"), text_at(message, "modelID")
            yield ToolUse(call, tool, state.get("input"), created, cwd, model, str(version))
            error = text_at(state, "error")
            if state.get("status") in ("completed", "error"):
                yield ToolResult(call, _outcome(state), text_at(state, "output") or error, _before(state))
            if error.startswith(_REJECTED + _WITH_WORDS):
                yield Typed(str(id), moment(updated), error.partition(_WITH_WORDS)[2].strip(), "rejection")


def _before(state: dict[str, Any]) -> str | None:
    about = state.get("metadata")
    return "" if isinstance(about, dict) and about.get("exists") is False else None


def _outcome(state: dict[str, Any]) -> Outcome:
    if text_at(state, "error").startswith(_REJECTED):
        return "rejected"
    return "failed" if state["status"] == "error" or any(list_at(state, "metadata", "exit")) else "ok"
