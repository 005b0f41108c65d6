"""Whole lessons out of the index, for everything but the hook."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from hardwon.core.entry import SEARCHABLE, Entry
from hardwon.core.lesson import Lesson, Status
from hardwon.core.rule_tie import RuleTie
from hardwon.store.index.reader import Index


@dataclass(frozen=True, slots=True)
class Filters:
    """Within one filter any value will do, except that every tag must be there.

    The values are words as a user typed them. One that we do not know matches nothing.
    """

    statuses: Sequence[str] = ()
    kinds: Sequence[str] = ()
    scopes: Sequence[str] = ()
    tags: Sequence[str] = ()

    def allow(self, entry: Entry) -> bool:
        lesson = entry.lesson
        return (
            entry.status in (self.statuses or SEARCHABLE)
            and (not self.kinds or lesson.kind in self.kinds)
            and (not self.scopes or lesson.scope in self.scopes)
            and {tag.casefold() for tag in self.tags} <= {tag.casefold() for tag in lesson.tags}
        )


def all_entries(index: Index) -> list[Entry]:
    return _where(index, "1")


def waiting_entries(index: Index) -> list[Entry]:
    return _where(index, "waiting")


def shelved_entries(index: Index) -> list[Entry]:
    """Those that have a file of their own, and reviews."""
    return _where(index, "status != 'synced'")


def guarded_entries(index: Index) -> list[Entry]:
    return _where(index, "guard_mode IS NOT NULL AND status = 'admitted'")


def skill_entries(index: Index) -> list[Entry]:
    return _where(index, "kind = 'skill'")


def counts_by_status(index: Index) -> dict[Status, int]:
    counts = dict(index.db.execute("SELECT status, count(*) FROM lessons GROUP BY status"))
    return dict.fromkeys(SEARCHABLE, 0) | counts


def count_synced(index: Index) -> tuple[int, int]:
    """The sections, and the skills, of the instruction files. A skill is one file, whatever its headings."""
    synced = "FROM lessons WHERE status = 'synced'"
    (sections,) = index.db.execute(f"SELECT count(*) {synced} AND kind != 'skill'").fetchone()
    (skills,) = index.db.execute(f"SELECT count(DISTINCT unit) {synced} AND kind = 'skill'").fetchone()
    return sections, skills


def ids_among(index: Index, ids: Sequence[str]) -> set[str]:
    return {id for (id,) in index.among("SELECT id FROM lessons WHERE id IN ?", ids)}


def rows_of_rule(index: Index, key: str) -> set[int]:
    """The lessons that were drafted from a rule, and the sections that hold it or its likeliest new words."""
    old, new = "json_extract(entry, '$.rule.key')", "json_extract(entry, '$.rule.successor.key')"
    tied = f"SELECT n, {new} FROM lessons WHERE tied AND ? IN ({old}, {new})"
    lessons = dict(index.db.execute(tied, (key,)))
    holding = "SELECT n FROM lessons WHERE instr(rules, ?)"
    keys = {key, *filter(None, lessons.values())}
    return {*lessons, *(row for each in keys for (row,) in index.db.execute(holding, (json.dumps(each),)))}


def entries_at(index: Index, rows: Sequence[int]) -> list[Entry]:
    found = dict(index.among("SELECT n, entry FROM lessons WHERE n IN ?", rows))
    parsed = json.loads(f"[{','.join([found[row] for row in rows])}]")  # One call is cheaper than many.
    return list(map(_entry_from, parsed))


def entries_starting(index: Index, prefix: str) -> list[Entry]:
    """The one with exactly this id, or the skill of this name, or else all whose id starts so."""
    return (
        _where(index, "id = ?", prefix)
        or _skills_named(index, prefix)
        or _where(index, "id > ?1 AND id < ?1 || char(1114111)", prefix)
    )


def first_entries(index: Index, prefix: str, most: int, *, synced: bool) -> list[Entry]:
    """Of those whose id starts so. What waits for review comes first."""
    which = "id >= ?1 AND id < ?1 || char(1114111) AND (?2 OR status != 'synced') AND status != 'retracted'"
    sql = f"SELECT n FROM lessons WHERE {which} ORDER BY waiting DESC, id LIMIT ?3"
    return entries_at(index, [row for (row,) in index.db.execute(sql, (prefix, synced, most))])


def _skills_named(index: Index, slug: str) -> list[Entry]:
    found = _where(index, "name = ? AND kind = 'skill' AND status IN ('proposed', 'admitted')", slug)
    return [
        entry for entry in found if entry.status == "proposed" or entry.pending or entry.conflict
    ] or found


def without_twins(index: Index, rows: Sequence[int]) -> list[int]:
    """Identical text is served once: in the place of the first, and as the admitted one if there is one."""
    sql = "SELECT n, twin, status FROM lessons WHERE n IN ?"
    known = {row: (twin, status) for row, twin, status in index.among(sql, rows)}
    served: dict[str, int] = {}
    for row in rows:
        twin, status = known[row]
        if twin not in served or _TRUST.get(status, 0) > _TRUST.get(known[served[twin]][1], 0):
            served[twin] = row
    return list(served.values())


_TRUST: dict[Status, int] = {"admitted": 2, "synced": 1}


def _where(index: Index, condition: str, *values: object) -> list[Entry]:
    order = (
        "status = 'synced', "
        "CASE status WHEN 'synced' THEN source_path ELSE json_extract(entry, '$.lesson.created') END"
    )
    sql = f"SELECT entry FROM lessons WHERE {condition} ORDER BY {order}, line, id"
    return [decode_entry(entry) for (entry,) in index.db.execute(sql, values)]


def encode_entry(entry: Entry) -> str:
    values = {each.name: value for each in fields(Entry) if (value := getattr(entry, each.name))}
    if entry.rule:
        values["rule"] = asdict(entry.rule)
    return json.dumps(values | {"lesson": entry.lesson.to_dict()})


def decode_entry(encoded: str) -> Entry:
    return _entry_from(json.loads(encoded))


def _entry_from(values: Any) -> Entry:
    if "rule" in values:
        values["rule"] = RuleTie.from_dict(values["rule"])
    return Entry(**values | {"lesson": Lesson.from_dict(values["lesson"])})
