"""Delivery, as far as it shows without a device's transcripts, settings and exported files."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.core.errors import RefusedError
from hardwon.server.place import OnServer
from hardwon.web.local import delivery as local
from hardwon.web.pages.delivery import Carrier, Drift


class Data(OnServer, local.Data):
    def read_transcripts(self) -> int:
        raise RefusedError("Transcripts never leave their devices.", "Run `hardwon team push` on each.")

    def carriers(self) -> Sequence[Carrier]:
        return []

    def drift(self) -> Drift:
        return Drift([])  # The page says that it is unknown.

    def mend_drift(self) -> int:
        raise RefusedError("A server writes no file of a repository.", "Run `hardwon ui` in a clone.")
