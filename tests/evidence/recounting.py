"""The scripts in docs/recount_cells.py and docs/recount_rules.py, and what they must agree with."""

import contextlib
import io
import json
import sys
from pathlib import Path
from unittest import mock

_DOCS = Path(__file__).parents[2] / "docs"
SCRIPT = (_DOCS / "recount_cells.py").read_text()
RULES_SCRIPT = (_DOCS / "recount_rules.py").read_text()
_NOT_COUNTED = (
    "title",
    "status",
    "mode",
    "place",
    "written_at",
    "admitted_at",
    "warned_until",
    "verdict",
    "words",
    "next_step",
)
_KEY = ("lesson", "version", "task", "repository", "agent", "model", "similarity")
_COMPARED = (*_KEY, "numerator", "denominator", "unavailable", "state")


def _printed_by(script, export):
    with (
        mock.patch.object(sys, "argv", ["recount", str(export)]),
        contextlib.redirect_stdout(io.StringIO()) as out,
    ):
        exec(script, {})
    return list(map(json.loads, out.getvalue().splitlines()))


def recounted(export):
    return comparable(_printed_by(SCRIPT, export))


def assert_rules_recount(export, rows):
    """Every key that is not known to be words. A verdict of too few claims no change, whatever the interval."""
    again = {row["lesson"]: row for row in _printed_by(RULES_SCRIPT, export)}
    assert again.keys() == {row["lesson"] for row in rows}
    for row in rows:
        unclaimed = {"change": None} if row["verdict"] == "too-few" else {}
        assert again[row["lesson"]] | unclaimed == {key: row[key] for key in row.keys() - _NOT_COUNTED}


def comparable(cells):
    return sorted(json.dumps([cell[name] for name in _COMPARED]) for cell in cells)
