"""The records behind a report, for whoever wants to recount it."""

from __future__ import annotations

import csv
import json
import os
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from hardwon.core.errors import HardwonError, RefusedError
from hardwon.evidence import cells
from hardwon.evidence.cells import GuardVersion
from hardwon.evidence.counting import similarity
from hardwon.evidence.counting.assessment_store import AssessmentStore
from hardwon.evidence.opportunity import Opportunity
from hardwon.evidence.report import Report
from hardwon.evidence.rules import exported
from hardwon.system import files

_RULE = ("rule", "similarity_rule", "assessed_at")
_FIELDS = (
    "record",
    *Opportunity._fields,
    "by_hand",
    "repository",
    "similarity",
    *GuardVersion._fields,
    *_RULE,
    "receipts_since",
    *exported.FIELDS,
)


def records(report: Report, store: AssessmentStore) -> Iterator[dict[str, Any]]:
    """How to count, then each guard version, each opportunity, and each rule with what is behind its row."""
    common = {"repository": report.repository, "similarity": similarity.SIMILARITY}
    yield {
        "record": "rule",
        **dict(zip(_RULE, (cells.RULE, similarity.RULE, report.assessed_at), strict=True)),
        "receipts_since": report.receipts_since,
        "row_rule": exported.RULE,
    }
    for guard in report.guards:
        yield {"record": "guard", **guard._asdict(), **common}
    for each in store.opportunities():
        yield {"record": "opportunity", **each.to_json(), **common}
    for row in report.rules:
        yield from exported.records_of(row, report.evidence_of(row.lesson))


def write_records(file: TextIO, rows: Iterable[dict[str, Any]], format: str) -> None:
    if format == "csv":
        writer = csv.DictWriter(file, list(dict.fromkeys(_FIELDS)))
        writer.writeheader()
        writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)
    else:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def write_file(target: str, rows: Iterable[dict[str, Any]]) -> None:
    """All of it or none. CSV if the name says so."""
    path = os.path.realpath(target)
    if not os.path.isdir(os.path.dirname(path)) or (os.path.exists(path) and not os.path.isfile(path)):
        raise HardwonError(f"{target} cannot be written.", "Name a file in a folder that exists, or `-`.")
    if not _may_replace(path):
        raise RefusedError(f"{target} is there, and is no export of a report.", "Name another file.")
    aside = files.name_aside(path)
    try:
        with open(aside, "x", encoding="utf-8", errors="replace", newline="") as file:
            write_records(file, rows, "csv" if target.lower().endswith(".csv") else "jsonl")
        files.replace(aside, path)
    finally:
        files.remove(aside)


def _may_replace(path: str) -> bool:
    """Only an empty file or an earlier export."""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            start = file.read(20)
    except FileNotFoundError:
        return True
    return not start or start.startswith(('{"record": "rule"', f"record,{_FIELDS[1]}"))


def _inert(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, list):
        value = " ".join(value)
    if isinstance(value, str) and (value[:1].isspace() or value.startswith((*"=+-@＝＋－＠",))):
        return f"'{value}"
    return value
