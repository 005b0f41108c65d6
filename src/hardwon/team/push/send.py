"""Sends a repository's lessons, at one commit, to its project."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import counted
from hardwon.library.pages import page_test
from hardwon.staleness.pushed_readings import readings_at
from hardwon.store.config import read_config
from hardwon.store.layout import Layout
from hardwon.store.shelf import parse_lesson
from hardwon.system.git.run import ask
from hardwon.system.git.status import status
from hardwon.team.binding import Binding
from hardwon.team.push.files import counts_of, shared_at, shared_in
from hardwon.team.push.paths import PUSHED, kind_of, record_at
from hardwon.team.push.rules import MOST_MEGABYTES, START_OVER, check_attached, check_not_empty
from hardwon.team.remotes import without_credentials


@dataclass(frozen=True, slots=True)
class _Tip:
    branch: str
    commit: str
    is_checked_out: bool  # Whether the work tree is that commit's.


def check_sharing(binding: Binding) -> None:
    if not binding.sharing:
        raise RefusedError(
            "Sharing is off, so nothing leaves this device.",
            "See what would with `hardwon team push --dry-run`, then run `hardwon team share on`.",
        )


def push(
    layout: Layout,
    binding: Binding,
    *,
    project: str | None = None,
    branch: str | None = None,
    dry_run: bool = False,
    allow_dirty: bool = False,
) -> dict[str, Any]:
    """The server's answer. A dry run only reads the project, and has the `payload` instead."""
    if not dry_run:
        check_sharing(binding)
    repository = _origin(layout.root)
    tip = _tip_to_push(layout.root, branch)
    branch, commit = tip.branch, tip.commit
    with binding.connect(seconds=600) as connection:
        found = connection.get(f"/projects/{quote(project or binding.project, safe='')}")
        check_attached(found, repository, branch)
        _check_follows(layout.root, branch, commit, found["commit"])
        dirty = _uncommitted(layout) if tip.is_checked_out else []
        if dirty and not allow_dirty:
            others = f" and {counted(len(dirty) - 1, 'other file')} are" if dirty[1:] else " is"
            raise RefusedError(
                f"{dirty[0]}{others} not committed.",
                "Commit first, or push the work tree with --allow-dirty.",
            )
        shared = shared_in(layout) if dirty else shared_at(layout.root, commit)
        check_not_empty(shared.texts)
        payload = {
            "repository": repository,
            "branch": branch,
            "commit": commit,
            "follows": found["commit"],
            "dirty": bool(dirty),
            "files": shared.texts,
            "readings": readings_at(layout.root, commit, _watches(shared.texts)),
            "skipped": sorted(shared.skipped),
            "truncated": shared.truncated and redact(shared.truncated),
        }
        _check_size(payload)
        answer: Mapping[str, Any]
        if dry_run:
            answer = {
                "payload": payload,
                "sent": counts_of(shared.texts),
                "truncated": shared.truncated or False,
            }
        else:
            answer = connection.call("POST", f"/projects/{found['id']}/push", payload)
    skipped = [{"path": path, "reason": why} for path, why in sorted(shared.skipped.items())]
    about = {"project": found["name"], "branch": branch, "commit": commit, "dirty": bool(dirty)}
    return {**about, **answer, "skipped": skipped + answer.get("skipped", [])}


def _watches(texts: Mapping[str, str]) -> Iterator[str]:
    for path, text in texts.items():
        kind, id = record_at(path)
        if kind in ("lessons", "skills"):
            with suppress(HardwonError):
                yield from parse_lesson(text, id).watch


def _check_size(payload: Mapping[str, Any]) -> None:
    if (size := len(json.dumps(payload))) > MOST_MEGABYTES * 1024**2:
        raise RefusedError(
            f"The push would be {size / 1024**2:,.0f} MB, and a server takes {MOST_MEGABYTES}.",
            "Narrow `library.folders`, or list instruction files in .hardwonignore.",
        )


def _origin(root: str) -> str:
    if origin := ask(root, "remote", "get-url", "origin"):
        return without_credentials(origin)
    raise RefusedError("This repository has no origin.", "Add it with `git remote add origin URL`.")


def _tip_to_push(root: str, named: str | None) -> _Tip:
    """A detached HEAD takes the name given."""
    current = (ask(root, "symbolic-ref", "--quiet", "HEAD") or "").removeprefix("refs/heads/")
    if not (branch := named or current):
        raise RefusedError("HEAD is detached.", "Switch to a branch, or say which this is with --branch.")
    is_checked_out = current in ("", branch)
    for ref in ["HEAD"] if is_checked_out else [f"refs/heads/{branch}", f"refs/remotes/origin/{branch}"]:
        if commit := _commit(root, ref):
            return _Tip(branch, commit, is_checked_out)
    raise RefusedError(f"`{branch}` has no commit here.", "Make one, or fetch the branch.")


def _commit(root: str, revision: str) -> str | None:
    if revision.startswith("-"):  # Git would read it as an option.
        return None
    return ask(root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")


def _check_follows(root: str, branch: str, commit: str, on_server: str | None) -> None:
    """The server has no history, so only a device can tell that its commit is the newer."""
    if on_server in (None, commit):
        return
    assert on_server
    base = ask(root, "merge-base", on_server, commit) if _commit(root, on_server) else None
    if base == on_server:
        return
    if base == commit:
        raise RefusedError(
            f"The server holds {on_server[:10]}, which is newer than {commit[:10]}.",
            f"Run `git pull`. {START_OVER}",
        )
    # This clone had that commit on the branch, and then amended, rebased or took a forced update.
    if (
        base
        and on_server in (ask(root, "rev-list", "--walk-reflogs", f"refs/heads/{branch}", "--") or "").split()
    ):
        return
    is_shallow = ask(root, "rev-parse", "--is-shallow-repository") == "true"
    remedy = "This clone is shallow: run `git pull --unshallow`." if is_shallow else "Run `git pull`."
    raise RefusedError(
        f"The server holds {on_server[:10]}, which is not in the history of {commit[:10]} here.",
        f"{remedy} {START_OVER}",
    )


def _uncommitted(layout: Layout) -> list[str]:
    """Only the files that would go, or that decide what goes."""
    is_page = page_test(read_config(layout)["library.folders"])
    kinds = {path: kind_of(path) for path in status(layout.root)[1]}
    return sorted(
        path
        for path, kind in kinds.items()
        if kind in (*PUSHED, "reviews", "settings") and (kind != "pages" or is_page(path))
    )
