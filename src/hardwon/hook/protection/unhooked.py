"""At a stop: whether a script took our hook out of a client's settings, which no command's text shows.

Loaded only when the turn's calls changed a file that could be such settings.
"""

from __future__ import annotations

from hardwon.agents import registry
from hardwon.agents.settings.hook_removal import hook_removal, settings_files
from hardwon.core import fence
from hardwon.delivery.telling import record_said
from hardwon.hook.turn.outline import is_outlined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.hook.turn.work import Work
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool

_CHANGED = "Before you finish: {path} changed during your turn, and the change {loss}."
_ADVICE = "That is for a person to do. If the change is yours, put the hook back as it was; if not, say so."


def report(layout: Layout, spool: Spool, tree: Work) -> str:
    """What the agent is to read, or nothing."""
    wired = [name for name in registry.NAMES if _was_wired(tree, registry.client(name))]
    losses = []
    for path in settings_files():
        if path not in tree.by_calls or _may_be_anothers(tree, path):
            continue
        if loss := hook_removal(path, tree.text_before(path), tree.text_or_nothing(path), wired):
            losses.append(_CHANGED.format(path=path, loss=loss))
    if not losses:
        return ""
    said = fence.fenced(" ".join([*losses, _ADVICE]))[0]
    record_said(layout, spool, said, "protected")
    return said


def _was_wired(tree: Work, client: registry.Client) -> bool:
    path = client.HOOKS
    text = tree.text_before(path) if path in tree.before else tree.text_or_nothing(path)
    return registry.HOOK_PROGRAM in text


def _may_be_anothers(tree: Work, path: str) -> bool:
    """A person may have removed the hook, in the work tree or in a commit that the turn took in."""
    if any(is_outlined(look["dirty"], path) for look in tree.turn.looks):
        return True
    return any(version.path == path for version in tree.taken_in) or any(
        version.blob == tree.blob_of(path) for version in tree.elsewhere([path])
    )
