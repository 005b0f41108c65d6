"""Works out at sync what the hook will tell of each section, so that the hook parses and compares nothing."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from hardwon.core.text import digest
from hardwon.delivery.excerpts import out_of_date
from hardwon.store.index import for_telling as columns
from hardwon.store.index.builder import IndexBuilder
from hardwon.store.index.for_telling import Section
from hardwon.store.index.meta import Tellable
from hardwon.store.index.reader import Index
from hardwon.sync.cited import Cited, with_caveats
from hardwon.sync.instructions.directives import Directive, directives_in
from hardwon.sync.instructions.file_names import LEARNINGS_FILE, LEARNINGS_FOLDER, source_rank
from hardwon.sync.instructions.meaning import Meaning, Said, meaning_of
from hardwon.sync.muted import with_mutes

if TYPE_CHECKING:
    from hardwon.core.item import Excerpts, RuleRow

_MOST_WATCHED = 400  # Each costs an attempt's start one stat.


def prepare(
    builder: IndexBuilder, last: Index | None, root: str | None, muted: Sequence[str]
) -> tuple[Tellable, Cited]:
    """`root` is None where the repository's files are not at hand, so that no reference can be judged."""
    before = columns.sections(builder.db)
    sections = with_mutes(before, muted)
    cited: Cited = {}
    if root is not None:
        sections, cited = with_caveats(root, sections, last.meta("cited") if last else {})
    for old, new in zip(before, sections, strict=True):
        if (old.muted, old.unmuted) != (new.muted, new.unmuted):
            columns.set_muted(builder.db, new)
        if old.caveats != new.caveats:
            columns.set_caveats(builder.db, new)

    always_on = [each for each in sections if each.is_always_on]
    inputs = digest(repr([(it.id, it.body, it.native, it.unmuted, it.caveats) for it in always_on]))
    is_known = last and last.meta("tellable")["inputs"] == inputs
    if not is_known or not all(each.has_excerpts for each in always_on):
        columns.set_excerpts(builder.db, _excerpts(builder, always_on))

    agents = sorted({agent for each in always_on for agent in each.native.split()})
    paths = dict.fromkeys(each.path for each in (*always_on, *sections))
    watched = (pair for path in paths for pair in cited.get(path, {}).items())
    return {"inputs": inputs, "with_own_file": agents, "watched": dict(islice(watched, _MOST_WATCHED))}, cited


def _excerpts(builder: IndexBuilder, sections: Sequence[Section]) -> dict[int, Excerpts]:
    parsed, meaning = cache(directives_in), cache(meaning_of)  # An agent's own file is another's to be told.
    # An agent loads its own file as it is written, whatever was imported from it or muted.
    own = {
        each.row: list(map(meaning, parsed(each.heading, builder.lesson_at(each.row).text)))
        for each in sections
        if each.native
    }
    said_to = {
        agent: Said(said for each in sections if agent in each.native.split() for said in own[each.row])
        for agent in sorted({agent for each in sections for agent in each.native.split()})
    }
    found: dict[int, Excerpts] = {}
    for each in sections:
        rules = parsed(each.heading, each.body if each.unmuted is None else each.unmuted)
        caveats = json.loads(each.caveats or "{}")
        found[each.row] = {
            "is_notes": source_rank(each.path) in (LEARNINGS_FILE, LEARNINGS_FOLDER),
            "rules": [_row(rule, meaning(rule), said_to, caveats) for rule in rules if rule.firmness],
        }
    return found


def _row(
    rule: Directive, meaning: Meaning, said_to: Mapping[str, Said], caveats: Mapping[str, str]
) -> RuleRow:
    having = [agent for agent, said in said_to.items() if said.gives(meaning)]
    dead = [message for mention, message in caveats.items() if mention in f"{rule.lead_in} {rule.text}"]
    text = f"{rule.text} {out_of_date(dead)}" if dead else rule.text
    return rule.key, meaning.twin, rule.firmness, rule.context, text, having
