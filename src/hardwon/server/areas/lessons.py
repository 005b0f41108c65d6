"""A team's lessons. The folder tree comes from what they name, since the files are not here."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.lessons import listing
from hardwon.server.place import OnServer
from hardwon.store.ledger.database import open_ledger
from hardwon.web.local import lessons as local
from hardwon.web.pages.lessons import Use


class Data(OnServer, local.Data):
    def scopes(self) -> Sequence[str]:
        return self.writable_scopes()

    def use(self, ids: Sequence[str]) -> Use:
        """Until a device has shared an attempt, a zero would say nothing about the lesson."""
        with open_ledger(self.workspace.layout) as ledger:
            is_shared = bool(ledger.events(("attempt", "delivered", "used"), newest=1))
        return super().use(ids) if is_shared else Use({})

    def _is_there(self, path: str) -> bool:
        return super()._is_there(path) or listing.cites_a_file_within(self.workspace.index, path)

    def _is_folder(self, path: str) -> bool:
        return super()._is_folder(path) or listing.names_below(self.workspace.index, path)
