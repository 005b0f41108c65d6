"""Records and reads sightings. Those of guards are read from the `guard-ran` receipts."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hardwon.cases.records import Case, Signature
from hardwon.cases.sighting import Sighting
from hardwon.cases.timeline import cleaned, cleaned_signature, find_case
from hardwon.core.changes import line_hash
from hardwon.core.errors import HardwonError, NextAction, NotFoundError, StoreError
from hardwon.core.text import digest, shorten, source_text
from hardwon.guards.judge import MAX_FILE_BYTES
from hardwon.store.layout import FOLDER
from hardwon.store.ledger.database import Ledger, Recorded, open_ledger
from hardwon.store.ledger.events import hit_id
from hardwon.store.spool.events import Spool
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.git.blame import text_at
from hardwon.system.git.changes import commit_of
from hardwon.system.git.run import ask

_MESSAGE_CHARS = 200


@dataclass(frozen=True, slots=True)
class Sighted:
    sightings: list[Sighting]
    total: int

    def to_json(self) -> dict[str, Any]:
        return {"sightings": [each.to_json() for each in self.sightings], "total": self.total}


@dataclass(frozen=True, slots=True)
class Noted:
    """What came of recording a sighting by hand."""

    sighting: Sighting
    is_new: bool
    is_checked: bool  # False on a server, which has no code to look its place up in.

    @property
    def notice(self) -> str:
        sighting = self.sighting
        if not self.is_new:
            return f"Nothing changed: sighting {sighting.id} already says that."
        said = f"Sighting {sighting.id} is on record."
        if not self.is_checked:
            return f"{said} The server has no code to check it against."
        return said if sighting.line else f"{said} With no line, the history may not be able to date it."


def all_sightings(ledger: Ledger) -> list[Sighting]:
    """Oldest first."""
    hits = [hit for event in ledger.runs_that_fired() for hit in _guard_hits(event)]
    return sorted(stored_sightings(ledger) + hits, key=lambda sighting: sighting.at)


def stored_sightings(ledger: Ledger) -> list[Sighting]:
    """All but the guards' catches. Oldest first."""
    return [Sighting.from_event(event) for event in ledger.events(("sighting",))]


def sightings_of(ledger: Ledger, case: Case) -> list[Sighting]:
    """Those linked to the case, and those with its signature in its scope. Oldest first."""
    guarded = case.signature is not None and case.signature.type == "guard"
    known = all_sightings(ledger) if guarded else stored_sightings(ledger)
    return [sighting for sighting in known if sighting.belongs_to(case)]


def list_sightings(workspace: Workspace, case: str | None = None, *, limit: int | None = None) -> Sighted:
    """Newest first."""
    with open_ledger(workspace.layout) as ledger:
        found = sightings_of(ledger, find_case(workspace, case)) if case else all_sightings(ledger)
    return Sighted(found[::-1][:limit], len(found))


def find_sighting(ledger: Ledger, prefix: str) -> Sighting:
    found = [each for each in all_sightings(ledger) if prefix and each.id.startswith(prefix)]
    if not found:
        raise NotFoundError(
            f"No sighting has the id `{shorten(prefix, 80)}`.",
            NextAction("See `hardwon case sighting list`.", page="See the sightings on its case."),
        )
    if found[1:]:
        raise HardwonError(f"`{prefix}` starts {len(found)} sightings' ids.", "Give more of the id.")
    return found[0]


def record_sighting(
    workspace: Workspace,
    *,
    source: str = "hand",
    signature: Signature | None = None,
    path: str | None = None,
    line: int | None = None,
    hash: str | None = None,
    commit: str | None = None,
    lesson: str | None = None,
    attempt: str | None = None,
    case: str | None = None,
    message: str | None = None,
) -> Sighting:
    """Saying the same again adds nothing. By default: the case's signature, and the work tree's line."""
    linked = find_case(workspace, case) if case else None
    if not (signature or linked):
        raise HardwonError(
            "A sighting needs a case or a signature.",
            NextAction("Name a case, or give --signature.", page="Name a case, or give a signature."),
        )
    if line and not path:
        raise HardwonError("A line needs a file.", "Give its path.")
    signature = signature or (linked.signature if linked else None)
    tree = WorkTree(workspace.layout.root)
    sighting = described(source, signature, path, line, message)
    sighting = replace(sighting, lesson=lesson, attempt=attempt, case=linked.id if linked else None)
    if commit:
        commit = commit_of(tree.root, commit)
        if path and line and not hash:
            hash = _hash_at(text_at(tree.root, commit, path).split("\n"), line)
        sighting = replace(sighting, commit=commit, hash=hash)
    else:
        sighting = tree.placed(replace(sighting, hash=hash))
    sighting = identified(sighting, sighting.hash, sighting.commit, lesson, attempt, sighting.case)
    store_sightings(workspace, [sighting])
    with open_ledger(workspace.layout) as ledger:
        return next(each for each in stored_sightings(ledger) if each.id == sighting.id)


