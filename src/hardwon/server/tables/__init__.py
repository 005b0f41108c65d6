"""The tables, a module an area. A change to one needs a migration; a test compares the two."""

from __future__ import annotations

from typing import Any

import sqlalchemy as sa

from hardwon.core.text import well_formed

metadata = sa.MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "fk": "%(table_name)s_%(column_0_name)s_fk",
        "uq": "%(table_name)s_%(column_0_N_name)s_unique",
        "ix": "%(table_name)s_%(column_0_N_name)s",
    }
)


class Text(sa.TypeDecorator[str]):
    """Holds and sorts alike in both databases. PostgreSQL refuses a NUL, and both a lone surrogate."""

    impl = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and well_formed(value).replace("\0", "\ufffd")


def required(name: str, type: Any = Text, **more: Any) -> sa.Column[Any]:
    return sa.Column(name, type, nullable=False, **more)


def owner(name: str, **more: Any) -> sa.Column[str]:
    """The id of a `workspace`, `project` or `member`, whose rows go when it goes."""
    return sa.Column(name, Text, sa.ForeignKey(f"{name}s.id", ondelete="CASCADE"), nullable=False, **more)


def all_tables() -> sa.MetaData:
    # Importing a module adds its tables. Each imports this one, so they cannot be imported at the top.
    from hardwon.server.tables import packages, people, playbooks, projects, receipts  # noqa: F401

    return metadata
