"""What was decided on the server about a repository's own records, for `team pull`."""

from __future__ import annotations

from typing import Any

import sqlalchemy as sa

from hardwon.core import toml
from hardwon.server.projects import Project, own_records
from hardwon.server.tables.projects import records
from hardwon.store.layout import FOLDER
from hardwon.team.decisions import PULLED_SETTINGS
from hardwon.team.push_paths import record_at


def decided_on_server(db: sa.Connection, project: Project) -> dict[str, Any]:
    """A file has `edited` if its text was written here, and `base`, the digest of what that replaced."""
    mine = own_records(project)
    query = sa.select(records).where(*mine, records.c.body.is_not(None), records.c.path.startswith(FOLDER))
    rows = [(row, *record_at(row.path)) for row in db.execute(query.order_by(records.c.path))]
    reviewed = {id for row, kind, id in rows if kind == "reviews" and row.source == "server"}
    found, settings = [], {}
    for row, kind, id in rows:
        edited = row.source == "server"
        if kind == "settings":
            settings = _pulled_settings(row.body) if edited else {}
        elif kind and (id in reviewed if kind in ("lessons", "skills") else edited):
            found.append({"path": row.path, "text": row.body, "edited": edited, "base": row.upstream})
    return {"files": found, "settings": settings}


def _pulled_settings(text: str) -> dict[str, Any]:
    tables = {name: it for name, it in toml.loads(text).items() if isinstance(it, dict)}
    stated = {f"{name}.{key}": value for name, table in tables.items() for key, value in table.items()}
    return {key: stated[key] for key in PULLED_SETTINGS if key in stated}
