"""What an attempt would be told, by the functions that tell it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hardwon.agents import registry
from hardwon.agents.settings.entries import wired_agents
from hardwon.core.text import tokens
from hardwon.delivery import occasions
from hardwon.delivery.manifest import Audience, Manifest
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Preview:
    audience: Audience
    consumer: str
    paths: Sequence[str]  # From the root.
    prompt: str | None
    followed: dict[str, Manifest]  # By occasion, from the attempt's start: start, prompt, path.

    @property
    def agent(self) -> str | None:
        return self.audience.agent or None

    @property
    def manifests(self) -> dict[str, Manifest]:
        """Those that were asked about."""
        return {name: each for name, each in self.followed.items() if name != "start"} or self.followed

    @property
    def earlier(self) -> Manifest | None:
        """What the attempt was told at its start, if that is anything and is not among `manifests`."""
        start = self.followed["start"]
        return start if start.text and "start" not in self.manifests else None

    def to_json(self) -> dict[str, Any]:
        manifests = self.manifests.values()
        return {
            "agent": self.agent,
            "workflow": self.audience.workflow,
            "consumer": self.consumer,
            "budget": self.audience.budget,
            "text": "\n\n".join(each.text for each in manifests if each.text),
            "told_at_start": self.followed["start"].text,
            "tokens": sum(tokens(each.text) for each in manifests),
            "digests": {occasion: each.digest or None for occasion, each in self.manifests.items()},
            "selected": [
                {
                    "id": told.item.id,
                    "name": told.item.name,
                    "scope": told.item.scope,
                    "version": told.item.version,
                    "form": told.form,
                }
                for each in manifests
                for told in each.selected
            ],
            "trimmed": [
                {"id": item.id, "name": item.name, "scope": item.scope, "reason": "over budget", "to": form}
                for each in manifests
                for item, form in each.trimmed
            ],
            "left_out": [
                {"id": item.id, "name": item.name, "scope": item.scope, "reason": reason}
                for each in manifests
                for item, reason in each.left_out
            ],
        }


def preview(
    workspace: Workspace,
    *,
    paths: Sequence[str] = (),
    prompt: str | None = None,
    agent: str | None = None,
    workflow: str | None = None,
    consumer: str = "run",
    switches: Mapping[str, bool] | None = None,
) -> Preview:
    """Follows an attempt from its start, so that nothing shows twice. Without a path or a prompt, the start."""
    index = workspace.index
    # An estimator is a plain model call, which loads no file by itself.
    default = "" if consumer == "estimator" else next(iter(wired_agents(workspace.layout)), "")
    told: set[str] = set()
    audience = occasions.audience_for(
        index,
        registry.client(agent).NAME if agent else default,
        told,
        workflow=workflow,
        consumer=consumer,
        switches=switches,
    )

    def tell(manifest: Manifest) -> Manifest:
        told.update(twin for each in manifest.selected for twin in each.twins)
        return manifest

    rooted = [workspace.relative(path) for path in paths]
    followed = {"start": tell(occasions.at_start(index, audience))}
    if prompt is not None:
        followed["prompt"] = tell(occasions.for_prompt(index, audience, prompt))
    if paths:
        followed["path"] = occasions.for_paths(index, audience, rooted)
    return Preview(audience, consumer, rooted, prompt, followed)
