"""How two versions of a package differ."""

from __future__ import annotations

from dataclasses import dataclass

import sqlalchemy as sa

from hardwon.lessons.diff import changed_lines, reviewed_lines
from hardwon.server.packages import versions
from hardwon.server.projects import Project
from hardwon.team.packages.format import Item


@dataclass(frozen=True, slots=True)
class Difference:
    old: Item | None
    new: Item | None
    item: Item  # The new one, if there is one.

    @property
    def kind(self) -> str:
        return "added" if self.old is None else "removed" if self.new is None else "changed"

    @property
    def lines(self) -> list[str]:
        """Each starts with +, - or a space."""
        if not (self.old and self.new):
            return [f"{'+' if self.new else '-'}{line}" for line in reviewed_lines(self.item.lesson)]
        before, after = _standing(self.old), _standing(self.new)
        return [
            *changed_lines(self.old.lesson, self.new.lesson),
            *(f"-{it}" for it in before if it not in after),
            *(f"+{it}" for it in after if it not in before),
        ]


def differences(db: sa.Connection, project: Project, old: int, new: int) -> list[Difference]:
    """Version 0 is empty."""
    texts = versions.texts_of(db, project, old), versions.texts_of(db, project, new)
    before, after = (
        {item.lesson.id: item for item in (Item.decode(mine[name]) for name in mine.keys() - other.keys())}
        for mine, other in (texts, texts[::-1])
    )
    found = [Difference(before.get(id), after.get(id), item) for id, item in (before | after).items()]
    return sorted(found, key=lambda each: (each.kind, each.item.lesson.title, each.item.lesson.id))


def _standing(item: Item) -> list[str]:
    facts = {
        "scope": item.lesson.scope,
        "admitted": f"by {item.admitted_by} at {item.admitted_at}",
        "switched off": item.off and "yes",
        "needs revision": item.needs_revision,
    }
    return [f"{name}: {value}" for name, value in facts.items() if value]
