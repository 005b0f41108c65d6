"""Keeps an agent's tools out of protected paths. Loaded only where something is protected."""

from __future__ import annotations

import os
import sys

from hardwon.core import fence
from hardwon.core.errors import HardwonError
from hardwon.core.paths import applies, is_literal
from hardwon.core.text import shorten, well_formed
from hardwon.guards import allowances
from hardwon.hook.paths import MAX_COMMAND_CHARS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from hardwon.agents.event import Event
    from hardwon.store.layout import Layout
    from hardwon.store.requests import Request
    from hardwon.store.spool.events import Spool

_IGNORES_CASE = sys.platform in ("darwin", "win32")
_MOST_NAMED = 10


def is_protected(globs: Sequence[str], path: str) -> bool:
    return applies([glob.lower() for glob in globs], path.lower()) if _IGNORES_CASE else applies(globs, path)


def named(paths: Sequence[str]) -> str:
    shown = ", ".join(fence.inert(shorten(path, 200)) for path in paths[:_MOST_NAMED])
    return shown + (", …" if paths[_MOST_NAMED:] else "")


def refusal(layout: Layout, spool: Spool, event: Event, globs: Sequence[str], *, spend: bool) -> str | None:
    """The reason to deny. `spend` is false for a call that a guard denies anyway."""
    paths = _protected_targets(layout, event, globs)
    if not paths:
        return None
    try:
        lacking = allowances.claim(layout, paths, event.attempt or None, spend=spend)
    except (HardwonError, OSError):  # An allowance that cannot be used up would last for ever.
        advice = "The request could not be put in the inbox, so ask them to make the change."
    else:
        if not lacking:
            if spend:
                spool.append("allowed", paths=paths)
            return None
        paths, advice = [request["path"] for request in lacking], _advice(lacking)
    spool.append("refused", cause="protected", paths=paths)
    return (
        f"hardwon refused this change, so nothing was written or run: a person has protected {named(paths)}. "
        f"{advice} Do not write there in another way."
    )


def after_allowed(layout: Layout, spool: Spool, event: Event) -> None:
    """Looks at what an allowed call wrote, now that it is over."""
    written = {path for target in _targets(layout, event) for path in _names(layout, target)}
    allowed = {path for each in spool.events("allowed") for path in each["paths"]}
    try:
        if paths := sorted(written & allowed):
            allowances.note_left(layout, paths)
    except (HardwonError, OSError):
        pass


def _advice(lacking: Sequence[Request]) -> str:
    if refused := next((request for request in lacking if request["state"] == "refused"), None):
        answer = refused.get("answer")
        why = f": {fence.inert(shorten(answer, 300)).rstrip('.')}" if answer else ""
        return f"They have turned down your request{why}."
    ids = " ".join(request["id"] for request in lacking)
    return (
        f"A request waits in the inbox. Ask them to run `hardwon review admit {ids}`, which allows one write, "
        "and then make the whole change in one call."
    )


def _protected_targets(layout: Layout, event: Event, globs: Sequence[str]) -> list[str]:
    found = (
        next((path for path in _names(layout, target) if _reaches(layout, globs, path)), None)
        for target in _targets(layout, event)
    )
    return list(dict.fromkeys(filter(None, found)))


def _reaches(layout: Layout, globs: Sequence[str], path: str) -> bool:
    """A folder that is moved or deleted takes the protected files in it along."""
    if is_protected(globs, path):
        return True
    if not os.path.isdir(os.path.join(layout.root, path)):
        return False
    from hardwon.system.git.run import listed_files

    below = "" if path == "." else f"{path}/"
    return any(each.startswith(below) and is_protected(globs, each) for each in listed_files(layout.root))


def _names(layout: Layout, target: str) -> list[str]:
    """From the root: where the target leads, and if it is a link, the link."""
    folder, name = os.path.split(os.path.abspath(target))
    holder = layout.relative(folder, layout.root)
    own = None if holder is None else f"{holder}/{name}".lstrip("/")
    return [
        path or "." for path in dict.fromkeys([layout.relative(target, layout.root), own]) if path is not None
    ]


def _targets(layout: Layout, event: Event) -> list[str]:
    paths = [path for edit in event.edits for path in (edit.path, edit.target) if "\0" not in path]
    paths += [path for line in event.commands for path in _written_by(line[:MAX_COMMAND_CHARS], event.cwd)]
    return [os.path.join(event.cwd, well_formed(path)) for path in paths]


def _written_by(line: str, cwd: str) -> Iterator[str]:
    """The line's text alone cannot tell what a wildcard stands for, nor that `cp a b` writes `b/a`."""
    from hardwon.core.shell import commands

    written = commands.written_paths(well_formed(line))
    put_in: dict[str, list[str]] = {}
    for command in commands.commands(well_formed(line)) if written else ():
        if command.argv[2:] and _puts_in_a_folder(command.argv):
            folder = os.path.normpath(os.path.join(command.folder or "", command.argv[-1]))
            if "\0" not in folder and os.path.isdir(os.path.join(cwd, folder)):
                name = os.path.basename(command.argv[-2].rstrip("/"))
                put_in.setdefault(folder, []).append(os.path.join(folder, name))
    for path in (each for word in written for each in put_in.get(os.path.normpath(word), [word])):
        if is_literal(path) or os.path.lexists(os.path.join(cwd, path)):
            yield path
        else:
            from glob import glob

            yield from sorted(glob(path, root_dir=cwd, recursive=True)) or [path]


def _puts_in_a_folder(argv: list[str]) -> bool:
    name = os.path.basename(argv[0])
    return name in ("cp", "mv", "ln", "install") or (name == "git" and "mv" in argv)
