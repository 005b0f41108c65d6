"""What a model wrote: read, tried and proposed. A line that is wrong costs only itself."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten, well_formed
from hardwon.learn.by_model.drafts import Draft, DraftReader, cited_keys
from hardwon.learn.by_model.proposing import store_draft
from hardwon.learn.by_model.waiting import note_seen
from hardwon.learn.rules.finding import find_rules
from hardwon.learn.rules.proposing import propose_drafts
from hardwon.learn.trial import Trial, try_drafts, wording
from hardwon.store.workspace import Workspace

_OBJECT_START = re.compile(r"(?m)(?:^[ \t]*[\[,]?|(?<=\})[ \t]*,?)[ \t]*(?=\{)")
_RULE_KEY = re.compile(r'"rule"\s*:\s*"(\w+)"')
_TRIED_KEYS = ("text", "paths", "guard", "also_bad", "also_good")
_MOST_ANSWERS = 200
_PLACES_SHOWN = 4


@dataclass(slots=True)
class Answer:
    """One object of the model's: a draft, or its reason for declining."""

    rule: str  # Empty for the other sources.
    fields: dict[str, object] = field(default_factory=dict)  # Empty if it could not be read.
    problem: str | None = None
    draft: Draft | None = None  # If it rests on items, once its `from` is checked.
    trial: Trial | None = None
    id: str | None = None  # Of its lesson, once it is proposed.

    @property
    def keys(self) -> list[str]:
        """Of the items that it says it is about."""
        return cited_keys(self.fields) or [self.rule]

    @property
    def declines(self) -> bool:
        return bool(self.fields.get("declined")) and not self.fields.get("guard")

    @property
    def needs_repair(self) -> bool:
        return bool(self.problem or (self.trial and self.trial.noisy))


def read_answers(text: str) -> list[Answer]:
    """JSON Lines. Models also add prose, a code fence or a list's brackets, and spread an object over lines."""
    answers: list[Answer] = []
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while start := _OBJECT_START.search(text, position):
        if len(answers) == _MOST_ANSWERS:
            return [
                *answers,
                Answer("", problem=f"Only {_MOST_ANSWERS} are read at once. Send the rest again."),
            ]
        try:
            fields, position = decoder.raw_decode(text, start.end())
            answers.append(Answer(well_formed(str(fields.get("rule") or "")), fields))
        except (ValueError, RecursionError) as error:
            line = text[start.end() :].partition("\n")[0]
            position = start.end() + len(line)
            key = _RULE_KEY.search(line)
            why = error.msg if isinstance(error, json.JSONDecodeError) else "it is too large"
            answers.append(
                Answer(key[1] if key else "", problem=f"It is not JSON ({why}): {shorten(line, 80)}")
            )
    return answers


def try_answers(workspace: Workspace, answers: Sequence[Answer]) -> None:
    """Gives each draft its trial, or its problem. It is tried as it would be proposed."""
    rules = {rule.key: rule for rule in find_rules(workspace)}
    reader = DraftReader(workspace)
    to_try = []
    drafts = []
    for answer in answers:
        if answer.problem:
            continue
        if "from" in answer.fields or (not answer.rule and not answer.fields.get("guard")):
            try:
                answer.draft = reader.read(answer.fields)
            except HardwonError as error:
                answer.problem = str(error)
                continue
            if answer.draft.fields.get("guard"):
                to_try.append(answer)
                drafts.append(answer.draft.for_the_trial)
            continue
        if answer.declines:
            continue
        guard = answer.fields.get("guard")
        if not guard:
            answer.problem = "It has no guard. Give it `guard`, or `declined` with the reason."
            continue
        if isinstance(guard, dict) and guard.get("test"):
            answer.problem = "A drafted guard runs nothing, so it cannot be a test. Use a `run` guard."
            continue
        draft = {key: value for key in _TRIED_KEYS if (value := answer.fields.get(key)) is not None}
        if rule := rules.get(answer.rule):
            draft = {"paths": list(rule.paths), **draft, "text": draft.get("text") or rule.text}
        to_try.append(answer)
        drafts.append(draft)
    for answer, trial in zip(to_try, try_drafts(workspace, drafts), strict=True):
        answer.trial = trial
        answer.problem = None if trial.ok else trial.problem


def propose_answers(workspace: Workspace, actor: Actor, answers: Sequence[Answer]) -> None:
    """Stores those that have no problem. Each gets its lesson's id, or the reason that it was left out."""
    for answer in answers:
        if answer.draft and not answer.problem:
            try:
                answer.id = store_draft(workspace, actor, answer.draft).id
            except HardwonError as error:
                answer.problem = str(error)
    _propose_for_rules(workspace, actor, [it for it in answers if not it.problem and not it.draft])


def _propose_for_rules(workspace: Workspace, actor: Actor, sound: Sequence[Answer]) -> None:
    if not sound:
        return
    proposed = propose_drafts(workspace, actor, [answer.fields for answer in sound])
    for index, answer in enumerate(sound):
        answer.id = proposed.lessons.get(index)
        answer.problem = proposed.problems.get(index)
    note_seen(workspace, {answer.rule for answer in sound if answer.id})


def feedback(answers: Sequence[Answer]) -> list[str]:
    """A paragraph for each answer, for the model. It quotes the tree, and never a transcript."""
    return [redact(well_formed(_told(number, answer))) for number, answer in enumerate(answers, 1)]


def _told(number: int, answer: Answer) -> str:
    name = f"{number}."
    if cited := cited_keys(answer.fields):
        name += f" From {shorten(', '.join(cited), 40)}:"
    elif answer.rule:
        name += f" Rule {shorten(answer.rule, 40)}:"
    if answer.problem:
        return f"{name} FAILED. {shorten(answer.problem, 1200)}"
    if answer.draft and answer.draft.repeats and not answer.draft.fields:
        return f"{name} repeats {answer.draft.repeats.entry.lesson.id}."
    if answer.declines:
        return f"{name} declined."
    if answer.id:
        return f"{name} proposed as {answer.id}."
    if not answer.trial:
        return f"{name} ok. It has no guard to try."
    return "\n   ".join([f"{name} the examples hold.", *_findings(answer.trial)])


def _findings(trial: Trial) -> list[str]:
    lines = [f"NOISY. {trial.noise}"] if trial.noisy else []
    lines += trial.warnings
    lines += filter(None, (wording.of_tree(trial), wording.of_commits(trial)))
    for title, places in (("Hit", trial.hits), ("Near miss", trial.near_misses)):
        for place in places[:_PLACES_SHOWN]:
            lines.append(f"{title}: {wording.where(place)} {shorten(place.text, 200)}".rstrip())
    return [*lines, *trial.unread]
