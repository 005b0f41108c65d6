"""An audit of the lessons' own words. It is derived from the records, so every node shows the same."""

from __future__ import annotations

from datetime import date
from typing import Any

from hardwon.audit.dismissals import dismissals
from hardwon.core.errors import RefusedError
from hardwon.server.place import OnServer
from hardwon.web.local import health as local
from hardwon.web.local.cache import kept, lessons_state

# Where the usual one names the user scope.
_SUGGESTIONS = {
    "person": "Name a role.",
    "home-path": "Use a path from the repository's root.",
}


class Data(OnServer, local.Data):
    def last_audit(self) -> dict[str, Any]:
        return self._kept() | {"is_outdated": False}

    def audit(self, *, branch: bool, noisy: bool) -> None:
        """It is always up to date."""

    def finding(self, id: str, into: str) -> dict[str, Any]:
        found = super().finding(id, into)
        return found | {
            "choices": tuple(it for it in found["choices"] if it != "rescope"),
            "suggested": found["suggested"].replace("rescope", "rewrite"),
        }

    def save_baseline(self) -> str:
        raise RefusedError(
            "A baseline covers checks of the code, which the server does not have.", "Save one in a clone."
        )

    def _settled(self, kept: dict[str, Any], lessons: set[str]) -> None:
        """The next read audits again."""

    def _kept(self) -> dict[str, Any]:
        workspace = self.workspace

        def read() -> dict[str, Any]:
            report = self._audited(branch=False, noisy=False)
            for each in (*report["findings"], *report["dismissed"]):
                each["suggestion"] = _SUGGESTIONS.get(each["flag"], each["suggestion"])
            return report

        # Within a change, the revision has not moved yet.
        state = self._place.copy.revision, lessons_state(workspace), dismissals(workspace.layout)
        return kept(workspace, "audit", (state, date.today()), read)
