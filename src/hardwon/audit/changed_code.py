"""Lessons whose cited code has changed since they were verified.

Files change all the time, so only the part that a lesson speaks of counts: the symbol or lines that it cites, or else
the names that it shares with the file.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hardwon.audit.flags import Flagged
from hardwon.audit.history import seconds_of
from hardwon.audit.subjects import Subject
from hardwon.core.errors import GitError
from hardwon.core.text import shorten, source_text
from hardwon.staleness.references.dead import Resolver
from hardwon.staleness.references.reference import Reference
from hardwon.store.layout import FOLDER
from hardwon.store.workspace import Workspace
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.history import touches

_MOST_COMMITS, _MAX_BYTES, _MOST_NAMES = 2000, 2 * 1024 * 1024, 30
_WORD = re.compile(r"\w+")
# What prose has no use for: a word in backticks or before `()`, snake_case and camelCase. Not a part of a path.
_NAME = re.compile(
    r"(?<=`)[A-Za-z_]\w{2,}+(?=`)|\b[A-Za-z_]\w{2,}+(?=\(\))"
    r"|(?<![\w/])(?=\w*?(?:[^\W_]_[^\W_]|[a-z][A-Z]))[A-Za-z_]\w++(?!/|\.[a-z]{1,4}\b)"
)


def flags(workspace: Workspace, subjects: Sequence[Subject], resolver: Resolver) -> Iterator[Flagged]:
    """A lesson was verified by its last review, and a section by its file's last commit. One flag for each."""
    cited = []
    for subject in subjects:
        if subject.entry.stale:
            yield subject.flag("code-changed", f"It is stale: {subject.entry.stale}")
            continue
        for each in subject.references:
            paths = resolver.resolve(each) if each.symbol or not subject.synced else []
            if len(paths) == 1 and resolver.tree.text(paths[0]):
                cited.append((subject, each, paths[0], *_verification(workspace, subject)))
    if not cited:
        return
    watched = {each for _, _, path, record, _ in cited for each in (path, record)}
    log = touches(resolver.tree.root, "HEAD", _MOST_COMMITS, watched)
    last = {path: at for at, each in reversed(list(enumerate(log))) for path in each.paths}
    flagged = set()
    with Blobs(resolver.tree.root) as blobs:
        for subject, reference, path, record, moment in sorted(cited, key=lambda each: each[2]):
            since = (
                log[: last[record]] if record in last else [each for each in log if each.time > moment > 0]
            )
            changes = [each for each in since if path in each.paths]
            if not changes or subject.lesson.id in flagged:
                continue
            before = _text_at(blobs, f"{changes[-1].id}^:{path}")
            if change := _change(subject, reference, path, before, resolver.tree.text(path)):
                flagged.add(subject.lesson.id)
                latest = f"{changes[0].id[:10]} ({shorten(changes[0].subject, 60)})"
                message = f"{change} since this was verified. The file's last commit: {latest}."
                yield subject.flag("code-changed", message, reference.mention, reference.line)


def _verification(workspace: Workspace, subject: Subject) -> tuple[str, float]:
    """The file whose commit marks it, and its time for as long as that file is not committed."""
    id = subject.lesson.id
    reviews = [] if subject.synced else workspace.shelf("repo").reviews(id)[0]
    if confirming := [review for review in reviews if review.decision in ("admit", "reconfirm")]:
        return f"{FOLDER}/reviews/{id}/{confirming[-1].id}.json", seconds_of(confirming[-1].at)
    return subject.path, seconds_of(subject.lesson.created)


def _text_at(blobs: Blobs, name: str) -> str:
    try:
        return source_text(blobs.read(name, _MAX_BYTES) or b"") or ""
    except GitError:
        return ""


def _change(subject: Subject, reference: Reference, path: str, before: str, now: str) -> str | None:
    """What happened to the cited part, if anything did."""
    if reference.symbol:
        is_changed = _is_redefined(reference.symbol, path, before, now)
        return f"`{reference.mention}` changed" if is_changed else None
    if (place := reference.place) and place["line"]:
        first, *rest = map(int, re.findall(r"\d{1,9}", place[0]))
        lines = before.split("\n")[first - 1 : max([first, *rest])]
        is_kept = " ".join(" ".join(lines).split()) in " ".join(now.split())
        return None if is_kept else f"`{reference.mention}` changed"
    old_words, new_words = set(_WORD.findall(before)), set(_WORD.findall(now))
    names = [name for name in dict.fromkeys(_NAME.findall(subject.lesson.text)) if name in old_words]
    if gone := next((name for name in names if name not in new_words), None):
        return f"`{gone}` has left {path}"
    changed = next((name for name in names[:_MOST_NAMES] if _is_redefined(name, path, before, now)), None)
    return f"`{changed}` in {path} changed" if changed else None


def _is_redefined(symbol: str, path: str, before: str, now: str) -> bool:
    from hardwon.staleness.symbols import fingerprint  # It loads a parser.

    old = fingerprint(path, before, symbol)
    new = old and fingerprint(path, now, symbol)
    return bool(new and old != new)  # One that is gone is a dead reference.
