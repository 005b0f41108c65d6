"""The team's review queue."""

from __future__ import annotations

from hardwon.core.errors import RefusedError
from hardwon.inbox.items import Waiting, inbox
from hardwon.learn.sweep.run import survey
from hardwon.server.place import OnServer
from hardwon.web.local import inbox as local
from hardwon.web.local.cache import kept, sweep_state
from hardwon.web.pages.inbox import Card


class Data(OnServer, local.Data):
    def card(self, id: str, *, whole: bool) -> Card:
        return super().card(id, whole=True)  # There is no tree to search, so nothing has to come later.

    def replay(self, lesson: str) -> None:
        raise RefusedError("The server has no history to replay it on.", "Run `hardwon replay` in a clone.")

    def _waiting(self) -> tuple[list[Waiting], list[str]]:
        workspace = self.workspace

        def read() -> tuple[list[Waiting], list[str]]:
            swept = survey(workspace)  # Reading the queue writes no proposal.
            notes = {
                "The sweep has {:,} more to write, which the next assessment does.": swept.plan.due,
                "The sweep holds back {:,} more, until some of these are decided.": swept.plan.more,
            }
            held = [note.format(count) for note, count in notes.items() if count]
            return inbox(workspace, swept), [*swept.warnings, *held]

        return kept(workspace, "inbox", sweep_state(workspace), read)
