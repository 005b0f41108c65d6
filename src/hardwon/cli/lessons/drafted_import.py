"""The lines of an `import` that answer a brief, and name its items in `from`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hardwon.cli.terminal.console import Console
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Lesson, Scope
from hardwon.core.text import counted
from hardwon.lessons.exchange.json_lines import ImportPlan, Incoming, apply_import, plan_import

if TYPE_CHECKING:
    from hardwon.learn.by_model.drafts import Draft


@dataclass(slots=True)
class DraftedImport:
    console: Console
    drafts: list[Draft] = field(default_factory=list)
    _previews: list[Lesson] = field(default_factory=list)  # What they add to the plan.

    @classmethod
    def among(cls, console: Console, lines: Sequence[Incoming]) -> tuple[DraftedImport, list[Incoming]]:
        """Also returns the other lines. Raises if a draft fails its checks or its trial."""
        if not any("from" in each.fields for each in lines):
            return cls(console), list(lines)
        from hardwon.learn.by_model.answers import Answer, try_answers  # The trial is slow to load.
        from hardwon.learn.by_model.drafts import DraftReader

        reader = DraftReader(console.workspace)
        cited = [each for each in lines if reader.is_draft(each.fields)]
        answers = [Answer("", each.fields) for each in cited]
        with console.working("Trying"):
            try_answers(console.workspace, answers)
        for each, answer in zip(cited, answers, strict=True):
            if answer.problem:
                raise HardwonError(
                    f"{each.where}: {answer.problem} Nothing was imported.",
                    "Mend it. `hardwon try` lists every line that fails.",
                )
        drafts = [answer.draft for answer in answers if answer.draft]
        return cls(console, drafts), [each for each in lines if not reader.is_draft(each.fields)]

    def add_to(self, plan: ImportPlan, scope: Scope) -> None:
        if not self.drafts:
            return
        incoming = [Incoming("A draft", dict(draft.fields)) for draft in self.drafts if draft.fields]
        own = plan_import(self.console.workspace, self.console.actor, incoming, scope)
        self._previews = own.new
        plan.include(own)

    def apply(self, plan: ImportPlan, scope: Scope) -> list[str]:
        """Applies the whole plan, and puts into it the lessons that the drafts really became."""
        workspace = self.console.workspace
        plan.new = [lesson for lesson in plan.new if lesson not in self._previews]
        ids = apply_import(workspace, plan) if plan.new or plan.revised else []
        if not self.drafts:
            return ids
        from hardwon.learn.by_model.proposing import store_draft

        for draft in self.drafts:
            stored = store_draft(workspace, self.console.actor, draft, scope)
            if stored.id and (stored.is_new or stored.is_revised):
                ids.append(stored.id)
                (plan.new if stored.is_new else plan.revised).append(workspace.find(stored.id).lesson)
        self._say_the_rest()
        return ids

    def _say_the_rest(self) -> None:
        repeats = sum(bool(draft.repeats) for draft in self.drafts)
        declined = sum(not (draft.fields or draft.repeats) for draft in self.drafts)
        if repeats:
            self.console.say(f"Noted {counted(repeats, 'repeat')} of what is written already.")
        if declined:
            self.console.say(f"Noted {counted(declined, 'declined draft')}.")
