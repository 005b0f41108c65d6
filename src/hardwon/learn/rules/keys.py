"""The keys of a repository's rules, remembered until an instruction file changes.

Counting rules needs only their keys, and finding them means parsing every file.
"""

from __future__ import annotations

import os
from contextlib import suppress

from hardwon.core.text import digest
from hardwon.store.workspace import Workspace
from hardwon.system import files


def rule_keys(workspace: Workspace) -> list[str]:
    if workspace.layout.parts.source_tree is None:
        return []
    index = workspace.index
    contents = sorted((path, source["digest"]) for path, source in index.meta("sources").items())
    read_from = digest(ascii((index.summary["format"], contents)))
    path = os.path.join(workspace.layout.local, "rule-keys.json")
    remembered = files.read_state(path)
    if remembered.get("read_from") == read_from and isinstance(remembered.get("keys"), str):
        return str(remembered["keys"]).split()

    from hardwon.learn.rules.finding import find_rules  # It loads a Markdown parser.

    keys = [rule.key for rule in find_rules(workspace)]
    with suppress(OSError):  # Where .git is read-only, they are found each time.
        files.write_state(path, {"read_from": read_from, "keys": " ".join(keys)})
    return keys
