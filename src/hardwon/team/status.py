"""A clone's standing with its team, from what is on this device."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from hardwon.core.errors import HardwonError
from hardwon.store.layout import Layout
from hardwon.store.package_store import INSTALLED, STAGED, package_at, sync_seconds
from hardwon.system import files
from hardwon.team.binding import read_binding
from hardwon.team.contact import last_contact
from hardwon.team.device_manifest import last_loaded
from hardwon.team.packages import pinning
from hardwon.team.packages.signing import key_id
from hardwon.team.receipts.send import count_unsent
from hardwon.team.status_words import version_name

if TYPE_CHECKING:
    from hardwon.store.package_store import PackagePointer


def team_status(layout: Layout) -> dict[str, Any]:
    binding = read_binding(layout)
    if binding is None:
        return {"bound": False}
    contact = last_contact(layout)
    return {
        "bound": True,
        **asdict(binding),
        "key": key_id(pinning.trusted(layout, binding).key),
        "staged": _shown(package_at(layout, STAGED)),
        "installed": _shown(package_at(layout, INSTALLED)),
        "loaded": last_loaded(layout),
        "unsent": count_unsent(layout, binding),
        "sync_hours": sync_seconds() / 3600,
        "last_contact": contact["accepted"],
        "last_failure": contact["failure"],
        "last_refusal": contact["refusal"],
    }


def summary(layout: Layout) -> str | None:
    """In one line, whatever state its files are in."""
    try:
        binding = read_binding(layout)
    except HardwonError as error:
        return str(error)
    if binding is None:
        return None
    package, contact = _shown(package_at(layout, INSTALLED)), last_contact(layout)
    troubles = {
        "it has expired": package and package["expired"],
        "the last package was refused": contact["refusal"] and contact["refusal"]["stands"],
        "the last contact failed": contact["failure"],
    }
    installed = f"{version_name(package['version'])} is installed" if package else "no package is installed"
    said = "; ".join([installed, *(trouble for trouble, holds in troubles.items() if holds)])
    return f"`{binding.project_name}` at {binding.server}; {said}. See `hardwon team status`."


def _shown(package: PackagePointer | None) -> dict[str, Any] | None:
    if package is None:
        return None
    facts = {name: package.get(name) for name in ("version", "items", "expires", "target", "excluded")}
    return facts | {"expired": package["expires"] <= files.now()}
