"""The environment recipe: one immutable file a version, so that branches merge cleanly.

After a merge, the version with more saves behind it is in force, and of equals the later.
"""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, replace
from typing import Any

from hardwon.core.errors import HardwonError, StoreError
from hardwon.store.config import NewerFormatError
from hardwon.store.layout import FOLDER, Layout
from hardwon.system import files

FORMAT = 1
MAX_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class Recipe:
    id: str
    by: str
    at: str
    lines: tuple[str, ...]
    generation: int  # One more than that of the version it was written over. Clocks may disagree.
    number: int = 0  # For display: a merge can shift it.

    @property
    def commands(self) -> dict[int, str]:
        """By line number. A comment after a command is left to the shell, which knows its own quoting."""
        stripped = enumerate((line.strip() for line in self.lines), 1)
        return {number: line for number, line in stripped if line and not line.startswith("#")}

    @property
    def to_trust(self) -> str:
        """What a person sees before trusting, and what the digest is of."""
        return "\n  ".join(["recipe:", *self.commands.values()])

    def to_json(self) -> dict[str, Any]:
        about = {"id": self.id, "number": self.number, "by": self.by, "at": self.at}
        return about | {"text": "\n".join(self.lines), "commands": list(self.commands.values())}


def recipe_versions(layout: Layout) -> list[Recipe]:
    """Oldest first, and the last is in force. Of two branches' versions, that is the later one."""
    names = [name for name in files.names_in(_folder(layout)) if name.endswith(".json")]
    found = sorted((_read(layout, name) for name in names), key=lambda it: (it.generation, it.at, it.id))
    return [replace(recipe, number=number) for number, recipe in enumerate(found, 1)]


def current_recipe(layout: Layout) -> Recipe | None:
    return next(reversed(recipe_versions(layout)), None)


def add_recipe(layout: Layout, lines: list[str], by: str) -> None:
    last = current_recipe(layout)
    generation = last.generation + 1 if last else 1
    data = {"format": FORMAT, "generation": generation, "by": by, "at": files.now(), "lines": lines}
    text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    files.write_atomically(_inside(layout, f"{files.random_id()}.json"), text.encode())


def recipe_from(id: str, data: dict[str, Any]) -> Recipe:
    if not isinstance(data["lines"], list) or "\0" in (text := "\n".join(data["lines"])):
        raise ValueError("not lines of text")
    text.encode()  # JSON lets lone surrogates in.
    return Recipe(id, str(data["by"]), str(data["at"]), tuple(text.split("\n")), int(data["generation"]))


def _read(layout: Layout, name: str) -> Recipe:
    path, shown = _inside(layout, name), f"{FOLDER}/recipe/{name}"
    try:
        data = json.loads(files.read_text(path, 16 * MAX_BYTES))
        if data["format"] > FORMAT:
            raise NewerFormatError(shown)
        return recipe_from(name[:-5], data)
    except NewerFormatError:
        raise
    except (HardwonError, OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
        # Passing over it could put an older version in force.
        raise StoreError(f"{shown} is damaged.", "Restore it with git, or delete it.") from None


def _folder(layout: Layout) -> str:
    return os.path.join(layout.shelf, "recipe")


def _inside(layout: Layout, name: str) -> str:
    path = os.path.join(_folder(layout), name)
    if not os.path.realpath(path).startswith(os.path.join(layout.root, "")):
        raise StoreError(f"{path} is a link out of the repository.", "Put the file itself there.")
    return path
