"""What a clone tells its server of itself."""

from __future__ import annotations

from typing import Any

from hardwon import __version__
from hardwon.agents import registry
from hardwon.agents.settings.entries import wired_agents
from hardwon.core.package_target import CHANNELS
from hardwon.core.text import digest, shorten
from hardwon.delivery.installed import installed_by_agent
from hardwon.store.layout import Layout
from hardwon.store.ledger.database import open_ledger
from hardwon.store.package_store import INSTALLED, STAGED, package_at
from hardwon.sync.run import sync
from hardwon.system.git.run import ask
from hardwon.team.binding import Binding
from hardwon.team.contact import last_contact
from hardwon.team.packages import pinning
from hardwon.team.packages.signing import key_id
from hardwon.team.receipts.send import clone_key
from hardwon.team.remotes import repository_key


def device_manifest(layout: Layout, binding: Binding) -> dict[str, Any]:
    """With sharing off, only what became of the server's own packages."""
    staged, installed = package_at(layout, STAGED), package_at(layout, INSTALLED)
    refusal = last_contact(layout)["refusal"]
    standing_refusal = None
    if refusal and refusal["stands"]:
        standing_refusal = {key: refusal[key] for key in ("code", "problem", "at")}
    manifest = {
        "clone": clone_id(layout),
        "hardwon": __version__,
        "staged": staged["version"] if staged else None,
        "installed": installed["version"] if installed else None,
        "expires": installed["expires"] if installed else None,
        "key": key_id(pinning.trusted(layout, binding).key),
        "refusal": standing_refusal,
    }
    if not binding.sharing:
        return manifest
    loaded = last_loaded(layout) or {}
    return manifest | {
        "repository": repository_of(layout),
        "loaded": loaded.get("version"),
        "agents": _agents(layout),
    }


def clone_id(layout: Layout) -> str:
    return digest(f"manifest {clone_key(layout)}", 32)


def repository_of(layout: Layout) -> str | None:
    origin = ask(layout.root, "remote", "get-url", "origin")
    return repository_key(origin) if origin else None


def last_loaded(layout: Layout) -> dict[str, Any] | None:
    """The version that the hook last gave an attempt. None until there has been one."""
    with open_ledger(layout) as ledger:
        events = ledger.events(("package",), newest=1)
    return next(
        ({"version": it.data.get("package"), "attempt": it.attempt, "at": it.at} for it in events), None
    )


def _agents(layout: Layout) -> list[dict[str, Any]]:
    with open_ledger(layout) as ledger:
        attempts = ledger.attempts().values()
    versions = {
        it.get("agent"): shorten(it["agent_version"], 60) for it in attempts if it.get("agent_version")
    }
    wired, agents = wired_agents(layout), []
    for name, installed in installed_by_agent(layout, sync(layout).index).items():
        in_files = sorted({channel for channel, _, _ in installed if channel in CHANNELS} - {"hook"})
        channels, cannot = ["hook"] * (name in wired) + in_files, dict(registry.client(name).CANNOT)
        agents.append({"name": name, "version": versions.get(name), "channels": channels, "cannot": cannot})
    return agents
