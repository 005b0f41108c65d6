"""The home page of a repository on this device."""

from __future__ import annotations

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from hardwon.core.entry import SEARCHABLE, Entry
from hardwon.core.errors import StoreError
from hardwon.web.local.cache import kept_cases, kept_report, kept_shelved
from hardwon.web.local.place import Local
from hardwon.web.pages.memory import Memory, MemoryData


class Data(Local, MemoryData):
    def memory(self) -> Memory:
        workspace = self.workspace
        listed, shelved = kept_cases(workspace), kept_shelved(workspace)
        lessons: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in shelved:
            if entry.lesson.case:
                lessons[entry.lesson.case].append(entry)
        since = (datetime.now(UTC) - timedelta(days=7)).isoformat()
        learned = [it for it in shelved if it.status in SEARCHABLE and (it.lesson.created or "") >= since]
        report, unread = None, None
        try:
            report = kept_report(workspace, only_counts=True)
        except StoreError as error:  # The cases are in git, and can still be shown.
            unread = error.on_page
        return Memory(
            listed.cases,
            listed.today,
            lessons,
            learned[::-1],
            report.assessed_at if report else None,
            {row.lesson: row for row in report.lessons} if report else {},
            len(workspace.index.guard_rows()),
            unread,
            listed.problems,
        )
