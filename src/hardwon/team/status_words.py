"""A clone's standing with its team in words, for the terminal and the page alike."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from hardwon.core.display import ago
from hardwon.core.text import counted


def version_name(version: int | None) -> str:
    return "an empty package" if version is None else f"version {version}"


def status_rows(status: Mapping[str, Any], now: str) -> dict[str, str]:
    """`status` is that of `team status --json`, of a bound clone."""
    staged, installed, loaded = status["staged"], status["installed"], status["loaded"]
    failure, refusal, hours = status["last_failure"], status["last_refusal"], status["sync_hours"]
    rows = {
        "Project": f"`{status['project_name']}` at {status['server']}",
        "Pinned key": status["key"],
        "Sharing": "on" if status["sharing"] else "off",
        "Staged": _staged(staged) if staged else "nothing",
        "Installed": _package_in_words(installed) if installed else "nothing; run `hardwon team pull`",
        "Only for": installed and _target(installed["target"] or {}),
        "Loaded": _loaded(loaded, now) if loaded else "by no attempt yet",
        "Expires": installed and _expiry(installed),
        "Unsent": counted(status["unsent"], "receipt") + ("" if status["sharing"] else ", which stay here"),
        "Checks": f"every {hours:g} h while agents are in use" if hours else "only on `hardwon team pull`",
        "Last contact": ago(status["last_contact"], now) if status["last_contact"] else "never",
        "Last failure": failure and _failure(failure, now),
        "Last refusal": refusal and _refusal(refusal, now),
    }
    return {name: value for name, value in rows.items() if value}


def _package_in_words(package: Mapping[str, Any]) -> str:
    if package["excluded"]:
        return f"{version_name(package['version'])}, not in force here: {package['excluded']}"
    if package["version"] is None:
        return "an empty package: nothing is admitted, or all is revoked"
    return f"version {package['version']}, {counted(package['items'], 'item')}"


def _staged(package: Mapping[str, Any]) -> str:
    fate = "it expired before any attempt began" if package["expired"] else "the next attempt gets it"
    return f"{_package_in_words(package)}; {fate}"


def _loaded(loaded: Mapping[str, Any], now: str) -> str:
    given = "no package" if loaded["version"] is None else f"version {loaded['version']}"
    return f"{given}, {ago(loaded['at'], now)}" + (f", by {loaded['attempt']}" if loaded["attempt"] else "")


def _expiry(package: Mapping[str, Any]) -> str:
    day = package["expires"][:10]
    return f"expired on {day}; it stays in force until the server answers" if package["expired"] else day


def _target(target: Mapping[str, Any]) -> str:
    agents = [f"{name} {low} or later" if low else name for name, low in target.get("agents", {}).items()]
    parts = {**target, "agents": agents}
    return "; ".join(f"{name}: {', '.join(values)}" for name, values in parts.items() if values)


def _failure(failure: Mapping[str, Any], now: str) -> str:
    return f"{ago(failure['at'], now)}: {failure['problem']} {failure['next_action']}"


def _refusal(refusal: Mapping[str, Any], now: str) -> str:
    since = refusal["next_action"] if refusal["stands"] else "A good package has come since."
    return f"{ago(refusal['at'], now)}: {refusal['problem']} {since}"
