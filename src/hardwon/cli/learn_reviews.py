"""What `learn --reviews` does and prints."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from hardwon.cli.learn_by_model import Asked, learn_by_model
from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import line, style, table
from hardwon.core.text import counted, shorten
from hardwon.learn.by_model.drafts import origins_of
from hardwon.learn.by_model.source import Item
from hardwon.learn.reviews.comments import Reviews
from hardwon.learn.reviews.github import fetch_reviews
from hardwon.learn.reviews.likeness import Likeness
from hardwon.learn.reviews.saved import MOST_BYTES, reviews_in
from hardwon.learn.reviews.source import ReviewsSource

_MOST_ROWS, _MOST_LINKS = 10, 3


def learn_from_reviews(console: Console, file: str | None, asked: Asked) -> None:
    workspace = console.workspace
    if asked.agent:
        asked.drafter()  # It raises if that cannot be used, which is better known before the fetching.
    reviews = _read(console, file, dry_run=asked.dry_run)
    console.warn_of(reviews.warnings)
    source = ReviewsSource(reviews.comments)
    found, waiting = source.found(workspace), source.waiting(workspace)
    summary = f"Found {source.describe(found)}.{_left_out(reviews)}"
    if len(waiting) < len(found):
        summary += f" A model has read {len(found) - len(waiting):,} of them before."

    result: dict[str, object] = {"ids": []}
    if asked.wants_a_model:
        console.notice(summary)
        result = learn_by_model(console, source, asked)
    else:
        console.say(summary, *_without_a_model(waiting, file))
    comments = [_to_json(item) for item in waiting]
    console.result(result | {"comments": comments, "warnings": reviews.warnings})


def _read(console: Console, file: str | None, *, dry_run: bool) -> Reviews:
    if file:
        return reviews_in(file, console.read(file, MOST_BYTES))
    return fetch_reviews(console.layout, keep=not dry_run, progress=console.progress("Reading pull requests"))


def _left_out(reviews: Reviews) -> str:
    counts = ", ".join(f"{reason} {count:,}" for reason, count in reviews.left_out.most_common())
    return f" Left out: {counts}." if counts else ""


def _without_a_model(waiting: Sequence[Item], file: str | None) -> Iterator[str]:
    if not waiting:
        return
    groups = Likeness(waiting).groups()
    yield from _like_comments(groups) if groups else _busiest_files(waiting)
    yield ""
    yield f"Nothing was proposed.{' Keep a point with: hardwon add TEXT' if groups else ''}"
    yield "A model finds a point however it is worded, and drafts its lesson:"
    yield f"  hardwon learn --reviews {'FILE ' if file else ''}--agent NAME"


def _like_comments(groups: Sequence[Sequence[Item]]) -> Iterator[str]:
    yield from ("", "These were said in like words on several pull requests:")
    for group in groups[:_MOST_ROWS]:
        pulls = counted(len(origins_of(group)), "pull request")
        yield from ("", line(style(pulls, "cyan"), shorten(group[0].words, 160), gap="  "))
        yield from (f"  {item.link}  {''.join(item.paths)}" for item in group[:_MOST_LINKS])


def _busiest_files(items: Sequence[Item]) -> Iterator[str]:
    yield from ("", "No two pull requests have a comment in like words.")
    visits = sorted({(path, item.origins) for item in items for path in item.paths})
    busiest = Counter(path for path, _ in visits).most_common(_MOST_ROWS)
    if rows := [("", counted(pulls, "pull request"), path) for path, pulls in busiest if pulls > 1]:
        yield from ("Reviewers came back to these files:", *table(rows))


def _to_json(item: Item) -> dict[str, object]:
    place = {"url": item.link, "pull_request": item.origins[0], "path": "".join(item.paths) or None}
    return {"key": item.key, **place, "at": item.at, "body": item.words}
