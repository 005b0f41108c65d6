"""Whether a draft's examples hold, and what to change when they do not."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from hardwon.core.errors import HardwonError
from hardwon.core.guard import Guard
from hardwon.core.lesson_fields import MAX_FIELD_CHARS
from hardwon.core.shell import commands as shell
from hardwon.core.text import shorten, unix_lines, well_formed
from hardwon.guards import commands, engines, proof
from hardwon.guards.judge import judge
from hardwon.guards.languages import endings_of
from hardwon.learn.trial.excerpts import shown
from hardwon.learn.trial.subject import Subject

MOST_EXAMPLES = 100
_MOST_KINDS = 25
_MOST_FAILURES = 5
_INVALID_KIND = re.compile(r"Kind `([^`]*)` is invalid")


def explained(guard: Guard, error: HardwonError) -> str:
    """The failure of a guard's proof, with what the guard saw in the example that failed."""
    if invalid := _INVALID_KIND.search(error.problem):
        return _no_such_kind(guard, invalid[1])
    try:
        if guard.bad.strip() and not proof.fires(guard, guard.bad):
            return f"{error} {_seen(guard, guard.bad)}".strip()
        if guard.good.strip() and proof.fires(guard, guard.good):
            return f"{error} {_seen(guard, guard.good)}".strip()
    except HardwonError:  # The pattern cannot run, which `error` says.
        pass
    return str(error)


def further_failures(subject: Subject, draft: Mapping[str, object]) -> str | None:
    """Of the lists `also_bad` and `also_good`."""
    failures = []
    for key, should_fire in (("also_bad", True), ("also_good", False)):
        for number, example in enumerate(_listed(draft, key), 1):
            if _hook_objects(subject, example) != should_fire:
                verb = "does not fire" if should_fire else "fires"
                why = _why(subject, example)
                failures.append(f"The guard {verb} on {key} {number}, `{_quoted(example)}`. {why}".strip())
    if failures[_MOST_FAILURES:]:
        failures[_MOST_FAILURES:] = [f"{len(failures) - _MOST_FAILURES} more examples fail."]
    return " ".join(failures) or None


def _listed(draft: Mapping[str, object], key: str) -> list[str]:
    guard = draft.get("guard")
    given = draft.get(key) or (guard.get(key) if isinstance(guard, Mapping) else None) or []
    examples = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(each, str) for each in examples):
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
    return _seen(guard, example)


def _seen(guard: Guard, example: str) -> str:
    if guard.unless and _is_excused(guard, example):
        return "The pattern matches, but `unless` excuses it."
    if guard.type == "ast":
        return _syntax(guard, example)
    if guard.type == "regex":
        matches = engines.regex_matches(guard.pattern, example)
        return f"It matches `{_quoted(matches[0][2])}`." if matches else ""
    if guard.type in ("command", "run"):
        return _readings(guard, example)
    return "A glob is read from the repository's root: `*` stays in one folder, and `**/` crosses any."


def _is_excused(guard: Guard, example: str) -> bool:
    plain = Guard.from_dict(guard.to_dict() | {"unless": None})
    return proof.fires(plain, example) and not proof.fires(guard, example)


def _readings(guard: Guard, line: str) -> str:
    texts = list(dict.fromkeys(commands.spelled(line, verbatim=guard.verbatim)))
    if not texts:
        return "The line was read as running no command."
    said = f"The line was read as: {', '.join(f'`{_quoted(text)}`' for text in texts[:8])}."
    hides_something = any("…" in text for text in texts) or ">" in line
    if hides_something and guard.type == "command" and not guard.verbatim:
        said += " Quoted text is `…` and redirections are left out, unless the guard has `verbatim`."
    return said


def _syntax(guard: Guard, example: str) -> str:
    tree = engines.Tree(example, proof.language_of_guard(guard) or "")
    if matches := tree.matches(proof.rule_of(guard)):
        return f"It matches `{_quoted(matches[0][2])}`."
    said = f"The example's node kinds, from the outside in: {', '.join(_kinds(tree)[:_MOST_KINDS])}."
    if broken := tree.broken_parts():
        said += f" `{_quoted(broken[0])}` does not parse: put it in a whole statement or function."
    return said


def _no_such_kind(guard: Guard, kind: str) -> str:
    language = proof.language_of_guard(guard) or ""
    kinds = _kinds(engines.Tree(guard.bad, language))
    said = f"The {language} grammar has no node kind `{kind}`."
    if not kinds:
        return f"{said} Give a bad example, to see which kinds it has."
    nearest = max((each for each in kinds if each != "ERROR"), key=lambda each: _likeness(kind, each))
    return (
        f"{said} The nearest valid kind in the bad example is `{nearest}`. "
        f"Its node kinds, from the outside in: {', '.join(kinds[:_MOST_KINDS])}."
    )


def _likeness(wanted: str, kind: str) -> tuple[bool, float]:
    """Grammars differ in a name's last word more than in its first: `call`, `call_expression`."""
    return wanted.split("_")[0] == kind.split("_")[0], SequenceMatcher(None, wanted, kind).ratio()


def _kinds(tree: engines.Tree) -> list[str]:
    return list(dict.fromkeys(_walk(tree)))


def _walk(tree: engines.Tree) -> Iterator[str]:
    waiting = [tree.root]
    while waiting:
        node = waiting.pop()
        if node.is_named():
            yield node.kind()
        waiting += reversed(node.children())


def _quoted(text: str) -> str:
    return shorten(shown(text), 120)
