"""Writes what was decided on the server into the work tree. Only `team pull` does, and only for a person."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from hardwon.capture.sync import refresh
from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError
from hardwon.core.text import digest, shorten
from hardwon.deliver.shelf_setup import ensure_config
from hardwon.git.run import ask
from hardwon.git.status import status
from hardwon.review.gate import pass_gate
from hardwon.review.tracking import keep_tracked
from hardwon.store import config, files
from hardwon.store.entries import waiting_entries
from hardwon.store.layout import FOLDER, Layout
from hardwon.store.workspace import Workspace
from hardwon.team.binding import Binding
from hardwon.team.push_paths import CONFIG, is_plain, record_at
from hardwon.team.push_texts import check_record

PULLED_SETTINGS = ("profile.repo_map", "protect.paths")  # Those that a server's pages can change.
_MAX_BYTES = 1024**2
_TO_COME = "This checkout does not have it yet. Run `git pull`, then `hardwon team pull` again."
_NEVER_REWRITTEN = ("reviews", "cases", "recipe")


@dataclass(frozen=True, slots=True)
class _Sent:
    path: str
    text: str
    edited: bool  # False for a lesson that only comes along with its review.
    base: str | None  # The digest of what the repository had there, as far as the server knows.


def pull_decisions(
    workspace: Workspace, actor: Actor, binding: Binding, *, dry_run: bool = False
) -> dict[str, Any]:
    """`written` has paths, `unchanged` a count, and each of `conflicts` a `path` and a `reason`."""
    layout = workspace.layout
    if not dry_run:
        pass_gate(layout, actor, "team pull", [])
    with binding.connect() as connection:
        sent, settings = _checked(connection.get(f"{binding.path}/decisions"))
    here = _WorkTree(layout)
    to_come = {_subject(each.path): each.path for each in sent if here.awaits(each)}
    writes, conflicts, unchanged = [], dict.fromkeys(to_come.values(), _TO_COME), 0
    for each in (it for it in sent if _subject(it.path) not in to_come):
        try:
            if here.lacks(each):
                writes.append(each)
            else:
                unchanged += 1
        except HardwonError as error:
            conflicts[each.path] = str(error)
    try:
        changes = here.changes_for(settings)
    except HardwonError as error:
        conflicts[CONFIG], settings, changes = str(error), {}, {}
    if not dry_run:
        here.write(writes, changes, settings)
        reviewed = {id for kind, id in (record_at(each.path) for each in writes) if kind == "reviews"}
        keep_tracked(layout, [it for id in reviewed for it in workspace.shelf("repo").reviews(id)[0]])
        refresh(workspace)
        for entry in waiting_entries(workspace.index):
            if entry.conflict and entry.lesson.id in reviewed:
                problem = "It was decided one way here and another on the server."
                conflicts[str(entry.lesson.source_path)] = f"{problem} Settle it with `hardwon review`."
    return {
        "written": [each.path for each in writes] + [CONFIG] * bool(changes),
        "unchanged": unchanged,
        "conflicts": [{"path": path, "reason": why} for path, why in sorted(conflicts.items())],
    }


def _subject(path: str) -> str:
    """The same for a lesson and its reviews."""
    kind, id = record_at(path)
    return id if kind in ("lessons", "skills", "reviews") else path


class _WorkTree:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._memo = os.path.join(layout.local, "pulled.json")
        self._pulled = files.read_state(self._memo)  # The digests and settings that earlier pulls left.
        dirty = status(layout.root)[1]
        deleted = ask(
            layout.root, "log", "--no-renames", "--diff-filter=D", "--name-only", "--format=", "--", FOLDER
        )
        self._once_tracked = {*(deleted or "").split("\n"), *(path for path, blob in dirty.items() if blob)}

    def awaits(self, sent: _Sent) -> bool:
        """Git will bring it, and would refuse to if a file were in its way."""
        is_missing = not os.path.lexists(os.path.join(self._layout.root, sent.path))
        return bool(sent.base) and is_missing and sent.path not in self._once_tracked

    def lacks(self, sent: _Sent) -> bool:
        """Raises where writing it would undo what someone did here."""
        text = self._read(sent.path)
        if text is None:
            if sent.edited and sent.path in self._once_tracked:
                raise HardwonError("It was deleted here.", "To take the server's, restore it and pull again.")
            return sent.path not in self._once_tracked
        if text == sent.text or not sent.edited:
            return False
        is_untouched = digest(text, 32) in (sent.base, self._pulled.get(sent.path))
        if is_untouched and record_at(sent.path)[0] not in _NEVER_REWRITTEN:
            return True
        raise HardwonError(
            "It was changed both here and on the server, and yours was kept.",
            "Commit and push yours, or undo your change and pull again.",
        )

    def changes_for(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Only what the server changed since the last pull, so that the repository's own settings stay."""
        last = config.DEFAULTS | self._pulled
        if not (moved := {key: value for key, value in settings.items() if value != last[key]}):
            return {}
        self._read(CONFIG)  # Refuses a link.
        current = config.read_config(self._layout)
        merged = {key: _merged(current[key], last[key], value) for key, value in moved.items()}
        return {key: value for key, value in merged.items() if value != current[key]}

    def write(self, sent: list[_Sent], changes: dict[str, Any], settings: dict[str, Any]) -> None:
        before = dict(self._pulled)
        for each in sent:
            ensure_config(self._layout)
            files.write_atomically(os.path.join(self._layout.root, each.path), each.text.encode())
            self._pulled[each.path] = digest(each.text, 32)
        for key, value in changes.items():
            ensure_config(self._layout)
            config.set_config(self._layout, key, value)
        if self._pulled | settings != before:
            files.write_state(self._memo, self._pulled | settings)

    def _read(self, path: str) -> str | None:
        file = os.path.normpath(os.path.join(self._layout.root, path))
        if os.path.realpath(file) != file:
            raise HardwonError("It is a link, or lies behind one.", "Put the file itself there.")
        try:
            return files.read_text(file, _MAX_BYTES)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise HardwonError(f"{error.strerror}.", "Make it readable.") from None


def _merged(here: Any, last: Any, theirs: Any) -> Any:
    if not isinstance(theirs, list):
        return theirs
    kept = [each for each in here if each in theirs or each not in last]
    return kept + [each for each in theirs if each not in last and each not in here]


def _checked(answer: dict[str, Any]) -> tuple[list[_Sent], dict[str, Any]]:
    """All of it is sound, or none of it is written."""
    what = "its answer"
    try:
        sent = [_Sent(it["path"], it["text"], it["edited"] is True, it["base"]) for it in answer["files"]]
        for each in sent:
            what = shorten(ascii(each.path), 120)
            is_record = record_at(each.path)[0] not in (None, "settings") and is_plain(each.path)
            if not is_record or len(each.text.encode()) > _MAX_BYTES:
                raise ValueError(what)
            check_record(each.path, each.text)
        what = "a setting"
        settings = {key: answer["settings"][key] for key in PULLED_SETTINGS if key in answer["settings"]}
        if any(type(value) is not type(config.DEFAULTS[key]) for key, value in settings.items()):
            raise ValueError(what)
        if not all(isinstance(glob, str) and glob for glob in settings.get("protect.paths", [])):
            raise ValueError(what)
        config.protected_globs(settings.get("protect.paths", []))
    except (HardwonError, LookupError, TypeError, ValueError, AttributeError):
        raise HardwonError(
            f"Of the server's decisions, {what} cannot be used, so none was written.",
            "Upgrade hardwon, or tell the server's admin.",
        ) from None
    return sent, settings
