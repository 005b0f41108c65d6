"""What the assessment has worked out so far. It is derived: the next pass rebuilds it if it is deleted."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any, NamedTuple

from hardwon import __version__
from hardwon.core.errors import StoreError
from hardwon.core.text import digest
from hardwon.evidence.counting.attempt_record import AttemptRecord, WrittenLines
from hardwon.evidence.counting.similarity import SIMILARITY
from hardwon.evidence.opportunity import CLEAN, Opportunity
from hardwon.store import damage
from hardwon.store.event_types import Kind
from hardwon.store.layout import Layout
from hardwon.store.ledger.database import connect
from hardwon.store.ledger.events import Fact
from hardwon.system import files

_FORMAT = f"5/{SIMILARITY}/{__version__}"  # Any other is rebuilt.
_CACHE_KB = 48 * 1024
_NOTABLE = "lesson IS NOT NULL"
_TABLES = {
    "meta": "key PRIMARY KEY, value",
    "attempts": "attempt PRIMARY KEY, started, ended, dependent, parent, agent, model",
    "occasions": "attempt, lesson",
    "turns": "attempt, worktree, started, ended, delegated",
    # It has a row for every edit, so its attempts and paths are numbers from `names`.
    "written": "attempt INTEGER, worktree, path INTEGER, lines, at, event, since",
    "names": "id INTEGER PRIMARY KEY, name UNIQUE",
    "hits": "attempt, lesson, path, hash, denied",
    "findings": "id PRIMARY KEY, at, kind, attempt, lesson, version, data",
    "rule_facts": "id PRIMARY KEY, at, kind, attempt, lesson, version, data",
    "tallies": "lesson, version, kind, receipts, tokens, PRIMARY KEY (lesson, version, kind)",
    "opportunities": ", ".join(Opportunity._fields),
    # An attempt's clean runs of many guards are one row above, whose `lesson` is null and whose `version` is `id`.
    "together": "id, lesson, version, PRIMARY KEY (id, lesson, version)",
}
_WITH_GUARDS = "AS one LEFT JOIN together AS member ON one.lesson IS NULL AND member.id = one.version"
_GUARD = "coalesce(member.lesson, one.lesson) AS lesson, coalesce(member.version, one.version) AS version"
_OF_AN_ATTEMPT = ("turns", "hits", "occasions")
_NUMBER = "(SELECT id FROM names WHERE name = ?)"
_INDEXES = (
    *(f"{table} (attempt)" for table in (*_OF_AN_ATTEMPT, "written", "opportunities")),
    "turns (ended)",
    "written (path, at)",
    "hits (lesson, path)",
    f"opportunities (lesson) WHERE {_NOTABLE}",
)


class KnownAttempt(NamedTuple):
    attempt: str
    started: str | None
    parent: str | None
    agent: str | None
    model: str | None


class AssessmentStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone() or self.get("format") != _FORMAT:
            with self.writing():
                self.start_over()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One pass at a time, and all of it or none."""
        self.db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """No pass ends meanwhile, so all that is read fits together."""
        self.db.execute("SAVEPOINT reading")
        try:
            yield
        finally:
            self.db.execute("RELEASE reading")

    def start_over(self) -> None:
        for name, columns in _TABLES.items():
            self.db.execute(f"DROP TABLE IF EXISTS {name}")
            self.db.execute(f"CREATE TABLE {name} ({columns})")
        for number, index in enumerate(_INDEXES):
            self.db.execute(f"CREATE INDEX index_{number} ON {index}")
        self.put("format", _FORMAT)

    def get(self, key: str, default: Any = None) -> Any:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else default

    def put(self, key: str, value: Any) -> None:
        self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, json.dumps(value)))

    def store_attempt(self, record: AttemptRecord, *, dependent: bool) -> None:
        attempt = record.attempt
        for table in _OF_AN_ATTEMPT:
            self.db.execute(f"DELETE FROM {table} WHERE attempt = ?", (attempt,))
        turns = [(attempt, record.worktree, turn.start, turn.end, turn.delegated) for turn in record.turns]
        span = (turns[0][2], max(turn[3] for turn in turns)) if turns else (None, None)
        hits = {
            (attempt, hit["lesson"], run.path, hit["hash"], "denied" in run.fact.data)
            for run in record.runs
            for hit in run.fired
        }
        met = {lesson for run in record.runs for lesson in run.fact.data.get("occasions", ())}
        about = (record.about.get("parent"), record.about.get("agent"), record.model)
        self._insert("attempts", [(attempt, *span, dependent, *about)])
        self._insert("occasions", [(attempt, lesson) for lesson in met])
        self._insert("turns", turns)
        self._store_written(attempt, record.written)
        self._insert("hits", list(hits))

    def _store_written(self, attempt: str, written: Sequence[WrittenLines]) -> None:
        self.db.execute(f"DELETE FROM written WHERE attempt = {_NUMBER}", (attempt,))
        names = sorted({attempt, *(each.path for each in written)})
        self.db.executemany("INSERT OR IGNORE INTO names VALUES (NULL, ?)", zip(names))
        self.db.executemany(
            f"INSERT INTO written VALUES ({_NUMBER}, ?, {_NUMBER}, ?, ?, ?, ?)",
            [(attempt, it.worktree, it.path, _halved(it.lines), it.at, it.event, it.since) for it in written],
        )

    def store_opportunities(self, attempt: str, opportunities: Sequence[Opportunity]) -> None:
        self.db.execute("DELETE FROM opportunities WHERE attempt = ?", (attempt,))
        rows: list[tuple[Any, ...]] = []
        clean: dict[tuple[Any, ...], list[tuple[str, str]]] = {}
        for each in opportunities:
            if each.reason == CLEAN and each.channel != "hand":
                clean.setdefault(each[3:], []).append((each.lesson, each.version))
            else:
                rows.append(each)
        rows += [(attempt, None, self._together(guards), *alike) for alike, guards in clean.items()]
        self._insert("opportunities", [(*it[:12], "\n".join(it[12]), *it[13:]) for it in rows])

    def _together(self, guards: list[tuple[str, str]]) -> str:
        id = digest(" ".join(map(" ".join, guards)), 24)
        if not self.db.execute("SELECT 1 FROM together WHERE id = ?", (id,)).fetchone():
            self._insert("together", [(id, *guard) for guard in guards])
        return id

    def store_findings(self, facts: Iterable[Fact]) -> None:
        self._insert("findings", [(*fact[:-1], json.dumps(fact.data)) for fact in facts])

    def store_rule_facts(self, facts: Iterable[Fact]) -> None:
        self._insert("rule_facts", [(*fact[:-1], json.dumps(fact.data)) for fact in facts])

    def add_tallies(self, rows: Iterable[tuple[str, str, str, int, int]]) -> None:
        added = "receipts = receipts + excluded.receipts, tokens = tokens + excluded.tokens"
        merge = f"ON CONFLICT (lesson, version, kind) DO UPDATE SET {added}"
        self.db.executemany(f"INSERT INTO tallies VALUES (?, ?, ?, ?, ?) {merge}", rows)

    def written(self, path: str, since: str, until: str, holding: str = "") -> list[WrittenLines]:
        sql = (
            "SELECT name, worktree, lines, at, event, since FROM written JOIN names ON id = attempt "
            f"WHERE path = {_NUMBER} AND at BETWEEN ? AND ? AND (typeof(lines) = 'text' OR instr(lines, ?))"
        )
        rows = self.db.execute(sql, (path, since, until, _halved(holding)))
        found = [
            WrittenLines(attempt, worktree, path, lines if isinstance(lines, str) else lines.hex(), *rest)
            for attempt, worktree, lines, *rest in rows
        ]
        return [each for each in found if holding in each.lines]

    def others_at_work(self, attempt: str, worktree: str, since: str, until: str) -> bool:
        sql = "SELECT 1 FROM turns WHERE ended > ? AND started < ? AND worktree = ? AND (attempt != ? OR delegated)"
        return self.db.execute(sql, (since, until, worktree, attempt)).fetchone() is not None

    def clone_of(self, attempt: str) -> str | None:
        """In a pool, a worktree's name starts with its clone's."""
        row = self.db.execute("SELECT worktree FROM turns WHERE attempt = ?", (attempt,)).fetchone()
        return (row[0].rpartition("/")[0] or None) if row else None

    def dependent_attempts(self, at_work_since: str) -> set[str]:
        sql = "SELECT attempt FROM attempts WHERE dependent AND ended >= ?"
        return {attempt for (attempt,) in self.db.execute(sql, (at_work_since,))}

    def attempts_since(self, at: str) -> int:
        return int(self.db.execute("SELECT count(*) FROM attempts WHERE started >= ?", (at,)).fetchone()[0])

    def hits_on(self, lesson: str, path: str) -> list[tuple[str, str, bool]]:
        """Attempt, line hash and whether it was denied."""
        sql = "SELECT attempt, hash, denied FROM hits WHERE lesson = ? AND path = ?"
        return self.db.execute(sql, (lesson, path)).fetchall()

    def findings(self) -> list[Fact]:
        return _facts(self.db.execute("SELECT * FROM findings ORDER BY at, id"))

    def rule_facts(self, kind: Kind) -> list[Fact]:
        return _facts(self.db.execute("SELECT * FROM rule_facts WHERE kind = ? ORDER BY at, id", (kind,)))

    def known_attempts(self) -> list[KnownAttempt]:
        rows = self.db.execute(f"SELECT {', '.join(KnownAttempt._fields)} FROM attempts")
        return list(map(KnownAttempt._make, rows))

    def occasions(self) -> dict[str, set[str]]:
        """For each lesson whose guard names an occasion, the attempts that met it."""
        rows = self.db.execute("SELECT lesson, json_group_array(attempt) FROM occasions GROUP BY lesson")
        return {lesson: set(json.loads(attempts)) for lesson, attempts in rows}

    def clean_groups(self) -> Iterator[tuple[list[tuple[str, str]], list[str]]]:
        """Guards that had clean runs together, and the attempts in which they did."""
        sql = "SELECT version, json_group_array(attempt) FROM opportunities WHERE lesson IS NULL GROUP BY version"
        for id, attempts in self.db.execute(sql).fetchall():
            guards = self.db.execute("SELECT lesson, version FROM together WHERE id = ?", (id,)).fetchall()
            yield guards, json.loads(attempts)

    def tallies(self) -> list[tuple[str, str, str, int, int]]:
        return self.db.execute("SELECT * FROM tallies").fetchall()

    def clean_runs(self) -> list[tuple[str, str, str | None, str | None, str | None, bool, int]]:
        """How many there are for each lesson, version, task, agent, model and eligibility."""
        rest = "task, agent, model, eligible"
        counted = (
            f"SELECT lesson, version, {rest}, count(*) AS number FROM opportunities WHERE lesson IS NULL"
        )
        grouped = f"({counted} GROUP BY version, {rest}) {_WITH_GUARDS}"
        return self.db.execute(
            f"SELECT {_GUARD}, {rest}, sum(number) FROM {grouped} GROUP BY 1, 2, {rest}"
        ).fetchall()

    def opportunities(
        self, *, clean: bool = True, lesson: str | None = None, attempt: str | None = None
    ) -> Iterator[Opportunity]:
        given = {name: value for name, value in (("lesson", lesson), ("attempt", attempt)) if value}
        where = " AND ".join(["1" if clean else _NOTABLE, *(f"{name} = ?" for name in given)])
        order = "attempt" if clean else "lesson"  # Either has an index.
        columns = f"attempt, {_GUARD}, {', '.join(Opportunity._fields[3:])}"
        source = f"(SELECT {columns} FROM opportunities {_WITH_GUARDS})" if clean else "opportunities"
        for row in self.db.execute(
            f"SELECT * FROM {source} WHERE {where} ORDER BY {order}", (*given.values(),)
        ):
            events, mended = tuple(row[12].split("\n")), None if row[14] is None else bool(row[14])
            yield Opportunity._make(
                (*row[:6], bool(row[6]), *row[7:12], events, row[13], mended, bool(row[15]), bool(row[16]))
            )

    def _insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self.db.executemany(
                f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows
            )


