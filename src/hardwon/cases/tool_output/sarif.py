"""Reads findings from SARIF 2.1.0. A finding's signature is the tool's name and the rule's id."""

from __future__ import annotations

import json
import re
from typing import Any
from urllib.parse import unquote, urlsplit

from hardwon.cases.records import Signature
from hardwon.cases.tool_output.finding import ToolFinding, ToolReport, without_colours
from hardwon.core.errors import HardwonError

_AGAIN = "Have the tool write SARIF 2.1.0 again."
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([0-9]{1,6})\}")


def read_sarif(text: str) -> ToolReport:
    try:
        log = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise HardwonError(f"It is not valid JSON: {error}.", _AGAIN) from None
    if not isinstance(log, dict) or log.get("version") != "2.1.0" or "runs" not in log:
        raise HardwonError("It is JSON, but not SARIF 2.1.0.", _AGAIN)
    try:
        runs = log["runs"] or ()
        findings = [
            _finding(run, result) for run in runs for result in run.get("results") or () if _is_defect(result)
        ]
        return ToolReport(findings, tuple(filter(None, map(_failure, runs))))
    except (AttributeError, LookupError, TypeError, ValueError):
        raise HardwonError("A run or a result in it does not follow SARIF 2.1.0.", _AGAIN) from None


def _failure(run: dict[str, Any]) -> str | None:
    """What a run says of its own failure, if it failed."""
    for invocation in run.get("invocations") or ():
        if str(invocation.get("executionSuccessful")).lower() != "false":
            continue
        driver = run["tool"]["driver"]
        notices = [
            *(invocation.get("toolExecutionNotifications") or ()),
            *(invocation.get("toolConfigurationNotifications") or ()),
        ]
        errors = [notice for notice in notices if notice.get("level") == "error"]
        notice = _at(errors or notices, 0)
        descriptor = _described(driver.get("notifications"), notice.get("descriptor") or {})
        reason = _message(notice, descriptor, driver) or invocation.get("exitCodeDescription")
        if reason:
            return f"{driver['name']} says that its run failed: {without_colours(reason)}"
        return f"{driver['name']} says that its run failed"
    return None


def _is_defect(result: dict[str, Any]) -> bool:
    suppressed = any(it.get("status", "accepted") == "accepted" for it in result.get("suppressions") or ())
    return result.get("kind", "fail") == "fail" and result.get("baselineState") != "absent" and not suppressed


def _finding(run: dict[str, Any], result: dict[str, Any]) -> ToolFinding:
    driver = run["tool"]["driver"]
    reference = dict(result.get("rule") or {})
    reference["id"] = result.get("ruleId") or reference.get("id")
    reference.setdefault("index", result.get("ruleIndex"))
    component = _component(run["tool"], reference)
    rule = _described(component.get("rules"), reference)
    target = reference["id"] or rule.get("id") or "no-rule"
    tool = "-".join(driver["name"].lower().replace(":", " ").split()) or "sarif"
    location = _at(result.get("locations"), 0).get("physicalLocation") or {}
    artifact = location.get("artifactLocation") or {}
    if "uri" not in artifact:
        artifact = _at(run.get("artifacts"), artifact.get("index")).get("location") or {}
    line = _whole_number((location.get("region") or {}).get("startLine"))
    return ToolFinding(
        "sarif",
        # Our own `check` names a rule by its lesson, as a guard's hit does.
        Signature("guard" if tool == "hardwon" else tool, str(target)),
        without_colours(_message(result, rule, component)),
        _path(run, artifact),
        line or None,
    )


def _component(tool: dict[str, Any], reference: dict[str, Any]) -> dict[str, Any]:
    """The driver or the extension that defines a rule."""
    driver: dict[str, Any] = tool["driver"]
    extensions = tool.get("extensions") or []
    named = reference.get("toolComponent")
    if named:
        return _at(extensions, named.get("index")) or _described([driver, *extensions], named)
    defining = (each for each in (driver, *extensions) if _described(each.get("rules"), reference))
    return next(defining, driver)


def _described(items: list[dict[str, Any]] | None, reference: dict[str, Any]) -> dict[str, Any]:
    """The rule, notification or component that a reference means. Empty if there is none."""
    indexed = _at(items, reference.get("index"))
    if indexed:
        return indexed
    for key in ("guid", "id", "name"):
        for item in items or ():
            if reference.get(key) and item.get(key) == reference[key]:
                return item
    return {}


def _message(owner: dict[str, Any], descriptor: dict[str, Any], component: dict[str, Any]) -> str:
    """The text of a result or a notification, looked up and filled in as section 3.11 of SARIF says."""
    message = owner.get("message") or {}
    arguments = [str(argument) for argument in message.get("arguments") or ()]
    template = message.get("text") or message.get("markdown")
    if template and not arguments:
        return str(template)  # Tools quote code here, and do not double its braces.
    if not template:
        strings = (component.get("globalMessageStrings") or {}) | (descriptor.get("messageStrings") or {})
        template = strings.get(message.get("id"), {}).get("text")
    if not template:
        return " ".join(filter(None, [message.get("id"), *arguments]))

    def filled(placeholder: re.Match[str]) -> str:
        if placeholder[1] is None:
            return placeholder[0][0]  # A doubled brace stands for one.
        position = int(placeholder[1])
        return arguments[position] if position < len(arguments) else placeholder[0]

    return _PLACEHOLDER.sub(filled, template)


def _whole_number(written: object) -> int | None:
    """Tools write 12, 12.0 and "12". SARIF's -1 for "not known" gives None."""
    digits = re.fullmatch(r"([0-9]{1,10})(?:\.0+)?", str(written).strip())
    return int(digits[1]) if digits else None


def _at(items: list[dict[str, Any]] | None, index: object) -> dict[str, Any]:
    position = _whole_number(index)
    return items[position] if items and position is not None and position < len(items) else {}


def _path(run: dict[str, Any], artifact: dict[str, Any]) -> str | None:
    uri, base = artifact.get("uri"), artifact.get("uriBaseId")
    if not uri:
        return None
    bases = dict(run.get("originalUriBaseIds") or {})
    while base in bases and not urlsplit(uri).scheme:
        parent = bases.pop(base)  # Each once, so that a loop ends.
        uri, base = parent.get("uri", "") + uri, parent.get("uriBaseId")
    return unquote(urlsplit(uri).path if uri.startswith("file:") else uri)
