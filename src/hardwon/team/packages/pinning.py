"""The key that a clone trusts. Binding pins it, and only a rotation that it signed moves it on."""

from __future__ import annotations

import json
import os
from typing import Any

from hardwon.core.errors import RefusedError, StoreError
from hardwon.store.layout import Layout
from hardwon.system import files
from hardwon.system.locks import Locked
from hardwon.team.binding import Binding, team_folder
from hardwon.team.packages.format import Trusted
from hardwon.team.packages.signing import follow, key_id, malformed_is_tampered


def changing(layout: Layout) -> Locked:
    """Held to change the binding, the pin or the packages, and never across a call to the server."""
    return Locked(os.path.join(team_folder(layout), "lock"))


def pin(layout: Layout, binding: Binding, offered: dict[str, Any]) -> None:
    """`offered` is the server's key with its rotations."""
    with malformed_is_tampered():
        key, shown = offered["key"], key_id(offered["key"])
    if not os.path.exists(_path(layout)):
        save_trusted(layout, Trusted(binding.workspace, binding.project, key))
        return
    pinned = trusted(layout, binding).key
    if follow(pinned, offered.get("rotations", ()), binding.workspace) != key:
        raise RefusedError(
            f"The server's key is now {shown}, which the pinned key {key_id(pinned)} did not hand over to.",
            "If its admin confirms the new key, run `hardwon team unbind`, and bind again.",
        )


def trusted(layout: Layout, binding: Binding) -> Trusted:
    stored = files.read_state(_path(layout))
    try:
        key_id(stored["key"])
        return Trusted(binding.workspace, binding.project, stored["key"], int(stored["sequence"]))
    except (LookupError, ValueError, TypeError, AttributeError):
        raise StoreError(
            f"{_path(layout)} is missing or damaged.", "Run `hardwon team unbind`, and bind again."
        ) from None


def save_trusted(layout: Layout, new: Trusted) -> None:
    files.write_atomically(_path(layout), json.dumps({"key": new.key, "sequence": new.sequence}).encode())


def unpin(layout: Layout) -> None:
    files.remove(_path(layout))


def _path(layout: Layout) -> str:
    return os.path.join(team_folder(layout), "pinned.json")
