"""Codex reads one file of each folder from the root down to where it is started, within one budget of bytes.

The root's file comes first, so it is the only one that is sure to be loaded.
"""

from __future__ import annotations

import os

from hardwon.agents.client_settings import of_codex
from hardwon.agents.native_files import Instructions, Loaded, skills_in
from hardwon.agents.settings.switches import first_setting, strings_in

DEFAULT_BYTES = 32 * 1024


def loaded(found: Instructions) -> Loaded:
    skills = skills_in(found.paths, ".agents", ".codex")
    settings = of_codex(found.root)
    fallbacks = strings_in(first_setting(settings, "project_doc_fallback_filenames"))
    # The first that is there hides the others, even if it is empty or git ignores it.
    names = ("AGENTS.override.md", "AGENTS.md", *fallbacks)
    name = next((name for name in names if os.path.isfile(os.path.join(found.root, name))), "")
    if name not in found.paths:
        return Loaded(skills)
    stated = first_setting(settings, "project_doc_max_bytes")
    budget = stated if isinstance(stated, int) and stated >= 0 else DEFAULT_BYTES
    cut = _first_line_past(os.path.join(found.root, name), budget)
    return Loaded(skills | {name}, {name: cut} if cut else {})


def _first_line_past(file: str, budget: int) -> int | None:
    try:
        if os.path.getsize(file) <= budget:
            return None
        with open(file, "rb") as opened:
            return opened.read(budget).count(b"\n") + 1
    except OSError:
        return 1
