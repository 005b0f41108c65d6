"""Review comments and pull requests as GitHub's REST API gives them, and which comments count."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

LeftOut = Literal["by bots", "authors' replies", "not merged", "empty"]


@dataclass(frozen=True, slots=True)
class User:
    login: str = ""
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


@dataclass(frozen=True, slots=True)
class Pull:
    number: int
    html_url: str = ""
    user: User | None = None  # None for a deleted account.
    merged_at: str | None = None
    updated_at: str = ""


@dataclass(frozen=True, slots=True)
class Comment:
    id: int
    html_url: str
    body: str | None
    user: User | None = None  # None for a deleted account.
    path: str = ""
    diff_hunk: str | None = None  # It ends with the line that was commented on.
    created_at: str = ""
    in_reply_to_id: int | None = None  # The first comment of its thread.

    @property
    def pull_url(self) -> str:
        return self.html_url.partition("#")[0].removesuffix("/files")


@dataclass(slots=True)
class Reviews:
    comments: list[Comment] = field(default_factory=list)  # Oldest first.
    left_out: Counter[LeftOut] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)


def sifted(comments: Sequence[Comment], pulls: Mapping[str, Pull] | None) -> Reviews:
    """`pulls` are by their `html_url`. With None, every comment's pull request is taken as merged."""
    by_id = {comment.id: comment for comment in comments}  # Pages overlap when a comment arrives meanwhile.
    reviews = Reviews()
    for comment in sorted(by_id.values(), key=lambda it: (it.created_at, it.id)):
        if reason := _why_left_out(comment, pulls, by_id):
            reviews.left_out[reason] += 1
        else:
            reviews.comments.append(comment)
    return reviews


def _why_left_out(
    comment: Comment, pulls: Mapping[str, Pull] | None, by_id: Mapping[int, Comment]
) -> LeftOut | None:
    pull = pulls.get(comment.pull_url) if pulls else None
    if pulls is not None and not (pull and pull.merged_at):
        return "not merged"
    if comment.user and comment.user.is_bot:
        return "by bots"
    if comment.in_reply_to_id and _may_be_the_author(comment, pull, by_id.get(comment.in_reply_to_id)):
        return "authors' replies"
    return None if (comment.body or "").strip() else "empty"


def _may_be_the_author(reply: Comment, pull: Pull | None, first: Comment | None) -> bool:
    """Where the author is unknown, only whoever began the thread is surely a reviewer."""
    if pull:
        return reply.user == pull.user
    return first is None or reply.user != first.user
