"""Text that every match of a guard must hold, so that the hook seldom needs to load an engine."""

from __future__ import annotations

import re
from typing import Any

_SHORTEST = 2
_REGEX_TOKEN = re.compile(
    r"""\\Q.*?(?:\\E|\Z) | \\[pPx]\{[^}]*\} | \\[pP]. | \\x.. | \\[0-7]{1,3} | \\.
      | \[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\] | \{\d+(?:,\d*)?\} | \(\?[a-zA-Z-]+\) | .""",
    re.VERBOSE | re.DOTALL,
)
# Strings and comments are left out: matching may ignore them or their spelling.
_NOT_CODE = re.compile(r"""\$+[A-Z_0-9]*|"[^"\n]*"|'[^'\n]*'|(?:#|//|--).*|/\*(?s:.*)""")
_WHOLE = {"call_expression": r"[\w$.]+\([^()]*\)", "selector_expression": r"[\w$.]+"}


def of_regex(pattern: str) -> list[str]:
    """One for each top-level alternative, or none if any of them has no fixed text."""
    alternatives, depth = [[""]], 0
    for token in _REGEX_TOKEN.findall(pattern):
        runs = alternatives[-1]
        depth += (token == "(") - (token == ")")
        if depth == 0 and token == "|":
            alternatives.append([""])
        elif token in ("*", "?", "+") or (token[0] == "{" and len(token) > 1):
            _drop_last_letter(runs)
        elif depth == 0 and (letter := _letter(token)):
            runs[-1] += letter
        elif not token.startswith(("(?", "\\Q")):
            runs.append("")
        else:  # These may match nothing, and then a quantifier after them reaches further back.
            _drop_last_letter(runs)
    return _usable([max(runs, key=len) for runs in alternatives])


def _drop_last_letter(runs: list[str]) -> None:
    runs[-1] = runs[-1][:-1]
    runs.append("")


def _letter(token: str) -> str | None:
    if len(token) == 1:
        return None if token in "^$.()\n" else token
    return (
        token[1]
        if token[0] == "\\" and len(token) == 2 and not token[1].isalnum() and token != "\\\n"
        else None
    )


def of_rule(rule: Any) -> list[str]:
    if not isinstance(rule, dict):
        return []
    options = [of_rule(part) for part in rule.get("all", [])]
    options += [of_rule(rule[relation]) for relation in ("has", "inside") if relation in rule]
    if code := _matched_code(rule.get("pattern")):
        words = re.findall(r"[^\W\d]\w*", _NOT_CODE.sub(" ", code))
        options.append(_usable([max(words, key=len, default="")]))
    if isinstance(rule.get("regex"), str) and not re.search(r"\(\?[a-zA-Z]*x|\\[uU<>b]|&&", rule["regex"]):
        options.append(of_regex(rule["regex"]))  # Rust's syntax is RE2's, but for those.
    if "any" in rule and all(each := [of_rule(part) for part in rule["any"]]):
        options.append([literal for literals in each for literal in literals])
    return max(filter(None, options), key=lambda literals: min(map(len, literals)), default=[])


def _matched_code(pattern: Any) -> str:
    """A selector may pick any part of its context, so that is read only where it plainly picks all of it."""
    if not isinstance(pattern, dict):
        return pattern if isinstance(pattern, str) else ""
    shape = _WHOLE.get(str(pattern.get("selector")))
    found = shape and re.fullmatch(f"var _ = ({shape})", str(pattern.get("context")))
    return found[1] if found else ""


def _usable(literals: list[str]) -> list[str]:
    return [each.casefold() for each in literals] if all(len(each) >= _SHORTEST for each in literals) else []


def of_globs(globs: list[str]) -> list[str]:
    """Every path that these brace-free globs match holds one of these. Empty if nothing is certain."""
    wanted = (glob.partition("[")[0] for glob in globs if glob[0] != "!")
    longest = [max(re.split(r"[*?/]", glob), key=len).casefold() for glob in wanted]
    return longest if all(longest) else []
