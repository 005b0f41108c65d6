"""Says why an example does not hold: what the guard saw in it, and so what to change."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hardwon.core.errors import GuardError
from hardwon.core.guard import Guard
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten
from hardwon.guards import commands, engines, proof

_MOST_KINDS = 25
_INVALID_KIND = re.compile(r"Kind `([^`]*)` is invalid")


def prove_or_explain(guard: Guard) -> None:
    """`proof.prove`, for a guard that somebody wrote and will have to mend."""
    try:
        proof.prove(guard)
    except GuardError as error:
        if invalid := _INVALID_KIND.search(error.problem):
            raise _no_such_kind(guard, invalid[1]) from None
        raise GuardError(f"{error.problem} {_failed_example(guard)}".strip(), error.advice) from None


def _failed_example(guard: Guard) -> str:
    is_too_long = len(guard.pattern) > proof.MAX_PATTERN_CHARS
    if guard.type == "test" or is_too_long or not guard.bad.strip() or not guard.good.strip():
        return ""
    try:
        return as_seen(guard, guard.good if proof.fires(guard, guard.bad) else guard.bad)
    except GuardError:  # The pattern cannot run, which the proof has said.
        return ""


def as_seen(guard: Guard, example: str) -> str:
    """What the guard made of an example, in a sentence or two."""
    if guard.unless and _is_excused(guard, example):
        return "The pattern matches, but `unless` excuses it."
    if guard.type == "ast":
        return _syntax(guard, example)
    if guard.type == "regex":
        matches = engines.regex_matches(guard.pattern, example)
        return f"It matches `{quoted(matches[0][2])}`." if matches else ""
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
    said = f"The line was read as: {', '.join(f'`{quoted(text)}`' for text in texts[:8])}."
    hides_something = any("…" in text for text in texts) or ">" in line
    if hides_something and guard.type == "command" and not guard.verbatim:
        said += " Quoted text is `…` and redirections are left out, unless the guard has `verbatim`."
    return said


def _syntax(guard: Guard, example: str) -> str:
    tree = engines.Tree(example, proof.language_of_guard(guard) or "")
    if matches := tree.matches(proof.rule_of(guard)):
        return f"It matches `{quoted(matches[0][2])}`."
    said = f"The example's node kinds, from the outside in: {', '.join(_kinds(tree)[:_MOST_KINDS])}."
    if broken := tree.broken_parts():
        said += f" `{quoted(broken[0])}` does not parse: put it in a whole statement or function."
    return said


def _no_such_kind(guard: Guard, kind: str) -> GuardError:
    language = proof.language_of_guard(guard) or ""
    kinds = _kinds(engines.Tree(guard.bad, language)) if guard.bad.strip() else []
    problem = f"ast-grep cannot use the pattern: the {language} grammar has no node kind `{quoted(kind)}`."
    valid = [each for each in kinds if each != "ERROR"]
    if not valid:
        return GuardError(problem, "Give a bad example that parses, to see which kinds it has.")
    nearest = max(valid, key=lambda each: _likeness(kind, each))
    return GuardError(
        f"{problem} The bad example's node kinds, from the outside in: {', '.join(kinds[:_MOST_KINDS])}.",
        f"The nearest valid kind is `{nearest}`.",
    )


def _likeness(wanted: str, kind: str) -> tuple[bool, float]:
    """Grammars differ in a name's last word more than in its first: `call`, `call_expression`."""
    from difflib import SequenceMatcher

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


def quoted(text: str) -> str:
    return shorten(redact(text), 120)
