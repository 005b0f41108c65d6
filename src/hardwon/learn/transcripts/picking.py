"""A person makes a lesson of a listed message. It goes the way of a model's draft, with the same checks."""

from __future__ import annotations

from hardwon.core.actor import Actor
from hardwon.learn.by_model.drafts import DraftReader
from hardwon.learn.by_model.handed_out import hand_out
from hardwon.learn.by_model.proposing import Stored, store_draft
from hardwon.learn.transcripts.likeliest import Likely
from hardwon.learn.transcripts.source import TranscriptsSource, key_of
from hardwon.store.workspace import Workspace


def propose_picked(
    workspace: Workspace, actor: Actor, source: TranscriptsSource, picked: Likely, text: str
) -> Stored:
    keys = [key_of(message) for message in (picked.message, *picked.alike)]
    hand_out(workspace.layout, [item for item in source.found(workspace) if item.key in keys])
    draft = DraftReader(workspace).read({"from": keys, "text": text, "kind": "constraint"})
    return store_draft(workspace, actor, draft)
