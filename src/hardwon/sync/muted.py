"""Applies `deliver.muted`. An entry is a section's id, or `FILE: the words of a rule`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Sequence

from hardwon.store.index.for_telling import Section
from hardwon.sync.instructions.rules import rule_key
from hardwon.sync.instructions.statements import statements

BETWEEN_FILE_AND_RULE = ": "
_ONLY_MARKS = re.compile(r"[\s>|*+-]*(?:\d+[.)]|\[[ xX]\])?[\s|]*")


def with_mutes(sections: Sequence[Section], entries: Sequence[str]) -> list[Section]:
    """A copy that another file has for the same paths is muted too, or it would be told instead."""
    named = set(entries)
    silenced = {(each.twin, each.globs) for each in sections if each.id in named}
    globs_of = {each.path: each.globs for each in sections}
    keys_by_globs = defaultdict(set)
    for path, _, words in (entry.partition(BETWEEN_FILE_AND_RULE) for entry in entries):
        if words and path in globs_of:
            keys_by_globs[globs_of[path]].add(rule_key(words))
    return [
        each._replace(
            muted=(each.twin, each.globs) in silenced,
            unmuted=_without(each.body, keys_by_globs[each.globs]) if each.globs in keys_by_globs else None,
        )
        for each in sections
    ]


def _without(body: str, keys: Container[str]) -> str | None:
    """None if the body has none of these rules."""
    muted = [each for each in statements(body) if rule_key(each.text) in keys]
    lines = body.split("\n")
    for rule in reversed(muted):
        rest = "\n".join(lines[rule.line :])
        words = r"[\s>|]*".join(re.escape(word) for word in rule.text.split() if word != "|")
        its_code = r"(?:\s*(?P<fence>```+|~~~+).*?(?P=fence))?" if rule.code else ""
        found = re.search(f"{words} *{its_code}", rest, re.DOTALL)
        rest = rest[: found.start()] + rest[found.end() :] if found else rest.partition("\n")[2]
        first, _, others = rest.partition("\n")
        lines[rule.line :] = (others if _ONLY_MARKS.fullmatch(first) else rest).split("\n")
    return "\n".join(lines).strip("\n") if muted else None
