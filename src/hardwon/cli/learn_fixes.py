"""What `learn` does and prints for a range of commits, and for fixes that a model is to draft from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from hardwon.cli.learn_by_model import Asked, learn_by_model
from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import line, style
from hardwon.core.text import counted
from hardwon.learn.by_model.fixes import FixesSource, key_of, unanswered_key
from hardwon.learn.by_model.handed_out import seen_keys
from hardwon.learn.fix import Learned
from hardwon.learn.fix_range import FixRange, is_range, learn_by_shapes, read_range, without_a_lesson
from hardwon.system.git.commits import Commit, read_commit

_MOST_FOR_A_MODEL = 40  # In one run.


def learn_from_fixes(console: Console, revisions: str, asked: Asked) -> None:
    if not asked.wants_a_model:
        _draft_by_shapes(console, revisions, dry_run=asked.dry_run)
        return
    commits = _of_range(console, revisions) if is_range(revisions) else _of_one(console, revisions)
    console.result(learn_by_model(console, FixesSource(commits), asked))


def _of_one(console: Console, revision: str) -> dict[str, Commit]:
    commit = read_commit(console.layout.root, revision)
    console.warn_of(list(commit.unread))
    if not without_a_lesson(console.workspace, [commit.id]):
        console.notice("This fix has a lesson already. A draft will revise it, for you to review.")
    return {unanswered_key(commit.id, seen_keys(console.layout)): commit}


def _of_range(console: Console, revisions: str) -> dict[str, Commit]:
    root, seen = console.layout.root, seen_keys(console.layout)
    span = read_range(root, revisions)
    waiting = [id for id in without_a_lesson(console.workspace, span.named) if key_of(id) not in seen]
    with console.working("Reading fixes"):
        fixes = list(islice(span.fixes(root, waiting), _MOST_FOR_A_MODEL + 1))
    console.warn_of(span.unread)
    console.notice(_picked(span, len(waiting)))
    if fixes[_MOST_FOR_A_MODEL:]:
        console.notice(
            f"This run takes the newest {_MOST_FOR_A_MODEL}. Once they are answered, the same command goes on."
        )
    return {key_of(commit.id): commit for commit in fixes[:_MOST_FOR_A_MODEL]}


def _draft_by_shapes(console: Console, revisions: str, *, dry_run: bool) -> None:
    workspace, root = console.workspace, console.layout.root
    span = read_range(root, revisions)
    waiting = without_a_lesson(workspace, span.named)
    fixes = span.fixes(root, waiting, console.progress("Drafting"))
    learned = list(learn_by_shapes(workspace, console.actor, fixes, dry_run=dry_run))
    console.warn_of(span.unread)
    console.say(_picked(span, len(waiting)), *_offers(learned), *_closing(learned, revisions, dry_run))
    ids = [each.entry.lesson.id for each in learned if each.entry]
    console.result({"ids": ids, "fixes": [each.to_json() for each in learned]})


def _picked(span: FixRange, waiting: int) -> str:
    if not span.commits:
        return "The range holds no commit but merges, or none at all. Its older end goes first."
    said = f"Called a fix: {len(span.named):,} of {counted(span.commits, 'commit')}."
    if done := len(span.named) - waiting:
        said += f" Dealt with before: {done:,}."
    if span.skipped:
        said += f" Skipped as dependency bumps, or for changing no code: {span.skipped:,}."
    return said


def _offers(learned: Sequence[Learned]) -> Iterator[str]:
    for each in learned:
        if each.lesson:
            id = style(each.entry.lesson.id, "cyan") if each.entry else ""
            yield line(f"  {each.commit.id[:10]}", id, each.lesson.title, gap="  ")


def _closing(learned: Sequence[Learned], revisions: str, dry_run: bool) -> Iterator[str]:
    offers = sum(bool(each.lesson) for each in learned)
    if dry_run:
        yield f"It would propose {counted(offers, 'lesson')}. This was a dry run: nothing was written."
    elif offers:
        yield f"Proposed {counted(offers, 'lesson')}. Decide with: hardwon review"
    else:
        yield "Nothing new was proposed."
    if declined := sum(each.outcome == "declined" for each in learned):
        yield f"No guard was drafted for {counted(declined, 'commit')}. A model does better:"
        yield f"  hardwon learn {revisions} --agent claude-code    (or --brief, for any model)"
