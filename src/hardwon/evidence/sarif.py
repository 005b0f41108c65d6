"""Reads findings from SARIF 2.1.0. A finding's signature is the tool's name and the rule's id."""

from __future__ import annotations

import json
from typing import Any
from urllib.parse import unquote, urlsplit

from hardwon.core.case import Signature
from hardwon.core.errors import HardwonError
from hardwon.evidence.reported import Reported

_AGAIN = "Have the tool write SARIF 2.1.0 again."


def read_sarif(text: str) -> list[Reported]:
    try:
        log = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise HardwonError(f"It is not valid JSON: {error}.", _AGAIN) from None
    if not isinstance(log, dict) or log.get("version") != "2.1.0" or "runs" not in log:
        raise HardwonError("It is JSON, but not SARIF 2.1.0.", _AGAIN)
    try:
        return [
            _finding(run, result)
            for run in log["runs"] or ()
            for result in run.get("results") or ()
            if _is_defect(result)
        ]
    except (AttributeError, LookupError, TypeError, ValueError):
        raise HardwonError("A run or a result in it does not follow SARIF 2.1.0.", _AGAIN) from None


def _is_defect(result: dict[str, Any]) -> bool:
    suppressed = any(it.get("status", "accepted") == "accepted" for it in result.get("suppressions") or ())
    return result.get("kind", "fail") == "fail" and result.get("baselineState") != "absent" and not suppressed


def _finding(run: dict[str, Any], result: dict[str, Any]) -> Reported:
    driver = run["tool"]["driver"]
    reference = result.get("rule") or {}
    rules = None if "toolComponent" in reference else driver.get("rules")
    rule = _at(rules, result.get("ruleIndex", reference.get("index")))
    target = result.get("ruleId") or reference.get("id") or rule.get("id") or "no-rule"
    tool = "-".join(driver["name"].lower().replace(":", " ").split()) or "sarif"
    location = _at(result.get("locations"), 0).get("physicalLocation") or {}
    artifact = location.get("artifactLocation") or {}
    if "uri" not in artifact:
        artifact = _at(run.get("artifacts"), artifact.get("index")).get("location") or {}
    line = (location.get("region") or {}).get("startLine")
    return Reported(
        "sarif",
        # Our own `check` names a rule by its lesson, as a guard's hit does.
        Signature("guard" if tool == "hardwon" else tool, str(target)),
        str((result.get("message") or {}).get("text", "")),
        _path(run, artifact),
        line if type(line) is int and line > 0 else None,
    )


def _at(items: list[dict[str, Any]] | None, index: int | None) -> dict[str, Any]:
    return items[index] if items and index is not None and 0 <= index < len(items) else {}


def _path(run: dict[str, Any], artifact: dict[str, Any]) -> str | None:
    uri, base = artifact.get("uri"), artifact.get("uriBaseId")
    if not uri:
        return None
    bases = dict(run.get("originalUriBaseIds") or {})
    while base in bases and not urlsplit(uri).scheme:
        parent = bases.pop(base)  # Each once, so that a loop ends.
        uri, base = parent.get("uri", "") + uri, parent.get("uriBaseId")
    return unquote(urlsplit(uri).path if uri.startswith("file:") else uri)
