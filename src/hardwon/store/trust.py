"""Digests of the commands that a person has allowed to run on this device."""

from __future__ import annotations

import os
from collections.abc import Iterable

from hardwon.core.text import digest
from hardwon.store.layout import Layout, user_folder
from hardwon.system import files


def is_trusted(layout: Layout, what: str) -> bool:
    return digest(what, 64) in files.read_state(_path(layout)).get("digests", ())


def trusts_anything(layout: Layout) -> bool:
    return bool(files.read_state(_path(layout)).get("digests"))


def set_trusted(layout: Layout, whats: Iterable[str]) -> None:
    digests = sorted({digest(what, 64) for what in whats})
    files.write_state(_path(layout), {"format": 1, "repository": layout.common_dir, "digests": digests})


def _path(layout: Layout) -> str:
    # By place and outside the repository: nothing that a clone brings can claim another's trust.
    return os.path.join(user_folder(), "trusted", f"{digest(layout.common_dir, 32)}.json")
