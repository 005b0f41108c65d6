"""Which project of which server a clone belongs to. It is stored in .git, so no commit can bind a device."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, fields

from hardwon.core.errors import HardwonError, RefusedError, StoreError
from hardwon.store.config import NewerFormatError
from hardwon.store.layout import Layout
from hardwon.store.package_store import team_folder as team_folder
from hardwon.system import files
from hardwon.team.connection import Connection
from hardwon.team.logins import login_for

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Binding:
    server: str
    workspace: str
    project: str
    project_name: str
    sharing: bool = False  # Whether anything may leave this clone.

    @property
    def path(self) -> str:
        """Of the project's routes."""
        return f"/projects/{self.project}"

    def connect(self, *, seconds: float = 120) -> Connection:
        return login_for(self.server, self.workspace).connect(seconds=seconds)


def read_binding(layout: Layout) -> Binding | None:
    try:
        stored = json.loads(files.read_text(_path(layout), 1024**2))
        if stored["format"] > FORMAT:
            raise NewerFormatError(_path(layout))
        return Binding(*(stored[each.name] for each in fields(Binding)))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except NewerFormatError:
        raise
    except (HardwonError, ValueError, LookupError, TypeError):
        raise StoreError(
            f"{_path(layout)} is damaged.", "Run `hardwon team unbind`, and bind again."
        ) from None


def bound(layout: Layout) -> Binding:
    if binding := read_binding(layout):
        return binding
    raise RefusedError("This repository is not bound to a team's project.", "Run `hardwon team bind`.")


def save_binding(layout: Layout, binding: Binding) -> None:
    files.write_atomically(_path(layout), json.dumps({"format": FORMAT, **asdict(binding)}).encode())


def remove_binding(layout: Layout) -> None:
    files.remove(_path(layout))


def _path(layout: Layout) -> str:
    return os.path.join(team_folder(layout), "binding.json")
