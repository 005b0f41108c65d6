"""Reading the worktree's index. The hook imports this.

An index is never changed in place: sync builds the next one aside and renames it. Readers take no lock.
"""

from __future__ import annotations

import _sqlite3  # The sqlite3 package adds date adapters that we never use, and doubles the import.
import sys

from hardwon import __version__
from hardwon.core import quick_json
from hardwon.core.item import Item
from hardwon.core.paths import applies, folders_above

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterable, Sequence
    from typing import Any, Literal, overload

    from hardwon.core.guard import GuardType
    from hardwon.store.index.meta import Carrier, Shelved, SourceFile, Summary, Tellable, WatchMemo
    from hardwon.store.settings import Settings

FORMAT = f"18/{__version__}"  # Any other is rebuilt.
_UNFINISHED: Any = {}  # The summary of a first index, while it is being built.
_ITEM = ", ".join(Item.__slots__)


def open_index(path: str) -> Index | None:
    """None if it is missing, damaged or from another release."""
    try:
        index = Index(_connect(path))
    except (_sqlite3.Error, OSError, ValueError, TypeError):
        return None
    return index if index.summary.get("format") == FORMAT else None


def _connect(path: str) -> sqlite3.Connection:
    if sys.platform == "win32":  # It replaces no file that is open, so a reader would stop every sync.
        copy = _sqlite3.connect(":memory:")
        with open(path, "rb") as file:
            copy.deserialize(file.read() or b"\0")
        return copy
    escaped = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    return _sqlite3.connect(f"file:{escaped}?immutable=1&mode=ro", uri=True)


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.summary: Summary = self._stored("summary") or _UNFINISHED
        self.last_ranked: dict[tuple[str, int], list[int]] = {}  # Rows, by prompt and limit.
        self.without_package = False

    def leave_out_package(self) -> None:
        """For an attempt that the package is not meant for."""
        self.without_package = True
        self.summary["guards"] = self.summary["own_guards"]

    @property
    def settings(self) -> Settings:
        return self.summary["settings"]

    if TYPE_CHECKING:

        @overload
        def meta(self, key: Literal["paths", "imported", "problems"]) -> list[str]: ...
        @overload
        def meta(self, key: Literal["skipped"]) -> dict[str, str]: ...
        @overload
        def meta(self, key: Literal["sources"]) -> dict[str, SourceFile]: ...
        @overload
        def meta(self, key: Literal["carried"]) -> dict[str, Carrier]: ...
        @overload
        def meta(self, key: Literal["shelved"]) -> dict[str, Shelved]: ...
        @overload
        def meta(self, key: Literal["watched"]) -> WatchMemo | None: ...
        @overload
        def meta(self, key: Literal["tellable"]) -> Tellable: ...
        @overload
        def meta(self, key: Literal["cited"]) -> dict[str, dict[str, str]]: ...

    def meta(self, key: str) -> object:
        """One of the records of `Meta`."""
        return self._stored(key)

    def _stored(self, key: str) -> Any:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return quick_json.loads(row[0]) if row else None

    def among(self, sql: str, values: Iterable[object]) -> list[Any]:
        """Run a query whose one `IN ?` takes any number of values."""
        query = sql.replace("IN ?", "IN (SELECT value FROM json_each(?))")
        return self.db.execute(query, (quick_json.dumps(list(values)),)).fetchall()

    def stamps_in(self, folders: Sequence[str], most: int) -> dict[str, str]:
        """What the index knows of the instruction files that serve these folders."""
        sql = f"SELECT path, stamp FROM stamps WHERE folder IN ? ORDER BY bulk LIMIT {most:d}"
        return dict(self.among(sql, folders))

    def items(self, rows: Sequence[int]) -> list[Item]:
        """In the order asked for."""
        found = {row[0]: row[1:] for row in self.among(f"SELECT n, {_ITEM} FROM lessons WHERE n IN ?", rows)}
        return [Item(found[row]) for row in rows]

    def item(self, id: str) -> Item:
        return Item(self.db.execute(f"SELECT {_ITEM} FROM lessons WHERE id = ?", (id,)).fetchone())

    def sections_of(self, path: str) -> list[tuple[str, str]]:
        """Id and version of each lesson of an instruction file."""
        return self.db.execute("SELECT id, version FROM lessons WHERE unit = ?", (path,)).fetchall()

    def all_items(self) -> list[Item]:
        return [Item(row) for row in self.db.execute(f"SELECT {_ITEM} FROM lessons ORDER BY id")]

    def required_items(self) -> list[Item]:
        sql = f"SELECT {_ITEM} FROM lessons WHERE status = 'admitted' AND required ORDER BY id"
        return [Item(row) for row in self.db.execute(sql)]

    def namesakes(self, items: Iterable[Item]) -> list[Item]:
        names = {item.name for item in items if item.name}
        rows = self.among(f"SELECT {_ITEM} FROM lessons WHERE name IN ?", names) if names else []
        return [Item(row) for row in rows]

    def rows_everywhere(self, *, on_request: bool = False) -> list[int]:
        """Lessons and skills for the whole repository: admitted ones, then sections as they stand."""
        sql = (
            "SELECT n FROM lessons WHERE everywhere AND on_request <= ? "
            "ORDER BY everywhere, CASE kind WHEN 'skill' THEN name ELSE '' END, source_path, line"
        )
        return [row for (row,) in self.db.execute(sql, (on_request,))]

    def rows_on(self, path: str, *, on_request: bool = False) -> list[int]:
        """Lessons whose paths cover this one, closest first. Those for everywhere are not among them."""
        sql = (
            "SELECT n, globs FROM places JOIN lessons USING (n) "
            f"WHERE prefix IN ? AND on_request <= {on_request:d} "
            "ORDER BY length(prefix) DESC, narrowed DESC, status = 'synced', source_path, line"
        )
        rows = self.among(sql, [path, *folders_above(path)])
        covers = {globs: applies(quick_json.loads(globs), path) for globs in {globs for _, globs in rows}}
        return list(dict.fromkeys(row for row, globs in rows if covers[globs]))

    def guard_rows(self, path: str | None = None, *, of_type: GuardType | None = None) -> list[Any]:
        """Row, globs, type, language and literals of each guard in force that may cover the path."""
        sql = "SELECT n, globs, type, language, literals FROM guards"
        own = "(SELECT package IS NULL FROM lessons WHERE n = guards.n)"
        sql += f" WHERE {own if self.without_package else 1}"
        if of_type:
            sql += f" AND type = '{of_type}'"
        if path is None:
            return self.db.execute(sql).fetchall()
        return self.among(
            f"{sql} AND n IN (SELECT n FROM guard_places WHERE prefix IN ?)", [path, *folders_above(path)]
        )

    def rows_with_an_occasion(self) -> list[int]:
        return [row for (row,) in self.db.execute("SELECT n FROM guards WHERE occasion NOT NULL")]

    def has_duties(self) -> bool:
        return bool(self.db.execute("SELECT 1 FROM guards WHERE type IN ('run', 'change')").fetchone())

    def guard_spec(self, row: int) -> dict[str, Any]:
        spec: dict[str, Any] = quick_json.loads(
            self.db.execute("SELECT spec FROM guards WHERE n = ?", (row,)).fetchone()[0]
        )
        return spec
