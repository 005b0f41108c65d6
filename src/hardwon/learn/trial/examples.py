"""The further examples that a draft may bring, judged as the hook would judge them."""

from __future__ import annotations

from collections.abc import Mapping

from hardwon.core.errors import HardwonError
from hardwon.core.lesson_fields import MAX_FIELD_CHARS
from hardwon.core.shell import commands as shell
from hardwon.core.text import unix_lines, well_formed
from hardwon.guards import commands, proof
from hardwon.guards.diagnosis import as_seen, quoted
from hardwon.guards.judge import judge
from hardwon.guards.languages import endings_of
from hardwon.learn.trial.subject import Subject

MOST_EXAMPLES = 100
_MOST_FAILURES = 5


def further_failures(subject: Subject, draft: Mapping[str, object]) -> str | None:
    """Of the lists `also_bad` and `also_good`."""
    failures = []
    for key, should_fire in (("also_bad", True), ("also_good", False)):
        for number, example in enumerate(_listed(draft, key), 1):
            if _hook_objects(subject, example) != should_fire:
                verb = "does not fire" if should_fire else "fires"
                why = _why(subject, example)
                failures.append(f"The guard {verb} on {key} {number}, `{quoted(example)}`. {why}".strip())
    if failures[_MOST_FAILURES:]:
        failures[_MOST_FAILURES:] = [f"{len(failures) - _MOST_FAILURES} more examples fail."]
    return " ".join(failures) or None


def _listed(draft: Mapping[str, object], key: str) -> list[str]:
    guard = draft.get("guard")
    given = draft.get(key) or (guard.get(key) if isinstance(guard, Mapping) else None) or []
    items = given if isinstance(given, list | tuple) else [given]
    examples = [each for each in items if isinstance(each, str)]
    if len(examples) < len(items):
        raise HardwonError(f"`{key}` is no list of texts.", "Write each example like `bad` and `good`.")
    if len(examples) > MOST_EXAMPLES or any(len(each) > MAX_FIELD_CHARS for each in examples):
        raise HardwonError(f"`{key}` is too long.", f"Give at most {MOST_EXAMPLES} short examples.")
    return [unix_lines(well_formed(each)).replace("\0", "") for each in examples]


def _hook_objects(subject: Subject, example: str) -> bool:
    """To the example as a new file in the lesson's paths, or as a command that is run at the root."""
    guard = subject.guard
    if subject.judges_code:
        path = f"example.{endings_of(guard.language)[0]}" if guard.language else "example"
        return bool(judge([subject.active], path, "", example).standing)
    if guard.type == "command":
        folders = [command.folder or "" for command in shell.commands(example)]
        verdict = commands.judge_command(
            [subject.active], example, ["", *folders, *shell.named_paths(example)]
        )
        return bool(verdict and verdict.standing)
    if guard.type == "path":
        return subject.protects(example.strip())
    return proof.fires(guard, example)


def _why(subject: Subject, example: str) -> str:
    guard = subject.guard
    is_scoped = guard.type in ("command", "path") and subject.active.globs
    if is_scoped and proof.fires(guard, example) and not _hook_objects(subject, example):
        return "The pattern matches, but the example lies outside `paths`. Widen them, or leave them out."
    return as_seen(guard, example)
