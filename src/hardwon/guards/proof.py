"""Makes a guard ready to run, and accepts it only if its examples show that it works."""

from __future__ import annotations

import re
from typing import Any

from hardwon.core import front_matter, globs
from hardwon.core.errors import GuardError, HardwonError, NextAction
from hardwon.core.guard import Guard
from hardwon.core.lesson import Lesson
from hardwon.core.paths import applies
from hardwon.guards import commands, engines, literals, shell_steps
from hardwon.guards.active import ActiveGuard
from hardwon.guards.languages import ENDINGS, language_named
from hardwon.guards.occasions import matches_occasion

MAX_PATTERN_CHARS = 4000
_RULE = re.compile(r"""^\{?\s*"?(rule|pattern|kind|all|any)"?:""", re.MULTILINE)
_GO_CALL = re.compile(r"[\w.$]+\(.*\)", re.DOTALL)


_HINTS = {
    "ast": " An ast-grep pattern must be whole, valid code, such as `f($$$ARGS)`.",
    "command": " It is matched from the program's name on, and inside quoted text only with `verbatim`.",
}
_VERBATIM_HINT = " It is matched from the program's name on, and sees arguments without their quotes."


def activate(lesson: Lesson) -> ActiveGuard:
    assert lesson.guard
    guard = Guard.from_dict(lesson.guard.to_dict() | {"language": language_of_guard(lesson.guard)})
    rule = rule_of(guard) if guard.type == "ast" else None
    active = ActiveGuard(lesson.id, lesson.version, lesson.name, guard, globs.expand(lesson.paths), [], rule)
    if rule:
        active.literals = literals.of_rule({"pattern": guard.pattern} if _is_pattern(guard) else rule["rule"])
    elif guard.type in ("regex", "command", "run"):
        active.literals = literals.of_regex(guard.pattern)
    elif guard.type in ("path", "change"):
        active.targets = globs.expand([guard.pattern])
        active.literals = literals.of_globs(active.targets) if guard.type == "path" else []
    if guard.occasion and guard.type != "command":  # A command is matched as it is read, not as it is typed.
        active.occasion_literals = literals.of_regex(guard.occasion)
    seen = guard.bad
    if guard.type == "command":
        seen = "\n".join(commands.spelled(guard.bad, verbatim=guard.verbatim))
    elif guard.type == "run":
        seen = "\n".join(shell_steps.spellings_in(guard.good))
    if not active.could_match(seen.casefold()):
        active.literals = []
    return active


def prove(guard: Guard) -> None:
    """ast-grep matches nothing, silently, on some malformed patterns. Only an example shows that."""
    if len(guard.pattern) > MAX_PATTERN_CHARS:
        raise GuardError(f"The pattern has more than {MAX_PATTERN_CHARS:,} characters.", "Shorten it.")
    if guard.type == "test":  # Its proof is a run on a fix, which `learn` makes.
        _check_test(guard.pattern)
        return
    _check_unless(guard)
    fires_on_bad = fires(guard, guard.bad)
    if not guard.bad.strip() or not guard.good.strip():
        raise GuardError(
            "A guard needs a bad and a good example.",
            NextAction(
                "Give both, with --bad and --good.",
                page="Fill in “Must fire on” and “Must be silent on”.",
                tool="Give the guard `bad` and `good`.",
            ),
        )
    if guard.is_duty and not fires_on_bad:
        raise GuardError("The bad example does the duty.", "Give as bad one that the pattern must not match.")
    if guard.is_duty and fires(guard, guard.good):
        raise GuardError("The good example does not do the duty.", "Correct the pattern or the example.")
    if not fires_on_bad:
        raise _silent_on_bad(guard)
    if fires(guard, guard.good):
        raise GuardError("The guard also fires on its good example.", "Narrow it, or correct the example.")
    _check_occasion(guard)


