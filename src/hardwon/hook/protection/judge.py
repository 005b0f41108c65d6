"""Judges where a tool call writes, by the protected paths and the `path` guards together. The hook imports this.

A protected path is in effect a `block` guard without a lesson. Both read a call alike, and one allowance serves both.
"""

from __future__ import annotations

from hardwon.hook.protection.writes import writes_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Event
    from hardwon.guards.active import Hit
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool


class PathAnswer:
    def __init__(self) -> None:
        self.to_tell: list[Hit] = []
        self.advice: str | None = None  # Set if a guard denies the call: how to get an allowance.
        self.refusal: str | None = None  # Set if a protection alone denies it: the whole reason.


def judge_paths(layout: Layout, spool: Spool, index: Index, event: Event, *, denied: bool) -> PathAnswer:
    """Also writes the receipts. `denied` says that a guard of another type denies the call anyway."""
    answer = PathAnswer()
    writes = writes_of(event)
    if not writes:
        return answer
    from hardwon.hook.protection.path_guards import judge_writes, not_yet_told, record_writes

    judged = judge_writes(layout, index, writes)
    blocks = [hit for hit in judged.hits if hit.active.guard.mode == "block"]
    globs = index.settings["protect.globs"]
    if blocks or globs:
        from hardwon.hook.protection.paths import protected_among, refusal

        protected = protected_among(layout, writes, globs) if globs else []
        if refused := refusal(layout, spool, event, protected, blocks, spend=not denied):
            denied = True
            if lacking := [path for path in refused.paths if path in protected]:
                spool.append("refused", cause="protected", paths=lacking)
            if any(hit.path in refused.paths for hit in blocks):
                answer.advice = f"Only a person can make an exception. {refused.advice}"
            else:
                answer.refusal = refused.reason
    answer.to_tell = not_yet_told(spool, [hit for hit in judged.hits if not hit.waived])
    record_writes(spool, index, event, judged, denied=denied)
    return answer
