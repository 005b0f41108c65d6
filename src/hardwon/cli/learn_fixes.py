"""What `learn` does and prints for a range of commits, and for fixes that a model is to draft from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hardwon.cli.learn_by_model import Asked, learn_by_model
from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import line, style
from hardwon.core.text import counted
from hardwon.learn.by_model.fixes import MOST_IN_A_RUN, FixesSource
from hardwon.learn.fix import Learned
from hardwon.learn.fix_range import FixRange, learn_by_shapes, read_range


def learn_from_fixes(console: Console, revisions: str, asked: Asked) -> None:
    if not asked.wants_a_model:
        _draft_by_shapes(console, revisions, dry_run=asked.dry_run)
        return
    workspace = console.workspace
    with console.working("Reading fixes"):
        source = FixesSource(workspace, revisions)
    if source.span:
        console.warn_of(source.span.unread)
        console.notice(_picked(source.span))
    if source.has_more:
        console.notice(f"A run takes the newest {MOST_IN_A_RUN} that wait. The same command then goes on.")
    if source.revises:
        console.notice(f"This fix has lesson {source.revises} already. A draft revises it, for your review.")
    console.result(learn_by_model(console, source, asked))


def _draft_by_shapes(console: Console, revisions: str, *, dry_run: bool) -> None:
    workspace, root = console.workspace, console.layout.root
    span = read_range(workspace, revisions)
    fixes = span.fixes(root, console.progress("Drafting"))
    learned = list(learn_by_shapes(workspace, console.actor, fixes, dry_run=dry_run))
    console.warn_of(span.unread)
    console.say(_picked(span), *_offers(learned), *_closing(learned, revisions, dry_run))
    ids = [each.entry.lesson.id for each in learned if each.entry]
    console.result({"ids": ids, "fixes": [each.to_json() for each in learned]})


def _picked(span: FixRange) -> str:
    if not span.commits:
        return "The range holds no commit but merges, or none at all. Its older end goes first."
    said = f"Called a fix: {span.called_fixes:,} of {counted(span.commits, 'commit')}."
    if done := span.called_fixes - len(span.waiting):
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
