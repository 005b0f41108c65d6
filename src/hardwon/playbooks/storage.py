"""The workflow and playbook files in .hardwon. People edit them by hand, too."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Generic, TypeVar

from hardwon.core import front_matter
from hardwon.core.errors import HardwonError, NotFoundError, RefusedError, StoreError
from hardwon.core.text import shorten
from hardwon.playbooks.records import Playbook, Workflow, playbook_from, workflow_from
from hardwon.store.config import NewerFormatError
from hardwon.store.layout import FOLDER, Layout
from hardwon.system import files

FORMAT = 1
_MAX_BYTES = 1024 * 1024
Record = TypeVar("Record", Workflow, Playbook)


@dataclass(frozen=True, slots=True)
class Folder(Generic[Record]):
    """One file a record, under the record's name."""

    noun: str
    suffix: str
    listed_by: str
    parse: Callable[[str, str], Record]
    format: Callable[[Record], str]

    def path_of(self, name: str) -> str:
        return f"{FOLDER}/{self.noun}s/{name}{self.suffix}"

    def names(self, layout: Layout) -> list[str]:
        found = files.names_in(os.path.join(layout.shelf, f"{self.noun}s"))
        return [name.removesuffix(self.suffix) for name in found if name.endswith(self.suffix)]

    def read(self, layout: Layout, name: str) -> Record:
        if name not in self.names(layout):
            raise NotFoundError(
                f"No {self.noun} is called `{shorten(name, 80)}`.", f"See `{self.listed_by}`."
            )
        try:
            return self.parse(files.read_text(self._file(layout, name), _MAX_BYTES), name)
        except HardwonError as error:
            raise HardwonError(f"{self.path_of(name)}: {error.problem}", error.advice) from None
        except OSError as error:
            raise StoreError(f"{self.path_of(name)}: {error.strerror}.", "Make it readable.") from None

    def read_all(self, layout: Layout) -> tuple[list[Record], list[str]]:
        """Those that can be read, and what is wrong with the others."""
        found, problems = [], []
        for name in self.names(layout):
            try:
                found.append(self.read(layout, name))
            except HardwonError as error:
                problems.append(str(error))
        return found, problems

    def changed_at(self, layout: Layout, name: str) -> str:
        moment = datetime.fromtimestamp(os.path.getmtime(self._file(layout, name)), UTC)
        return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def check_free(self, layout: Layout, name: str) -> None:
        if name in map(str.lower, self.names(layout)):
            raise RefusedError(
                f"A {self.noun} is already called `{name}`.",
                f"Choose another name, or edit {self.path_of(name)}.",
            )

    def add(self, layout: Layout, record: Record) -> None:
        self.check_free(layout, record.name)
        file, data = self._file(layout, record.name), self.format(record).encode()
        if len(data) > _MAX_BYTES:
            raise HardwonError(f"The {self.noun} is larger than {_MAX_BYTES // 1024:,} KB.", "Shorten it.")
        files.write_atomically(file, data)

    def _file(self, layout: Layout, name: str) -> str:
        file = os.path.realpath(os.path.join(layout.root, self.path_of(name)))
        if layout.relative(file, layout.root) is None:
            raise StoreError(f"{file} is outside the repository.", "Replace the link that leads there.")
        return file


def _parse_workflow(text: str, name: str) -> Workflow:
    header, body = front_matter.split(text)
    return workflow_from(front_matter.load(header or "") | {"template": body}, name)


def _parse_playbook(text: str, name: str) -> Playbook:
    data = front_matter.load(text)
    if data.get("format", str(FORMAT)) != str(FORMAT):
        raise NewerFormatError("It")
    return playbook_from(data, name)


def _format_playbook(playbook: Playbook) -> str:
    data = playbook.to_json()
    del data["name"], data["workflow"]["version"]  # The file's name, and a digest of what is there.
    return front_matter.dump({"format": FORMAT} | data)


WORKFLOWS = Folder(
    "workflow",
    ".md",
    "hardwon playbook workflow list",
    _parse_workflow,
    lambda workflow: front_matter.join({"agent": workflow.agent}, workflow.template),
)
PLAYBOOKS = Folder("playbook", ".yaml", "hardwon playbook list", _parse_playbook, _format_playbook)
