"""Turns linters' and test runners' reports into sightings."""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hardwon.cases.sighting import Sighting
from hardwon.cases.sightings import WorkTree, described, identified, store_sightings
from hardwon.cases.tool_output.finding import ToolReport
from hardwon.cases.tool_output.junit import read_junit
from hardwon.cases.tool_output.sarif import read_sarif
from hardwon.core.errors import HardwonError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import digest, shorten, well_formed
from hardwon.store.ledger.database import open_ledger
from hardwon.store.spool import events
from hardwon.store.workspace import Workspace

MAX_REPORT_BYTES = 32 * 1024 * 1024
MAX_FINDINGS = 20_000
_MAX_PATH_CHARS = 1024
_MAX_REASON_CHARS = 300


@dataclass(frozen=True, slots=True)
class Read:
    found: int
    outside: int  # Findings in files that are not this repository's. They are left out.
    added: list[Sighting]
    warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        counts = {"found": self.found, "outside": self.outside, "added": len(self.added)}
        return counts | {"sightings": [each.to_json() for each in self.added], "warnings": self.warnings}


def read_reports(workspace: Workspace, reports: Mapping[str, str]) -> Read:
    """All or none. `reports` has each one's decoded text by its name."""
    findings = {}
    warnings = []
    for name, text in reports.items():
        report = _parsed(name, text)
        findings[digest(text.strip(), 16)] = report.findings
        warnings += [f"{name}: {_sentence(run)} Findings may be missing." for run in report.failed_runs]
    with open_ledger(workspace.layout) as ledger:
        # A sighting's id covers its line's hash, so an old report must not be placed on today's lines.
        read_before = {event.id for event in ledger.events(("report-read",))}
    unread = [id for id in findings if id not in read_before]
    tree = WorkTree(workspace.layout.root)
    locate = functools.cache(functools.partial(_located, workspace))
    sightings, outside = [], 0
    for finding in (each for id in unread for each in findings[id]):
        path = locate(finding.path) if finding.path else None
        if finding.path and path is None:
            outside += 1
            continue
        line = finding.line if path else None
        sighting = tree.placed(described(finding.source, finding.signature, path, line, finding.message))
        sightings.append(identified(sighting, sighting.hash, finding.run))
    added = store_sightings(workspace, sightings)
    for id in unread:
        events.record(workspace.layout, None, "report-read", id=id, findings=len(findings[id]))
    return Read(sum(map(len, findings.values())), outside, added, warnings)


def _parsed(name: str, text: str) -> ToolReport:
    reader = {"{": read_sarif, "<": read_junit}.get(text.lstrip()[:1])
    try:
        if reader is None:
            raise HardwonError("It is neither SARIF nor JUnit XML.", "Name a report in one of those formats.")
        report = reader(text)
        if report.failed_runs and not report.findings:
            # "No findings" would pass for a clean result.
            raise HardwonError(_sentence(report.failed_runs[0]), "Fix that, and run the tool again.")
        if len(report.findings) > MAX_FINDINGS:
            raise HardwonError(f"It has more than {MAX_FINDINGS:,} findings.", "Report fewer rules or files.")
    except HardwonError as error:
        raise HardwonError(f"{name}: {error.problem}", error.advice) from None
    return report


def _sentence(failure: str) -> str:
    """A tool's reason may be a whole stack trace, and may quote its credentials."""
    one_line = " ".join(redact(well_formed(failure[: 50 * _MAX_REASON_CHARS])).split())
    return shorten(one_line, _MAX_REASON_CHARS).rstrip(".") + "."


def _located(workspace: Workspace, written: str) -> str | None:
    """A path from the root. One from another machine is matched by its longest end that is a file here."""
    layout = workspace.layout
    written = well_formed(written).replace("\\", "/").replace("\0", "")
    if len(written) > _MAX_PATH_CHARS:
        return None
    parts = written.split("/")
    on_a_drive = parts[0].endswith(":") and os.name != "nt"
    paths = (
        [] if on_a_drive else [layout.relative(written, start) for start in (layout.root, workspace.start)]
    )
    fallback = next(filter(None, paths), None)
    if fallback is None:
        paths = [layout.relative("/".join(parts[cut:]), layout.root) for cut in range(1, len(parts))]
    here = (path for path in paths if path and os.path.isfile(os.path.join(layout.root, path)))
    return next(here, fallback)
