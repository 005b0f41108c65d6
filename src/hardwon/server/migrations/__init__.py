"""Brings the database to this release's format, with Alembic."""

from __future__ import annotations

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from hardwon.core.errors import StoreError
from hardwon.server.database import Database
from hardwon.store.config import NewerFormatError

_LOCK_TIMEOUT_SECONDS = 600


def configuration(db: sa.Connection) -> Config:
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """All steps or none. Of nodes that start together, one does it and the others wait."""
    with database.lock("migration", _LOCK_TIMEOUT_SECONDS) as is_locked:
        if not is_locked:
            raise StoreError("Another node is still migrating the database.", "Start this one when it ends.")
        with database.writing() as db:
            config = configuration(db)
            known = [step.revision for step in ScriptDirectory.from_config(config).walk_revisions()]
            current = MigrationContext.configure(db).get_current_revision()
            if current and current not in known:
                raise NewerFormatError(f"The database {database}")
            if current != known[0]:
                command.upgrade(config, "head")
