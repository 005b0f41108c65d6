"""What an attempt would be told, by the functions that tell it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hardwon.agents import registry
from hardwon.core.manifest import Manifest
from hardwon.core.text import tokens
from hardwon.deliver import occasions
from hardwon.deliver.settings import wired_agents
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Preview:
    agent: str | None
    manifests: dict[str, Manifest]  # By occasion: start, prompt, path.

    def to_json(self) -> dict[str, Any]:
        manifests = self.manifests.values()
        left_out = [{"id": item.id, "reason": reason} for each in manifests for item, reason in each.left_out]
        return {
            "agent": self.agent,
            "text": "\n\n".join(each.text for each in manifests if each.text),
            "tokens": sum(tokens(each.text) for each in manifests),
            "digests": {occasion: each.digest or None for occasion, each in self.manifests.items()},
            "selected": [
                {"id": item.id, "version": item.version, "scope": item.scope, "form": form}
                for each in manifests
                for item, form, _ in each.selected
            ],
            "left_out": left_out,
        }


def preview(
    workspace: Workspace, *, paths: Sequence[str] = (), prompt: str | None = None, agent: str | None = None
) -> Preview:
    """Follows an attempt from its start, so that nothing shows twice. Without a path or a prompt, the start."""
    index = workspace.index
    agent = registry.client(agent).NAME if agent else next(iter(wired_agents(workspace.layout)), None)
    told: set[str] = set()
    audience = occasions.audience_for(index, agent or "", told)

    def tell(manifest: Manifest) -> Manifest:
        told.update(item.twin for item, _, _ in manifest.selected)
        return manifest

    start = tell(occasions.at_start(index, audience))
    manifests = {}
    if prompt is not None:
        manifests["prompt"] = tell(occasions.for_prompt(index, audience, prompt))
    if paths:
        manifests["path"] = occasions.for_paths(index, audience, [workspace.relative(path) for path in paths])
    return Preview(agent, manifests or {"start": start})