def _check_occasion(guard: Guard) -> None:
    if len(guard.occasion or "") > MAX_PATTERN_CHARS:
        raise GuardError(f"`occasion` has more than {MAX_PATTERN_CHARS:,} characters.", "Shorten it.")
    if not (matches_occasion(guard, guard.bad) and matches_occasion(guard, guard.good)):
        raise GuardError(
            "`occasion` must match both examples: the rule applies to the good one as much as to the bad.",
            "Widen it, or correct the examples.",
        )


def _check_unless(guard: Guard) -> None:
    if len(guard.unless or "") > MAX_PATTERN_CHARS:
        raise GuardError(f"`unless` has more than {MAX_PATTERN_CHARS:,} characters.", "Shorten it.")
    engines.excuses(guard, "")  # One that cannot be read says so here, whatever the examples match.


def _silent_on_bad(guard: Guard) -> GuardError:
    if guard.unless and fires(Guard.from_dict(guard.to_dict() | {"unless": None}), guard.bad):
        return GuardError("`unless` excuses the bad example.", "Narrow `unless`, or correct the example.")
    hint = _VERBATIM_HINT if guard.verbatim else _HINTS.get(guard.type, "")
    return GuardError(
        "The guard does not fire on its bad example.", f"Correct the pattern or the example.{hint}"
    )


def fires(guard: Guard, example: str) -> bool:
    language = language_of_guard(guard)
    if guard.type == "regex":
        return bool(engines.guard_matches(guard, example))
    if guard.type == "command":
        return commands.fires(guard, example)
    if guard.type == "run":
        return not shell_steps.does(guard.pattern, example)
    if guard.type == "path":
        is_excused = bool(guard.unless and engines.regex_matches(guard.unless, example.strip()))
        return applies(globs.expand([guard.pattern]), example.strip()) and not is_excused
    if guard.type == "change":
        return not applies(globs.expand([guard.pattern]), example.strip())
    assert language
    return bool(engines.Tree(example, language).matches(rule_of(guard)))


def _check_test(target: str) -> None:
    path = target.partition("::")[0]
    if not path or path[0] in "-/~@" or ".." in path.split("/") or not target.isprintable():
        raise GuardError(
            f"`{target}` is no test of this repository.", "Name it from the root, as PATH[::TEST]."
        )


def language_of_guard(guard: Guard) -> str | None:
    language = language_named(guard.language) if guard.language else None
    if language is None and (guard.language or guard.type == "ast"):
        problem = (
            f"ast-grep has no grammar `{guard.language}`." if guard.language else "No language is given."
        )
        raise GuardError(
            problem,
            NextAction(
                f"Use a regex guard with --path, or --language {'|'.join(ENDINGS)}.",
                page=f"Use a regex guard, or one of these languages: {', '.join(ENDINGS)}.",
            ),
        )
    return language


def rule_of(guard: Guard) -> dict[str, Any]:
    """The ast-grep configuration that a pattern, or a rule in YAML, stands for."""
    if _is_pattern(guard):
        rule: dict[str, Any] = {"pattern": guard.pattern}
        if language_of_guard(guard) == "go" and _GO_CALL.fullmatch(guard.pattern):
            # On its own, Go's `a.B(c)` parses as a conversion and matches no call.
            call = {"context": f"func f() {{ {guard.pattern} }}", "selector": "call_expression"}
            rule = {"any": [rule, {"pattern": call}]}
        return {"rule": rule}
    try:
        config = _typed(front_matter.load(guard.pattern))
    except HardwonError as error:
        raise GuardError(f"The ast-grep rule cannot be read. {error.problem}", error.advice) from None
    if "rule" not in config:
        return {"rule": config}
    return {key: config[key] for key in ("rule", "constraints", "utils") if key in config}


def _is_pattern(guard: Guard) -> bool:
    found = _RULE.search(guard.pattern)
    in_data = guard.language in ("yaml", "yml", "json")  # There, `kind: Pod` is code.
    return not found or (found[1] != "rule" and (in_data or found.start() > 0))


def _typed(value: Any) -> Any:
    """Our YAML loader gives only strings, and one key of a rule is a boolean."""
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, dict):
        return {key: item == "true" if key == "reverse" else _typed(item) for key, item in value.items()}
    return value