def _facts(rows: Iterable[Sequence[Any]]) -> list[Fact]:
    return [Fact._make((*row[:-1], json.loads(row[-1]))) for row in rows]


def _halved(hashes: str) -> bytes | str:
    """As bytes, if they are hexadecimal as ours are."""
    try:
        return bytes.fromhex(hashes)
    except ValueError:
        return hashes


def assessed_path(layout: Layout) -> str:
    """One for each worktree, since each has its own lessons and its own HEAD."""
    hosted = layout.parts.assessment
    return hosted.path() if hosted else os.path.join(layout.local, "assessment.db")


def open_assessed(layout: Layout) -> AbstractContextManager[AssessmentStore]:
    return assessed_at(assessed_path(layout))


@contextmanager
def assessed_at(path: str) -> Iterator[AssessmentStore]:
    try:
        with closing(_usable(path)) as db:
            yield AssessmentStore(db)
    except damage.SYMPTOMS as error:
        if isinstance(error, sqlite3.Error) and "locked" in str(error):
            raise StoreError("Another assessment is running.", "Try again when it ends.") from None
        if damage.is_not_the_files_fault(error):
            raise damage.cannot_write(path, error) from None
        if not damage.is_damaged(path, {"meta": "value", "findings": "data", "rule_facts": "data"}):
            raise
        files.remove(path)
        raise StoreError(f"{path} was damaged.", "Try again: it is built anew.") from None


def _usable(path: str) -> sqlite3.Connection:
    db = connect(path)
    try:
        db.execute("SELECT 1 FROM sqlite_master")
    except sqlite3.OperationalError:
        db.close()
        raise
    except sqlite3.DatabaseError:
        db.close()
        files.remove(path)
        return connect(path)
    return db
