"""The index a page at a time: lists of lessons, and one level of the folder tree."""

from __future__ import annotations

import json

from hardwon.core.entry import Entry
from hardwon.lessons.query import Branch, LessonQuery
from hardwon.store.index.entries import entries_at
from hardwon.store.index.reader import Index
from hardwon.store.index.terms import terms

_MOST_TERMS = 32
_LIVE = "status IN ('synced', 'proposed', 'admitted')"
_FLAGS = {
    "guarded": "guard_mode IS NOT NULL",
    "stale": "stale IS NOT NULL",
    "pending": "waiting AND json_extract(entry, '$.pending') IS NOT NULL",
    "needs-revision": "waiting AND json_extract(entry, '$.needs_revision') IS NOT NULL",
    "conflict": "waiting AND json_extract(entry, '$.conflict')",
}
_NEWEST = (
    "status = 'synced', CASE WHEN status != 'synced' THEN json_extract(entry, '$.lesson.created') END DESC"
)
# What applies at the path :at or below it, and what cites something there.
_PLACED = """
    SELECT n, prefix AS path FROM places WHERE prefix = :at OR prefix > :start AND prefix < :end
    UNION ALL SELECT n, ref FROM refs WHERE ref = :at OR ref > :start AND ref < :end"""
_BY_TERMS = """
    SELECT n FROM words CROSS JOIN lessons ON n = words.rowid
    WHERE words MATCH :terms AND {} ORDER BY bm25(words, 3, 1, 1)"""
_HOLDS_WORDS = "instr(lower(id || ifnull(heading, '') || body), lower(:words))"
_CITED = "json_each(entry, '$.lesson.refs') AS cited"


def matching_rows(index: Index, query: LessonQuery, *, skills: bool = False) -> list[int]:
    """Best match first; without words, the newest, and then sections as they stand in their files."""
    path, _, symbol = query.under.partition("::")
    wanted = list(dict.fromkeys(terms(query.words).split()))[:_MOST_TERMS]
    values = _around(path) | {name: getattr(query, name) for name in ("words", "status", "kind", "scope")}
    values |= {"under": query.under, "terms": " ".join(f'"{term}"' for term in wanted)}
    conditions = {
        "kind != 'skill'": not skills,
        "status = :status": query.status,
        "status != 'rejected'": not query.status,
        "kind = :kind": query.kind,
        "scope = :scope": query.scope,
        _FLAGS.get(query.flag, "0"): query.flag,
        f"n IN (SELECT n FROM ({_PLACED}))": path,
        f"EXISTS (SELECT 1 FROM {_CITED} WHERE cited.value = :under)": symbol,
    }
    where = " AND ".join(condition for condition, applies in conditions.items() if applies) or "1"
    best = [row for (row,) in index.db.execute(_BY_TERMS.format(where), values)] if wanted else []
    if query.words:  # Expired lessons have no terms, and an id or half a word is none.
        values["best"] = json.dumps(best)
        where += f" AND n NOT IN (SELECT value FROM json_each(:best)) AND {_HOLDS_WORDS}"
    sql = f"SELECT n FROM lessons WHERE {where} ORDER BY {_NEWEST}, source_path, line"
    return best + [row for (row,) in index.db.execute(sql, values)]


def branches(index: Index, under: str) -> list[Branch]:
    """What is directly in a folder, or the symbols of a file that lessons cite."""
    path = under.partition("::")[0]
    values = _around(path)
    children = f"""
        SELECT substr(rest, 1, instr(rest, '/') - 1) AS child, count(DISTINCT n)
        FROM (SELECT n, substr(path, length(:start) + 1) || '/' AS rest FROM ({_PLACED}) WHERE path != :at)
        WHERE n NOT IN (SELECT n FROM lessons WHERE name IS NOT NULL AND kind = 'skill') GROUP BY child"""
    symbols = f"""
        SELECT cited.value, count(DISTINCT n) FROM refs CROSS JOIN lessons USING (n), {_CITED}
        WHERE ref = :at AND kind != 'skill' AND instr(cited.value, :at || '::') = 1 GROUP BY 1"""
    return [
        *(Branch(name, values["start"] + name, count) for name, count in index.db.execute(children, values)),
        *(Branch(ref[len(path) + 2 :], ref, count) for ref, count in index.db.execute(symbols, values)),
    ]


def placed_within(index: Index, path: str) -> bool:
    """Whether a lesson applies there. What a text only mentions may be no path at all."""
    sql = "SELECT 1 FROM places WHERE prefix = :at OR prefix > :start AND prefix < :end LIMIT 1"
    return bool(index.db.execute(sql, _around(path)).fetchone())


def cites_a_file_within(index: Index, path: str) -> bool:
    """Where no file can be looked up: what has a folder and an ending is seldom anything else."""
    sql = "SELECT 1 FROM refs WHERE (ref = :at OR ref > :start AND ref < :end) AND ref GLOB '*/*.*' LIMIT 1"
    return bool(index.db.execute(sql, _around(path)).fetchone())


def names_below(index: Index, path: str) -> bool:
    """Whether a lesson's paths or references show this to be a folder."""
    sql = f"""
        SELECT 1 FROM ({_PLACED}) AS placed CROSS JOIN lessons USING (n)
        WHERE placed.path != :at OR instr(json_extract(entry, '$.lesson.paths'), '"' || :start) LIMIT 1"""
    return bool(index.db.execute(sql, _around(path)).fetchone())


def lesson_counts(index: Index) -> dict[str, int]:
    return dict(index.db.execute("SELECT status, count(*) FROM lessons WHERE kind != 'skill' GROUP BY 1"))


def sharing_a_name(index: Index) -> list[Entry]:
    """Admitted lessons and skills of which only one can be in force."""
    named = "FROM lessons WHERE name IS NOT NULL AND status = 'admitted'"
    shared = f"SELECT name, kind = 'skill' {named} GROUP BY 1, 2 HAVING count(*) > 1"
    return _entries(index, f"SELECT n {named} AND (name, kind = 'skill') IN ({shared}) ORDER BY name")


def successor(index: Index, key: str, id: str) -> Entry | None:
    """The live lesson whose front matter names that one under the key."""
    names_it = "status != 'synced' AND json_extract(entry, '$.lesson.extra.' || ?) = ?"
    return next(iter(_entries(index, f"SELECT n FROM lessons WHERE {_LIVE} AND {names_it}", key, id)), None)


def _entries(index: Index, sql: str, *values: str) -> list[Entry]:
    return entries_at(index, [row for (row,) in index.db.execute(sql, values)])


def _around(path: str) -> dict[str, str]:
    start = path and f"{path}/"
    return {"at": path, "start": start, "end": f"{start}\U0010ffff"}
