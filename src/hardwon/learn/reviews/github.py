"""The review comments of the latest merged pull requests. What was fetched is kept, and not asked for again."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

from pydantic import TypeAdapter, ValidationError

from hardwon.core.secrets.redact import redact
from hardwon.learn.reviews import gh
from hardwon.learn.reviews.comments import Comment, Pull, Reviews, sifted
from hardwon.store.layout import Layout
from hardwon.system import files

MOST_PULLS = 200  # Each costs a request.
_MOST_CLOSED = 2_000  # That are looked through for merged ones.
_HUNK_CHARS = 1_000  # Kept of its end. For a new file, a hunk is the whole file.
_LATEST_CLOSED = "state=closed&sort=updated&direction=desc"


@dataclass(frozen=True, slots=True)
class _Fetched:
    pull: Pull
    comments: list[Comment]


_PULLS, _COMMENTS = TypeAdapter(list[Pull]), TypeAdapter(list[Comment])
_KEPT = TypeAdapter(dict[str, _Fetched])  # By the pull request's URL.


def fetch_reviews(
    layout: Layout, *, keep: bool = True, progress: Callable[[int, int], None] = lambda done, total: None
) -> Reviews:
    """At a rate limit it gives what it has, with a warning."""
    kept = _read_kept(layout)
    before = dict(kept)
    warnings = []
    try:
        pulls = _merged_pulls(layout.root)
        if len(pulls) == MOST_PULLS:
            warnings.append(
                f"only the latest {MOST_PULLS} merged pull requests are read. A file can hold more."
            )
        unread = [it for it in pulls if it.html_url not in kept or kept[it.html_url].pull != it]
        for done, pull in enumerate(unread):
            progress(done, len(unread))
            kept[pull.html_url] = _Fetched(pull, _comments_on(layout.root, pull))
    except gh.RateLimitedError as error:
        if not kept:
            raise
        warnings.append(f"not every pull request was read. {error}")
    finally:
        if keep and kept != before:
            files.write_atomically(_path(layout), _KEPT.dump_json(kept), mode=0o600)

    comments = [comment for each in kept.values() for comment in each.comments]
    pulls_by_url = {comment.pull_url: each.pull for each in kept.values() for comment in each.comments}
    return replace(sifted(comments, pulls_by_url), warnings=warnings)


def _merged_pulls(root: str) -> list[Pull]:
    closed = islice(gh.listed(root, "pulls", _PULLS, _LATEST_CLOSED), _MOST_CLOSED)
    return list(islice((pull for pull in closed if pull.merged_at), MOST_PULLS))


def _comments_on(root: str, pull: Pull) -> list[Comment]:
    comments = gh.listed(root, f"pulls/{pull.number}/comments", _COMMENTS)
    return [_as_kept(comment) for comment in comments]


def _as_kept(comment: Comment) -> Comment:
    # Redacted before it is cut, since half a secret no longer looks like one.
    hunk = redact(comment.diff_hunk or "")[-_HUNK_CHARS:]
    return replace(comment, body=redact(comment.body or ""), diff_hunk=hunk)


def _read_kept(layout: Layout) -> dict[str, _Fetched]:
    """Empty when missing or damaged: it is fetched again."""
    try:
        with open(_path(layout), "rb") as file:
            return _KEPT.validate_json(file.read())
    except (OSError, ValidationError):
        return {}


def _path(layout: Layout) -> str:
    return os.path.join(layout.shared, "review-comments.json")
