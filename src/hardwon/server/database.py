"""SQLite or PostgreSQL, with the same transactions and locks on both."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from hardwon.core.errors import HardwonError, UnsupportedError
from hardwon.core.text import digest
from hardwon.server.errors import UnavailableError
from hardwon.system import locks
from hardwon.system.requirements import OTHER_PYTHON

# The database is down, restarting or overloaded.
OUTAGES = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError)


class Database:
    def __init__(self, url: str) -> None:
        self.url = _parsed(url)
        self.is_sqlite = self.url.drivername == "sqlite"
        if self.is_sqlite:
            self.engine = self._for_locks = _sqlite_engine(self.url)
        else:
            options: dict[str, Any] = {"connect_args": {"connect_timeout": 5}, "hide_parameters": True}
            self.engine = sa.create_engine(self.url, pool_size=10, pool_pre_ping=True, **options)
            # A lock's holder needs a second connection, so holders must not use up the pool.
            self._for_locks = sa.create_engine(self.url, poolclass=sa.NullPool, **options)

    def __str__(self) -> str:
        return str(self.url.database if self.is_sqlite else self.url.set(drivername="postgresql", query={}))

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Each statement sees what is committed."""
        with self.engine.connect() as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """One transaction. On SQLite it keeps out every other writer, so keep it short and never nest two."""
        with self.engine.begin() as db:
            if self.is_sqlite:
                db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def lock(self, name: str, timeout: float) -> Iterator[bool]:
        """Whether it was got in time. It holds across nodes, and ends with the process that holds it."""
        if self.is_sqlite:
            descriptor = locks.open_for_append(os.path.join(f"{self.url.database}.locks", digest(name, 16)))
            try:
                yield locks.lock(descriptor, timeout)
            finally:
                os.close(descriptor)
            return
        db = self._for_locks.connect()
        try:
            yield _advisory_lock(db, int(digest(name, 14), 16), timeout)
        finally:
            db.invalidate()  # Ends the session, even one that the database has already dropped.
            db.close()

    def close(self) -> None:
        self.engine.dispose()


def upsert(db: sa.Connection, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
    """An insert that has `on_conflict_do_update` and `on_conflict_do_nothing`."""
    return sqlite.insert(table) if db.dialect.name == "sqlite" else postgresql.insert(table)


def _advisory_lock(db: sa.Connection, key: int, timeout: float) -> bool:
    if not timeout:
        return bool(db.scalar(sa.select(sa.func.pg_try_advisory_xact_lock(key))))
    db.execute(sa.select(sa.func.set_config("lock_timeout", f"{timeout * 1000:.0f}", True)))
    try:
        db.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))
    except sa.exc.OperationalError as error:
        if getattr(error.orig, "sqlstate", None) != "55P03":  # lock_not_available
            raise
        return False
    return True


def unavailable() -> UnavailableError:
    return UnavailableError("The server cannot reach its database.", "Try again in a moment.")


def _parsed(url: str) -> sa.URL:
    try:
        parsed = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        parsed = sa.URL.create("unknown")
    if parsed.get_backend_name() in ("postgres", "postgresql"):
        return parsed.set(drivername="postgresql+psycopg")
    if parsed.drivername == "sqlite" and parsed.database not in (None, "", ":memory:"):
        return parsed.set(database=os.path.abspath(parsed.database or ""))
    raise HardwonError(
        "HARDWON_DATABASE_URL names no database that hardwon can use.",
        "Write it as postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE.",
    )


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    if sqlite3.sqlite_version_info < (3, 35):  # For RETURNING.
        raise UnsupportedError(
            f"This Python's SQLite is {sqlite3.sqlite_version}, and a server's database needs 3.35 or later.",
            f"Name a PostgreSQL database in HARDWON_DATABASE_URL. Or: {OTHER_PYTHON}",
        )
    path = url.database or ""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if not os.path.exists(path):  # It will hold signing keys.
        os.close(os.open(path, os.O_CREAT, 0o600))
    engine = sa.create_engine(url, connect_args={"timeout": 20}, max_overflow=-1, hide_parameters=True)

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        connection.isolation_level = None  # `writing` begins transactions, with the write lock.
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA foreign_keys = ON")

    return engine
