"""How far the rules of the instruction files have come on their way to being enforced."""

from __future__ import annotations

from dataclasses import dataclass

from hardwon.learn.rules.states import count_states
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class RuleCounts:
    """The last five add up to `found`."""

    found: int
    enforced: int
    proposed: int
    rejected: int
    declined: int  # By a model. What the built-in drafter passes over is not yet drafted.
    not_drafted: int

    @property
    def in_words(self) -> str:
        """Such as: 40 found: 3 enforced, 0 declined, 37 not yet drafted"""
        parts = [f"{self.enforced:,} enforced"]
        if self.proposed:
            parts.append(f"{self.proposed:,} waiting for review")
        if self.rejected:
            parts.append(f"{self.rejected:,} rejected")
        parts += [f"{self.declined:,} declined", f"{self.not_drafted:,} not yet drafted"]
        return f"{self.found:,} found: {', '.join(parts)}"

    @property
    def how_to_draft(self) -> str | None:
        if not self.not_drafted:
            return None
        return "run `hardwon learn --rules`; with `--agent NAME`, a model drafts what that leaves"

    @property
    def is_untouched(self) -> bool:
        return self.not_drafted == self.found


def count_rules(workspace: Workspace) -> RuleCounts:
    states = count_states(workspace)
    return RuleCounts(
        found=states.total(),
        enforced=states["enforced"],
        proposed=states["proposed"],
        rejected=states["rejected"],
        declined=states["declined"],
        not_drafted=states["open"],
    )
