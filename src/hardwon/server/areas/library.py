"""The pages that were sent to the server."""

from __future__ import annotations

from typing import Any

from hardwon.library.ask import ask
from hardwon.server.place import OnServer
from hardwon.web.local import library as local


class Data(OnServer, local.Data):
    def ask(self, question: str) -> dict[str, Any]:
        """A model that the operator set up for their own use never gets a team's text."""
        return ask(self.workspace, question, worded=False).to_json()
