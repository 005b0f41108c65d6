"""Judges the duties that are due at a commit, a push or a stop. The hook imports this."""

from __future__ import annotations

from hardwon.core.errors import HardwonError
from hardwon.delivery.duty_notice import AHEAD, SENT_BACK, duty_notice
from hardwon.delivery.telling import record_told
from hardwon.guards.active import Verdict, guards_of_type
from hardwon.guards.duties import hit_for, standing
from hardwon.guards.receipts import guard_ran
from hardwon.guards.waivers import waiver_at
from hardwon.hook.duties.history import History
from hardwon.hook.duties.results import own_log
from hardwon.system.git.run import ask
from hardwon.system.git.status import status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from hardwon.agents.event import Event
    from hardwon.delivery.manifest import Manifest
    from hardwon.guards.active import ActiveGuard, Hit
    from hardwon.guards.duties import Step
    from hardwon.store.event_types import Checkpoint
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool

_MOST_UNPUSHED = 200  # Commits. In a repository without a remote, all are unpushed.


class JudgedDuties:
    def __init__(self) -> None:
        self.applied: list[ActiveGuard] = []  # The attempt changed something in their paths.
        self.hits: list[Hit] = []  # Those of them that are not done.
        self.news: list[Hit] = []  # Those that the agent has not been told of.

    def judge(self, duty: ActiveGuard, steps: Sequence[Step], undone: set[str], lines: Sequence[str]) -> None:
        """`lines` are the call's, where a waiver may stand."""
        found = standing(duty, steps, undone)
        if not found.changed or any(hit.active is duty for hit in self.hits):
            return
        if duty not in self.applied:
            self.applied.append(duty)
        if not found.owed_for:
            return
        waivers = (waiver_at(lines, number, duty) for number in range(len(lines)))
        hit = hit_for(duty, found.owed_for, next(filter(None, waivers), None))
        self.hits.append(hit)
        if not found.told:
            self.news.append(hit)

    @property
    def objections(self) -> list[Hit]:
        """Before a commit or a push. A warning comes once, and a refusal until the duty is done."""
        return [hit for hit in self.hits if hit.active.guard.mode == "block" or hit in self.news]

    def record(
        self, spool: Spool, index: Index, event: Event, checkpoint: Checkpoint, *, denied: bool = False
    ) -> None:
        if not self.applied:
            return
        verdict = Verdict()
        verdict.hits = self.hits
        spool.append(
            "guard-ran",
            **guard_ran(index, checkpoint, None, verdict),
            duties=[{"lesson": duty.lesson, "version": duty.version} for duty in self.applied],
            denied=denied or None,
            model=event.model,
        )


def judge_call(layout: Layout, index: Index, event: Event, planned: Sequence[Step]) -> JudgedDuties:
    """For a call that commits or pushes. What comes earlier in its line counts as done."""
    judged = JudgedDuties()
    history = History(layout, event)
    if history.is_empty and not any(step.kind == "edited" for step in planned):
        return judged
    dirty = _dirty(layout)
    history.find_changes(dirty)
    past = history.steps()
    duties = _duties(index)
    lines = "\n".join(event.commands).split("\n")
    for position, step in enumerate(planned):
        due = [duty for duty in duties if duty.guard.due == step.kind]
        if not due:
            continue
        differing = {*dirty, *_unpushed(layout)} if step.kind == "push" else dirty
        earlier = planned[:position]
        rewritten = {path for each in earlier if each.kind == "edited" for path in each.names}
        undone = history.undone(differing) - rewritten
        for duty in due:
            judged.judge(duty, [*past, *earlier], undone, lines)
    return judged


def judge_stop(layout: Layout, spool: Spool, index: Index, event: Event, differing: Collection[str]) -> str:
    """Why the agent must go on, or nothing. `differing` are the files that its work leaves changed."""
    history = History(layout, event)
    history.find_changes(differing)
    steps, undone = history.steps(), history.undone(differing)
    judged = JudgedDuties()
    for duty in _duties(index):
        if duty.guard.due == "stop":
            judged.judge(duty, steps, undone, ())
    judged.record(spool, index, event, "stop")
    if not judged.news or event.sent_back or not event.takes_send_back:
        return ""
    manifest = duty_notice(index, judged.news, SENT_BACK)
    record_told(layout, spool, manifest, "stop", event.model)
    note_told(layout, event, manifest)
    return manifest.text


def tell_ahead(layout: Layout, spool: Spool, index: Index, event: Event) -> str:
    """A client that cannot be sent back at its stop hears of a duty with the change that makes it due."""
    duties = [duty for duty in _duties(index) if duty.guard.due == "stop"]
    if not duties:
        return ""
    history = History(layout, event)
    undone: set[str] = set()
    if history.last_call_could_write:
        dirty = _dirty(layout)
        history.find_changes(dirty)
        undone = history.undone(dirty)
    steps = history.steps()
    judged = JudgedDuties()
    for duty in duties:
        judged.judge(duty, steps, undone, ())
    if not judged.news:
        return ""
    manifest = duty_notice(index, judged.news, AHEAD)
    record_told(layout, spool, manifest, "guard", event.model)
    note_told(layout, event, manifest)
    return manifest.text


def note_told(layout: Layout, event: Event, manifest: Manifest) -> None:
    lessons = [each.item.id for each in manifest.selected]
    own_log(layout, event).add({"kind": "happened", "step": {"kind": "told", "names": lessons}})


def _duties(index: Index) -> list[ActiveGuard]:
    return guards_of_type(index, "run") + guards_of_type(index, "change")


def _dirty(layout: Layout) -> Collection[str]:
    """If git fails, no change can be shown, and so none is held against the agent."""
    try:
        _, dirty = status(layout.root)
    except HardwonError:
        return ()
    return dirty


def _unpushed(layout: Layout) -> list[str]:
    options = ("--format=", "--name-only", "--no-renames", "-z", f"--max-count={_MOST_UNPUSHED}")
    listed = ask(layout.root, "log", *options, "HEAD", "--not", "--remotes") or ""
    return [path for path in listed.split("\0") if path]
