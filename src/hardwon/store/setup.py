"""What must hold before `.hardwon/` is written or relied on."""

from __future__ import annotations

import os

from hardwon.core.errors import HardwonError
from hardwon.store import config
from hardwon.store.layout import FOLDER, Layout
from hardwon.system import files
from hardwon.system.git.facts import identity
from hardwon.system.git.sparse import not_checked_out

LEFT_OUT = (
    f"This sparse checkout leaves out {FOLDER}/, so its lessons and guards are not in force.",
    f"Run `git sparse-checkout add {FOLDER}`.",
)


def first_config(layout: Layout) -> bytes:
    """The same in each clone, so that two which are set up apart merge."""
    require_checked_out(layout)
    return config.new_config(layout, identity(layout.root)).encode()


def ensure_config(layout: Layout) -> None:
    if not os.path.exists(layout.config):
        files.write_atomically(layout.config, first_config(layout))


def require_checked_out(layout: Layout) -> None:
    if not_checked_out(layout.root, layout.git_dir, FOLDER):
        raise HardwonError(*LEFT_OUT)
