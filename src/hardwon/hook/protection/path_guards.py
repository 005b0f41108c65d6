"""Runs the `path` guards on what a tool call says it will write. The hook imports this."""

from __future__ import annotations

import os

from hardwon.core import quick_json
from hardwon.core.errors import GuardError
from hardwon.guards.active import ActiveGuard, Hit, Verdict
from hardwon.guards.paths import forbids, is_watched, only_moves
from hardwon.guards.receipts import guard_ran
from hardwon.hook.protection.writes import Tree, names_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from hardwon.agents.event import Event
    from hardwon.hook.protection.writes import Write
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool

_MOST_RECEIPTS = 50


class _File:
    """One that a write reaches. Its paths are from the root."""

    __slots__ = ("path", "named", "may_create", "moved_from")

    def __init__(self, path: str, named: str, may_create: bool, moved_from: str | None = None) -> None:
        self.path = path
        self.named = (
            named  # The file, or the folder that the call names. A hit and an allowance are for this.
        )
        self.may_create = may_create
        self.moved_from = moved_from


class JudgedWrites:
    def __init__(self) -> None:
        self.verdicts: dict[str, Verdict] = {}  # By path, where some guard was not silent.
        self.covered = False
        self.places: set[str] = set()  # For each lesson with paths, one file that put the call in its scope.

    @property
    def hits(self) -> list[Hit]:
        return [hit for verdict in self.verdicts.values() for hit in verdict.hits]


def judge_writes(layout: Layout, index: Index, writes: Sequence[Write]) -> JudgedWrites:
    tree = Tree(layout)
    files = [file for write in writes for file in _files_of(layout, tree, write)]
    judged = JudgedWrites()
    watched_by_scope: dict[str, list[_File]] = {}
    for row, scope, _, _, literals in index.guard_rows(of_type="path"):
        if scope not in watched_by_scope:
            globs = quick_json.loads(scope)
            watched = [file for file in files if is_watched(globs, file.path)]
            watched_by_scope[scope] = watched
            judged.covered |= bool(watched)
            if globs and watched:
                judged.places.add(watched[0].path)
        needles = literals.split("\n")
        suspects = [it for it in watched_by_scope[scope] if any(n in it.path.casefold() for n in needles)]
        if suspects:
            _judge(layout, ActiveGuard.from_dict(index.guard_spec(row)), suspects, judged)
    return judged


def not_yet_told(spool: Spool, hits: Sequence[Hit]) -> list[Hit]:
    """A warning comes once for a file. A refusal needs its reason every time."""
    if not hits:
        return []
    earlier = spool.events("guard-ran", since="compacted")
    let_through = (run for run in earlier if run.get("only") == "path" and not run.get("denied"))
    told = {(fired["lesson"], run.get("path")) for run in let_through for fired in run.get("fired", ())}
    # Some clients get a warning only after the call, and never if that fails.
    deliveries = (
        each for each in spool.events("delivered", since="compacted") if each.get("occasion") == "guard"
    )
    arrived = {receipt["lesson"] for each in deliveries for receipt in each["lessons"]}
    told = {(lesson, path) for lesson, path in told if lesson in arrived}
    return [
        hit for hit in hits if hit.active.guard.mode == "block" or (hit.active.lesson, hit.path) not in told
    ]


def record_writes(spool: Spool, index: Index, event: Event, judged: JudgedWrites, *, denied: bool) -> None:
    """A receipt for each path on which a guard was not silent, or else one for the call."""
    for path, verdict in list(judged.verdicts.items())[:_MOST_RECEIPTS]:
        fields = guard_ran(index, "edit", _storable(event, path), verdict)
        spool.append("guard-ran", **fields, only="path", denied=denied or None, model=event.model)
    if judged.covered and (not judged.verdicts or judged.places - judged.verdicts.keys()):
        places = [_storable(event, place) for place in sorted(judged.places)]
        fields = guard_ran(index, "edit", None, Verdict())
        spool.append("guard-ran", **fields, only="path", places=places, model=event.model)


def _storable(event: Event, path: str) -> str:
    """A command's words can hold a secret."""
    if not event.commands:
        return path
    from hardwon.core.secrets.redact import redact

    return redact(path)


def _judge(layout: Layout, active: ActiveGuard, files: Sequence[_File], judged: JudgedWrites) -> None:
    settled: set[str] = set()  # A folder is one hit, however many files it holds.
    for file in files:
        try:
            if file.named in settled or not _is_mistake(layout, active, file):
                continue
        except GuardError as error:
            judged.verdicts.setdefault(file.named, Verdict()).failed.append((active, error.problem))
            return
        settled.add(file.named)
        judged.verdicts.setdefault(file.named, Verdict()).hits.append(
            Hit(active, file.named, 1, file.named, None)
        )


def _is_mistake(layout: Layout, active: ActiveGuard, file: _File) -> bool:
    if not active.guard.new_files:
        return forbids(active, file.path)
    if not file.may_create or os.path.lexists(os.path.join(layout.root, file.path)):
        return False
    if not forbids(active, file.path) or only_moves(active, file.moved_from, file.path):
        return False
    from hardwon.system.git.run import ask

    # To delete a file and write it again is to edit it.
    return ask(layout.root, "cat-file", "-t", f"HEAD:{file.path}") is None


def _files_of(layout: Layout, tree: Tree, write: Write) -> Iterator[_File]:
    source = next(iter(names_of(layout, write.source)), None) if write.source else None
    for name in names_of(layout, write.target):
        if source and tree.is_folder(source):
            for origin in tree.files_in(source):
                below = origin.removeprefix(f"{source}/")
                path = f"{name}/{below}".removeprefix("./")
                yield _File(path, name, may_create=True, moved_from=origin if write.moves else None)
        elif tree.is_folder(name):
            # Where git ignores all that is in it, the folder's own name must do.
            for path in tree.files_in(name) or [name]:
                yield _File(path, name, may_create=False)
        else:
            yield _File(name, name, write.may_create, source if write.moves else None)
