"""What a hook starts, detached, when a bound clone is due to try its server. It writes only in .git."""

from __future__ import annotations

import os
from contextlib import suppress

from hardwon.core.errors import HardwonError
from hardwon.store.layout import Layout, find_layout
from hardwon.system.locks import Locked
from hardwon.team.binding import bound, team_folder
from hardwon.team.packages.errors import PackageError
from hardwon.team.packages.fetching import fetch, note_success, noting_failure
from hardwon.team.receipts.send import send_receipts


def exchange(layout: Layout) -> None:
    """A failure is stored for `team status`. While one run is under way, another does nothing."""
    with suppress(HardwonError), Locked(os.path.join(team_folder(layout), "background.lock"), timeout=0):
        fetched = None
        with suppress(PackageError):  # The server is there, so receipts can still go.
            fetched = fetch(layout, bound(layout), install=False)
        binding = bound(layout)  # Sharing may have been switched off meanwhile.
        with noting_failure(layout, binding):
            send_receipts(layout, binding)
        if fetched:
            note_success(layout, binding)


if __name__ == "__main__":
    exchange(find_layout(os.getcwd()))
