"""The work tree as the scan and the repo-map read it: files that git does not ignore, and no links."""

from __future__ import annotations

import json
import os
from typing import Any

from hardwon.core import toml
from hardwon.core.errors import HardwonError
from hardwon.core.text import digest, source_text, well_formed
from hardwon.guards.languages import language_of
from hardwon.learn.drafter.files import role_of
from hardwon.store.layout import FOLDER
from hardwon.system import files
from hardwon.system.git.run import listed_files

_MAX_BYTES = 1024 * 1024
_NOT_PROGRAMS = (None, "json", "markdown", "yaml")
_NAMES = {
    "bash": "Shell", "cpp": "C++", "csharp": "C#", "css": "CSS", "hcl": "HCL", "html": "HTML", "php": "PHP",
    "javascript": "JavaScript", "typescript": "TypeScript", "tsx": "TypeScript",
}  # fmt: skip
# Languages that guards have no grammar for.
_MORE_ENDINGS = {
    "clj": "Clojure", "erl": "Erlang", "f90": "Fortran", "fs": "F#", "groovy": "Groovy", "jl": "Julia",
    "m": "Objective-C or MATLAB", "ml": "OCaml", "pl": "Perl", "pm": "Perl", "ps1": "PowerShell", "r": "R",
    "sql": "SQL", "svelte": "Svelte", "vue": "Vue",
}  # fmt: skip


class Tree:
    def __init__(self, root: str) -> None:
        self.root = root
        listed = (path for path in listed_files(root) if well_formed(path) == path and path.isprintable())
        ours = (path for path in listed if not path.startswith(f"{FOLDER}/"))
        self.paths = sorted({path for path in ours if _is_plain_file(os.path.join(root, path))})
        self.unread: dict[str, str] = {}  # Manifests that could not be parsed, with the cause.
        self._known = set(self.paths)

    def __contains__(self, path: str) -> bool:
        return path in self._known

    def digest(self) -> str:
        return digest(" ".join(path + files.stamp(os.path.join(self.root, path)) for path in self.paths), 16)

    def code(self) -> dict[str, str]:
        """The language of each file of code. Vendored and generated files are not among them."""
        named = ((path, _language_name(path)) for path in self.paths)
        return {path: name for path, name in named if name and role_of(path) != "other"}

    def text(self, path: str) -> str:
        """Empty for a file that is missing, binary or too large."""
        try:
            data = files.read_bytes(os.path.join(self.root, path), _MAX_BYTES) if path in self else b""
        except (HardwonError, OSError):
            return ""
        return source_text(data) or ""

    def value(self, path: str, *keys: str) -> Any:
        """What a TOML or JSON file has under these keys, or None."""
        if path not in self:
            return None
        try:
            found: Any = (toml.loads if path.endswith(".toml") else json.loads)(self.text(path))
        except (ValueError, RecursionError):
            self.unread[path] = f"it is not {'TOML' if path.endswith('.toml') else 'JSON'} of at most 1 MB"
            return None
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def table(self, path: str, *keys: str) -> dict[str, Any]:
        found = self.value(path, *keys)
        return found if isinstance(found, dict) else {}


def _is_plain_file(file: str) -> bool:
    return os.path.isfile(file) and not os.path.islink(file)


def _language_name(path: str) -> str | None:
    language = language_of(path)
    if language in _NOT_PROGRAMS:
        return _MORE_ENDINGS.get(os.path.splitext(path)[1][1:].lower())
    assert language
    return _NAMES.get(language, language.capitalize())
