"""A team's lessons. The folder tree comes from what they name, since the files are not here."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.server.place import OnServer
from hardwon.store import lesson_pages
from hardwon.web.local import lessons as local


class Data(OnServer, local.Data):
    def scopes(self) -> Sequence[str]:
        return self.writable_scopes()

    def _is_there(self, path: str) -> bool:
        return super()._is_there(path) or lesson_pages.cites_a_file_within(self.workspace.index, path)

    def _is_folder(self, path: str) -> bool:
        return super()._is_folder(path) or lesson_pages.names_below(self.workspace.index, path)
