"""Takes in what a device sends, and keeps each clone's attempts apart from all others'."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from hardwon.core.text import digest
from hardwon.server.access import Caller
from hardwon.server.database import Database, upsert
from hardwon.server.pooled import rows
from hardwon.server.tables.receipts import attempts, kept_texts, receipt_marks, receipts
from hardwon.team.receipt_shapes import ShapeError, is_text_of, shaped

# Their ids follow from what they say, so another clone can have the same one, or guess it.
_DERIVED_IDS = ("installed", "exposed", "used", "attempt")
_JUDGEMENTS = ("outcome", "hit-judged")
_PROBLEMS_NAMED = 20


def take_in(
    database: Database,
    caller: Caller,
    project: str,
    key: str,
    sent: Sequence[Any],
    texts: Mapping[str, str],
    mark: str | None = None,
) -> dict[str, Any]:
    """All of a batch or none. An event of the wrong shape is passed over, so that it holds up no other."""
    clone, events, problems = digest(f"{project} {key}", 16), [], []
    for number, each in enumerate(sent):
        try:
            events.append(_as_from(clone, caller, shaped(each)))
        except ShapeError as error:
            problems.append({"event": number, "problem": str(error)})
    named = {each[name] for each in events for name in ("attempt", "parent") if name in each}
    new = [rows.row_of(each, project, caller.token, clone) for each in events]
    kept = [
        {"project": project, "digest": name, "body": text}
        for name, text in texts.items()
        if is_text_of(name, text)
    ]
    with database.writing() as db:
        first = rows.take_turn(db, project, len(new))
        if taken := _claim(db, project, clone, named):
            new = [rows.row_of(_apart(each, taken, clone), project, caller.token, clone) for each in events]
        stored = rows.insert(db, new, first)
        if kept:
            db.execute(upsert(db, kept_texts).on_conflict_do_nothing(), kept)
        if stored:
            _describe(db, project, {row["attempt"] for row in new if row["kind"] == "attempt"} - {None})
        mark = _marked(db, project, clone, mark)
    counts = {"stored": stored, "repeated": len(new) - stored, "refused": len(problems)}
    return counts | {"problems": problems[:_PROBLEMS_NAMED], "mark": mark}


def _marked(db: sa.Connection, project: str, clone: str, mark: str | None) -> str | None:
    """The last that the clone gave."""
    if mark is None:
        last: str | None = db.scalar(sa.select(receipt_marks.c.mark).filter_by(project=project, clone=clone))
        return last
    new = upsert(db, receipt_marks).values(project=project, clone=clone, mark=mark)
    db.execute(new.on_conflict_do_update(index_elements=["project", "clone"], set_={"mark": mark}))
    return mark


def _as_from(clone: str, caller: Caller, event: dict[str, Any]) -> dict[str, Any]:
    kind = event["kind"]
    if kind in _DERIVED_IDS:
        event["id"] += f"~{clone}"
    if "worktree" in event:
        event["worktree"] = f"{clone}/{event['worktree']}"
    if kind in _JUDGEMENTS:
        event["by"] = f"{caller.name}'s device"
    return event


def _claim(db: sa.Connection, project: str, clone: str, ids: Collection[str]) -> set[str]:
    """Returns those that another clone named first. This one's go under an id that no device can send."""
    query = sa.select(attempts.c.id, attempts.c.clone).where(attempts.c.project == project)
    owners = dict(db.execute(query.where(attempts.c.id.in_(ids))).all())
    taken = {id for id, owner in owners.items() if owner != clone}
    if new := [*(id for id in ids if id not in owners), *(f"{id}~{clone}" for id in taken)]:
        claims = [{"project": project, "id": id, "clone": clone} for id in new]
        db.execute(upsert(db, attempts).on_conflict_do_nothing(), claims)
    return taken


def _apart(event: dict[str, Any], taken: set[str], clone: str) -> dict[str, Any]:
    return event | {
        name: f"{event[name]}~{clone}" for name in ("attempt", "parent") if event.get(name) in taken
    }


def _describe(db: sa.Connection, project: str, ids: Collection[str]) -> None:
    """From all of each one's `attempt` events, so that the order of their arrival makes no difference."""
    query = sa.select(receipts.c.attempt, receipts.c.at, receipts.c.id, receipts.c.data).where(
        receipts.c.project == project, receipts.c.attempt.in_(ids), receipts.c.kind == "attempt"
    )
    started: dict[str, str] = {}
    known: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for id, at, _, data in sorted(map(tuple, db.execute(query))):
        started.setdefault(id, at)
        known[id] |= json.loads(data)
    described = [
        {"of": id, "started": started[id], "data": json.dumps(data)}
        | {name: data.get(name) for name in ("parent", "workflow")}
        for id, data in known.items()
    ]
    if described:
        one = (attempts.c.project == project, attempts.c.id == sa.bindparam("of"))
        db.execute(attempts.update().where(*one), described)
