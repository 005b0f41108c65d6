"""`try`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import click

from hardwon.cli.terminal.console import FINDINGS, Console, with_console
from hardwon.cli.terminal.layout import indented, line, style, table
from hardwon.core.text import counted, shorten
from hardwon.learn.by_model.drafts import DraftReader
from hardwon.learn.trial import Trial, try_lines, wording
from hardwon.learn.trial.records import Place
from hardwon.lessons.exchange.json_lines import MAX_IMPORT_BYTES

_SHOWN = 3


@click.command("try")
@click.argument("file")
@with_console
def try_command(console: Console, file: str) -> int | None:
    """Try drafts of guards on their examples, the tree, past commits and past transcripts.

    FILE is JSON Lines as for `import`, and `-` is standard input. A draft may bring more examples, in the
    lists `also_bad` and `also_good`. Nothing is stored or executed. It exits with 1 if a draft fails.
    """
    text = console.read(file, MAX_IMPORT_BYTES)
    reader = cache(lambda: DraftReader(console.workspace))

    def complete(draft: Mapping[str, object]) -> Mapping[str, object]:
        if "from" in draft and reader().is_draft(draft):
            return reader().read(draft).for_the_trial
        return draft

    with console.working("Trying"):
        trials = try_lines(console.layout, text, complete=complete)
    for trial in trials:
        if _was_tried(trial):
            console.say(*_answer(trial), "")
    console.say(_summary(trials))
    console.result({"trials": [trial.to_json() for trial in trials]})
    return None if all(trial.ok for trial in trials) else FINDINGS


def _was_tried(trial: Trial) -> bool:
    return not (trial.declined or trial.is_advice)


def _answer(trial: Trial) -> Iterator[str]:
    verdict = style("ok", "green") if trial.ok else style("fails", "red")
    yield line(style(f"Line {trial.line}", bold=True), verdict, trial.type or "", trial.rule or "", gap="  ")
    if trial.problem:
        yield from indented(trial.problem)
    if trial.noise:
        yield style(f"  Noisy: {trial.noise}", "yellow")
    if in_tree := wording.of_tree(trial):
        yield f"  {in_tree}"
    for place in trial.hits[:_SHOWN]:
        yield style(f"    {wording.where(place)}", "cyan")
        yield from indented(place.context, 6) if place.context else ()
    if heading := wording.of_near_misses(trial):
        yield from (f"  {heading}", *_rows(trial.near_misses))
    if trial.commits and (in_commits := wording.of_commits(trial)):
        yield from (f"  {in_commits}", *_rows(trial.commits.hits))
    if trial.transcripts and (in_transcripts := wording.of_transcripts(trial)):
        yield from (f"  {in_transcripts}", *_rows(trial.transcripts.hits))
    yield from (style(f"  {note}", "yellow") for note in (*trial.warnings, *trial.unread))


def _rows(places: Sequence[Place]) -> list[str]:
    return list(table(("  ", wording.where(place), shorten(place.text, 70)) for place in places[:_SHOWN]))


def _summary(trials: Sequence[Trial]) -> str:
    if not trials:
        return "There is nothing in it to try."
    tried = [trial for trial in trials if _was_tried(trial)]
    counts = {
        "ok": sum(trial.ok for trial in tried),
        "failed": sum(not trial.ok for trial in tried),
        "noisy": sum(trial.noisy for trial in tried),
        "ok with no guard to try": sum(trial.is_advice for trial in trials),
        "written already": sum(trial.repeats for trial in trials),
        "declined": sum(trial.declined and not trial.repeats for trial in trials),
    }
    said = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)
    return f"{counted(len(trials), 'line')}: {said}. Nothing was stored."
