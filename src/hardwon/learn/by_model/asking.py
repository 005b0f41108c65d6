"""Hands a source's items to a model: all in one brief, or a batch at a time, storing each answer as it comes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from hardwon.core.errors import HardwonError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import counted, shorten
from hardwon.learn.brief import Way, write_brief
from hardwon.learn.by_model.drafters import Drafter, Tell
from hardwon.learn.by_model.handed_out import await_answer, hand_out, note_answered
from hardwon.learn.by_model.known import known_for_a_brief
from hardwon.learn.by_model.source import Item, Source
from hardwon.learn.by_model.waiting import note_seen
from hardwon.store.workspace import Workspace
from hardwon.sync.run import open_workspace


def brief_for(workspace: Workspace, source: Source, items: Sequence[Item], way: Way) -> str:
    """It stores nothing, so no draft can cite the items yet."""
    part = source.part(workspace, items)
    if part.cites == "rule":
        return write_brief(part, way)
    # A fix shows that a rule's words were not enough, so its guard is wanted all the same.
    return write_brief(part, way, known_for_a_brief(workspace, way, with_rules=source.name != "fixes"))


def hand_over(workspace: Workspace, source: Source, items: Sequence[Item], way: Way) -> str:
    """The brief, for a model that hardwon does not start. The items wait until an answer comes."""
    hand_out(workspace.layout, items)
    if not source.answers_each_item:
        await_answer(workspace.layout, [item.key for item in items])
    return brief_for(workspace, source, items, way)


def ask_about(
    root: str,
    drafter: Drafter,
    source: Source,
    items: Sequence[Item],
    tell: Tell,
    progress: Callable[[int, int], None],
) -> None:
    """Stops at the first batch that fails or gets no answer, since the next would cost as much."""
    done = 0
    for planned in source.batches(items, drafter.way):
        progress(done, len(items))
        done += len(planned)
        workspace = open_workspace(root)
        batch = still_waiting(workspace, source, planned)
        if batch:
            _ask_about_batch(workspace, drafter, source, batch, tell)
    progress(len(items), len(items))


def still_waiting(workspace: Workspace, source: Source, items: Sequence[Item]) -> list[Item]:
    keys = {item.key for item in source.waiting(workspace)}
    return [item for item in items if item.key in keys]


def _ask_about_batch(
    workspace: Workspace, drafter: Drafter, source: Source, batch: Sequence[Item], tell: Tell
) -> None:
    hand_out(workspace.layout, batch)
    settled = source.settled_by_silence(workspace, batch)
    last_words = drafter.draft(
        workspace, source, batch, brief_for(workspace, source, batch, drafter.way), tell
    )

    unanswered = still_waiting(open_workspace(workspace.layout.root), source, batch)
    if len(unanswered) == len(batch) and len(settled) < len(batch):
        said = f' It ended with: "{shorten(redact(last_words), 200)}"' if last_words else ""
        raise HardwonError(
            f"{drafter.title} gave no usable draft in JSON for {counted(len(batch), source.noun)}.{said}",
            "Try another model or agent.",
        )
    if source.name == "rules":
        note_seen(workspace, [item.key for item in settled])
    elif not source.answers_each_item:
        note_answered(workspace.layout, [item.key for item in unanswered])
