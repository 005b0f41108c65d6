"""How firmly a text speaks, which decides what is kept when there is no room for all."""

from __future__ import annotations

import re

from hardwon.core.item import FORBIDS, FORBIDS_OUTRIGHT, INSISTS

_CODE = re.compile(r"```.*?```|`[^`\n]++`", re.DOTALL)
_CLAUSE_START = r"(?:^|[:;.,!(|—–] ?| - | (?:and|but|so|please) )\W{0,8}"
_OUTRIGHT = re.compile(
    rf"{_CLAUSE_START}(?:never|do not|don't|avoid)\b"
    r"|\b(?:must|shall|should)(?: not| never|n't)\b|\b(?:forbidden|prohibited|banned|disallowed)\b"
    r"|\bnot (?:allowed|permitted)\b|[❌🚫⛔]|禁止|严禁|不要|不得|不允许|ないで|금지",
    re.MULTILINE,
)
_SHOUTED = re.compile(r"\b(?:NEVER|NOT|DON'T)\b")
# "Tests that don't need a database" and "if you do not know" forbid nothing.
_DESCRIBING = re.compile(
    r"\b(?:(?:that|which|who)|(?:if|when|because|since) [^,.;:\n]{1,40}?) (?:do not|don't)\b"
)
_FORBIDDING = re.compile(
    r"\b(?:never|do not|don't|may not)\b|(?:^|[:;.] |\n)\W{0,8}no (?!need\b)\w"
    r"|\b(?:use|prefer)\b[^.\n]{1,120}?(?:[,(—–-] ?not|instead of|rather than)\b"
)
_INSISTING = re.compile(r"\b(?:must|always|shall|mandatory|(?:is|are) required)\b|必须|务必|必ず")


def firmness_of(text: str) -> int:
    """FORBIDS_OUTRIGHT, FORBIDS, INSISTS or 0. Words in code do not count."""
    prose = _CODE.sub("code", text).replace("’", "'").replace("*", "").replace("_", "")
    lower = prose.lower()
    if _OUTRIGHT.search(lower):
        return FORBIDS_OUTRIGHT
    if _FORBIDDING.search(_DESCRIBING.sub("", lower)) or _SHOUTED.search(prose):
        return FORBIDS
    return INSISTS if _INSISTING.search(lower) else 0
