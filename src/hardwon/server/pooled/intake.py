"""Takes in what a device sends, and keeps each clone's attempts apart from all others'.

A batch is one transaction and an id is stored once, so a batch can be sent again to any node. Both sides keep
a mark of how far the clone has got: what a restored backup lost is sent again, and what an admin deleted is
not.

An attempt belongs to the clone that named it first. Another clone's attempt of the same id gets `~` and that
clone's digest added. A sighting that two clones find alike is stored once.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from hardwon.core.text import digest
from hardwon.server.database import upsert
from hardwon.server.node import Node
from hardwon.server.people.access import Caller
from hardwon.server.pooled import quota, rows
from hardwon.server.tables.receipts import attempts, kept_texts, receipt_marks, receipts
from hardwon.team.receipts.shapes import ShapeError, is_text_of, shaped

# Their ids follow from what they say, so another clone can have the same one, or guess it.
_DERIVED_IDS = ("installed", "exposed", "used", "attempt", "taught", "repeated", "replayed", "rule-dated")
_JUDGEMENTS = ("outcome", "hit-judged")
_PROBLEMS_NAMED = 20


def take_in(
    node: Node,
    caller: Caller,
    project: str,
    key: str,
    sent: Sequence[Any],
    texts: Mapping[str, str],
    mark: str | None = None,
) -> dict[str, Any]:
    """All of a batch or none. An event of the wrong shape is passed over, so that it holds up no other.

    The batch that fills the quota is taken. After it, only those that add nothing are.
    """
    clone, events, problems = digest(f"{project} {key}", 16), [], []
    for number, each in enumerate(sent):
        try:
            events.append(_as_from(clone, caller, shaped(each)))
        except ShapeError as error:
            problems.append({"event": number, "problem": str(error)})
    named = {each[name] for each in events for name in ("attempt", "parent") if name in each}
    new = [rows.row_of(each, project, caller.token, clone) for each in events]
    verified = {name: text for name, text in texts.items() if is_text_of(name, text)}
    with node.database.writing() as db:
        first = rows.take_turn(db, project, len(new))
        used = quota.used(db, project)
        if taken := _claim(db, project, clone, named):
            new = [rows.row_of(_apart(each, taken, clone), project, caller.token, clone) for each in events]
        stored = rows.insert(db, new, first)
        if verified:
            _store_texts(db, project, verified, first + stored - 1)
        if stored:
            _describe(db, project, {row["attempt"] for row in new if row["kind"] == "attempt"} - {None})
        mark = _marked(db, project, clone, mark)
        if quota.is_full(used, node.settings) and quota.used(db, project) > used:
            raise quota.refusal(node.settings)
    counts = {"stored": stored, "repeated": len(new) - stored, "refused": len(problems)}
    return counts | {"problems": problems[:_PROBLEMS_NAMED], "mark": mark}


def _store_texts(db: sa.Connection, project: str, texts: Mapping[str, str], position: int) -> None:
    among = (kept_texts.c.project == project, kept_texts.c.digest.in_(texts))
    already_stored = db.scalars(
        kept_texts.update().where(*among).values(position=position).returning(kept_texts.c.digest)
    )
    if new := texts.keys() - set(already_stored):
        common = {"project": project, "position": position}
        db.execute(kept_texts.insert(), [common | {"digest": name, "body": texts[name]} for name in new])
        quota.count_in(db, project, quota.size_of(db, kept_texts, project, kept_texts.c.digest.in_(new)))


def _marked(db: sa.Connection, project: str, clone: str, mark: str | None) -> str | None:
    """The last that the clone gave."""
    last: str | None = db.scalar(sa.select(receipt_marks.c.mark).filter_by(project=project, clone=clone))
    if mark is None:
        return last
    if last is None:
        db.execute(receipt_marks.insert().values(project=project, clone=clone, mark=mark))
        quota.count_in(db, project, quota.size_of(db, receipt_marks, project, receipt_marks.c.clone == clone))
    else:
        db.execute(receipt_marks.update().filter_by(project=project, clone=clone).values(mark=mark))
    return mark


def _as_from(clone: str, caller: Caller, event: dict[str, Any]) -> dict[str, Any]:
    kind = event["kind"]
    if kind in _DERIVED_IDS:
        event["id"] += f"~{clone}"
    if "worktree" in event:
        event["worktree"] = f"{clone}/{event['worktree']}"
    if kind in _JUDGEMENTS:
        event["by"] = f"{caller.actor.name}'s device"
    return event


def _claim(db: sa.Connection, project: str, clone: str, ids: Collection[str]) -> set[str]:
    """Returns those that another clone named first. This one's go under an id that no device can send."""
    query = sa.select(attempts.c.id, attempts.c.clone).where(attempts.c.project == project)
    owners = dict(db.execute(query.where(attempts.c.id.in_(ids))).all())
    taken = {id for id, owner in owners.items() if owner != clone}
    if new := [*(id for id in ids if id not in owners), *(f"{id}~{clone}" for id in taken)]:
        claims = [{"project": project, "id": id, "clone": clone} for id in new]
        claimed = db.scalars(
            upsert(db, attempts).on_conflict_do_nothing().returning(attempts.c.id), claims
        ).all()
        quota.count_in(db, project, quota.size_of(db, attempts, project, attempts.c.id.in_(claimed)))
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
