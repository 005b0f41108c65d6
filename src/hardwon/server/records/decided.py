"""What was decided on the server about a repository's own records, for `team pull`."""

from __future__ import annotations

import json
from typing import Any

import sqlalchemy as sa

from hardwon.core import toml
from hardwon.server.database import Database
from hardwon.server.packages import versions
from hardwon.server.packages.cutting import catch_up, item_from, reviews_by_lesson
from hardwon.server.packages.shipped import reviews_in
from hardwon.server.projects import Project, own_records
from hardwon.server.tables.projects import records
from hardwon.store.layout import FOLDER
from hardwon.store.shelf import format_lesson, parse_lesson
from hardwon.team.decisions import PULLED_SETTINGS
from hardwon.team.push.paths import record_at

_File = dict[str, Any]  # As it is sent.


def decided_on_server(database: Database, project: Project) -> dict[str, Any]:
    """Only the reviews of the version in force: what one clone commits, git gives to all, whatever the staging.

    A file has `edited` if its text was written here, and `base`, the digest of what that replaced. `withdrawn` has
    each lesson that was reviewed here, with the names of the reviews that this version leaves out.
    """
    catch_up(database, project)
    with database.reading() as db:
        mine = (*own_records(project), records.c.body.is_not(None), records.c.path.startswith(FOLDER))
        query = sa.select(*records.c["shelf", "path", "body", "source", "upstream"]).where(*mine)
        rows = db.execute(query.order_by(records.c.path)).all()
        current = versions.in_force(versions.versions_of(db, project, live=True))
        made_here = reviews_in(db, project, current.number if current else 0)
    withdrawn = {id: list(reviews.left_out) for id, reviews in made_here.items()}
    left_out = {f"{FOLDER}/reviews/{id}/{name}.json" for id, names in withdrawn.items() for name in names}
    rows = [row for row in rows if row.path not in left_out]

    reviews = [row for row in rows if record_at(row.path)[0] == "reviews"]
    reviewed = {record_at(row.path)[1] for row in reviews if row.source == "server"}
    earlier = _texts_in_force([row for row in reviews if withdrawn.get(record_at(row.path)[1])])
    found, settings = [], {}
    for row in rows:
        kind, id = record_at(row.path)
        edited = row.source == "server"
        file = {"path": row.path, "text": row.body, "edited": edited, "base": row.upstream}
        if kind == "settings":
            settings = _pulled_settings(row.body) if edited else {}
        elif kind in ("lessons", "skills"):
            if id in earlier and edited:
                found.append(file | {"text": earlier[id]})
            elif id in reviewed:
                found.append(file)
        elif kind and edited:
            found.append(file)
    plain, newer = _split_by_format(found)
    return {"files": plain, "newer_files": newer, "settings": settings, "withdrawn": withdrawn}


def _split_by_format(files: list[_File]) -> tuple[list[_File], list[_File]]:
    """A device writes no file if it cannot read one. So a newer guard's lesson and reviews go apart, together."""
    formats: dict[str, int] = {}
    for file in files:
        kind, id = record_at(file["path"])
        formats[id] = max(formats.get(id, 1), _guard_format(kind, id, file["text"]))
    plain, newer = [], []
    for file in files:
        kind, id = record_at(file["path"])
        if kind in ("lessons", "reviews") and formats[id] > 1:
            newer.append(file | {"format": formats[id]})
        else:
            plain.append(file)
    return plain, newer


def _guard_format(kind: str | None, id: str, text: str) -> int:
    if kind == "reviews":
        return int(json.loads(text)["format"])
    guard = parse_lesson(text, id).guard if kind == "lessons" and "guard" in text else None
    return guard.format if guard else 1


def _texts_in_force(reviews: list[sa.Row[Any]]) -> dict[str, str]:
    """By lesson. Its file on the server may hold a revision that is left out."""
    items = (item_from(each) for each in reviews_by_lesson(reviews).values())
    return {item.lesson.id: format_lesson(item.lesson) for item in items if item}


def _pulled_settings(text: str) -> dict[str, Any]:
    tables = {name: it for name, it in toml.loads(text).items() if isinstance(it, dict)}
    stated = {f"{name}.{key}": value for name, table in tables.items() for key, value in table.items()}
    return {key: stated[key] for key in PULLED_SETTINGS if key in stated}
