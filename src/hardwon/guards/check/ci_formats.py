"""Findings as CI systems read them: SARIF 2.1.0 and GitHub's annotations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from hardwon import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    about: str  # What the rule says.
    level: str  # error, warning or note
    message: str
    path: str
    line: int = 1
    fingerprint: str | None = None
    waiver: str | None = None


def sarif(findings: Sequence[Finding], *, unchecked: Sequence[str] = ()) -> dict[str, Any]:
    """`unchecked` says where the tool could not look.

    GitHub opens an alert for every result, even a suppressed one, so what is waived is listed apart.
    """
    rules = {
        each.rule: {"id": each.rule, "shortDescription": {"text": _plain(each.about)}} for each in findings
    }
    notifications = [{"level": "warning", "message": {"text": _plain(text)}} for text in unchecked]
    run = {
        "tool": {"driver": {"name": "hardwon", "version": __version__, "rules": list(rules.values())}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(each) for each in findings if not each.waiver],
        "properties": {"waived": [_result(each) for each in findings if each.waiver]},
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(finding.path, errors="replace")},
        "region": {"startLine": finding.line},
    }
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": finding.level,
        "message": {"text": _plain(finding.message)},
        "locations": [{"physicalLocation": place}],
    }
    if finding.fingerprint:
        result["partialFingerprints"] = {"hardwon/v1": finding.fingerprint}
    if finding.waiver:
        result["suppressions"] = [{"kind": "inSource", "justification": finding.waiver}]
    return result


def _plain(text: str) -> str:
    """In SARIF's messages, braces are placeholders and brackets begin links."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "] (")


def annotation(finding: Finding) -> str:
    """One workflow command. Escaping keeps a lesson from starting another."""
    level = "notice" if finding.waiver or finding.level == "note" else finding.level
    message = f"Waived ({finding.waiver}): {finding.message}" if finding.waiver else finding.message
    about = f"file={_property(finding.path)},line={finding.line},title={_property(f'hardwon {finding.rule}')}"
    return f"::{level} {about}::{_data(message)}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