def note_by_hand(
    workspace: Workspace,
    *,
    case: str | None,
    signature: Signature | None = None,
    path: str | None,
    line: int | None,
    commit: str | None = None,
    message: str | None,
) -> Noted:
    """A mistyped place is refused: it would later read as a defect that no commit holds."""
    has_code = workspace.layout.parts.source_tree is not None
    if path and has_code:
        _check_place(workspace.layout.root, path, line, commit)
    with open_ledger(workspace.layout) as ledger:
        known = {each.id for each in stored_sightings(ledger)}
    sighting = record_sighting(
        workspace, case=case, signature=signature, path=path, line=line, commit=commit, message=message
    )
    return Noted(sighting, is_new=sighting.id not in known, is_checked=has_code)


def _check_place(root: str, path: str, line: int | None, commit: str | None) -> None:
    if commit:
        commit = commit_of(root, commit)
        where, is_file = f"in commit {commit[:10]}", ask(root, "cat-file", "-t", f"{commit}:{path}") == "blob"
    else:
        where, is_file = "in the work tree", os.path.isfile(os.path.join(root, path))
    if not is_file:
        raise NotFoundError(
            f"There is no file `{shorten(path, 200)}` {where}.",
            NextAction("Correct --path, or name a --commit that has it.", page="Correct the file."),
        )
    if line is None:
        return
    lines = text_at(root, commit, path).split("\n") if commit else WorkTree(root).lines(path)
    if _hash_at(lines, line) is None:
        raise HardwonError(
            f"`{path}` has no code at line {line:,} {where}.", "Name the line that holds the defect."
        )


def described(
    source: str, signature: Signature | None, path: str | None, line: int | None, message: str | None
) -> Sighting:
    """With no secrets, and no id yet."""
    signature = signature and cleaned_signature(signature)
    type, target = (signature.type, signature.target) if signature else (None, None)
    short = shorten(cleaned((message or "")[: 50 * _MESSAGE_CHARS]), _MESSAGE_CHARS) or None
    return Sighting("", files.now(), source, type, target, cleaned(path) or None, line, message=short)


def identified(sighting: Sighting, *occasion: str | None) -> Sighting:
    said = (sighting.source, sighting.signature, sighting.place, sighting.message, *occasion)
    return replace(sighting, id=digest(json.dumps(said), 16))


def store_sightings(workspace: Workspace, sightings: Sequence[Sighting]) -> list[Sighting]:
    """Returns those that are new."""
    layout = workspace.layout
    with open_ledger(layout) as ledger:
        known = {each.id for each in stored_sightings(ledger)}
    new = list({each.id: each for each in sightings if each.id not in known}.values())
    with Spool(layout, None) as spool:
        for sighting in new:
            spool.append("sighting", **sighting.to_event())
    with open_ledger(layout) as ledger:
        if ledger.count(("sighting",)) < len(known) + len(new):  # A spool never raises.
            raise StoreError(
                f"{layout.shared} cannot be written.", "Check its permissions and the free space."
            )
    return new


class WorkTree:
    """What the checkout says about where something was seen."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.lines = functools.lru_cache(maxsize=16)(self._read)

    def placed(self, sighting: Sighting) -> Sighting:
        """A line is traced by its hash. Anything else is tied to HEAD only if nothing is uncommitted."""
        lines = self.lines(sighting.path) if sighting.path and sighting.line else []
        hash = sighting.hash or _hash_at(lines, sighting.line or 0)
        return replace(sighting, hash=hash, commit=self._head if hash or self._is_clean else None)

    @functools.cached_property
    def _head(self) -> str | None:
        return ask(self.root, "rev-parse", "--verify", "--quiet", "HEAD")

    @functools.cached_property
    def _is_clean(self) -> bool:
        return not ask(self.root, "status", "--porcelain", "--untracked-files=no", "--", ".", f":!{FOLDER}")

    def _read(self, path: str) -> list[str]:
        try:
            text = source_text(files.read_bytes(os.path.join(self.root, path), MAX_FILE_BYTES))
        except (HardwonError, OSError, ValueError):
            return []
        return (text or "").split("\n")


def _hash_at(lines: Sequence[str], line: int) -> str | None:
    text = lines[line - 1] if 0 < line <= len(lines) else ""
    return line_hash(text) if text.strip() else None


def _guard_hits(event: Recorded) -> Iterator[Sighting]:
    for number, hit in enumerate(event.data.get("fired", ())):
        yield Sighting(
            hit_id(event.id, number),
            event.at,
            "guard",
            "guard",
            hit["lesson"],
            event.data.get("path"),
            hit.get("line"),
            hit.get("hash"),
            lesson=hit["lesson"],
            attempt=event.attempt,
            message="waived" if hit.get("waived") else None,
            checkpoint=event.data.get("checkpoint"),
        )
