"""The script in docs/report.md, and what it must agree with."""

import contextlib
import io
import json
import re
import sys
from pathlib import Path
from unittest import mock

[SCRIPT] = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/report.md").read_text(), re.S
)
_KEY = ("lesson", "version", "task", "repository", "agent", "model", "similarity")
_COMPARED = (*_KEY, "numerator", "denominator", "unavailable", "state")


def recounted(export):
    with (
        mock.patch.object(sys, "argv", ["recount", str(export)]),
        contextlib.redirect_stdout(io.StringIO()) as out,
    ):
        exec(SCRIPT, {})
    return comparable(map(json.loads, out.getvalue().splitlines()))


def comparable(cells):
    return sorted(json.dumps([cell[name] for name in _COMPARED]) for cell in cells)
