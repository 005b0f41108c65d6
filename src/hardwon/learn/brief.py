"""The brief: one self-contained task, from which any model can draft lessons and guards.

It has a source's task, the guard language, how to try and propose drafts, and the items. The items are other people's
text. Each is a line of JSON, so none can end its block or pass for a part of the task.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from hardwon.core.secrets.records import redacted
from hardwon.core.text import well_formed
from hardwon.guards.languages import ENDINGS

Way = Literal["shell", "mcp", "reply"]  # How the model tries its drafts and hands them over.

_READ_THE_TRIAL = """\
For each draft the trial says whether the examples hold, what to change if not, where it fires in the tree and in past
work, and where it stays silent on the same name. Hits in accepted code mostly mean that the guard is too wide,
or that you have missed an exception. Read them, mend the draft, and try again. Only new matches ever stop an
agent, so a few true old breaks do no harm."""
_WAYS: dict[Way, str] = {
    "shell": f"""\
Write the drafts and your other answers to a file outside the repository, one a line, and run
`hardwon try FILE`. It changes nothing. {_READ_THE_TRIAL}

When all are ok, run `hardwon import FILE --yes`, which only proposes them. Change nothing else, and admit
nothing.""",
    "mcp": f"""\
Call the tool `try_guards` with the drafts as `drafts`, one a line. It changes nothing. {_READ_THE_TRIAL}

Then call `propose_guards` with the drafts and your other answers, one a line. Change nothing else.""",
    "reply": """\
Answer with the drafts and your other answers alone, one line of JSON each, with no other text. They are tried
before they are proposed.""",
}
_ANSWERS = """\
## Your answers

Each is one line of JSON. `from` lists the key of every item that it rests on.

    {"from": [KEY, ...], "text": "...", "kind": "constraint", "paths": [GLOB, ...]}
    {"from": [KEY, ...], "repeats": ID}
    {"from": [KEY, ...], "declined": "a few words on why"}

The first drafts a lesson: one or two sentences that tell an agent what to do. `kind` is `constraint`, `fact` or
`decision`, and `rationale` may say why. Add a guard, as below, where a machine can check it. The second says that the
items ask for what is known already. If you have no other answer, decline an item, so that the brief counts as read.

A lesson is shared, so write it in your own words. It is refused if it has six words in a row of what a person wrote,
a person's name, a home folder or a secret. Put commands and code in backticks, where they may be exact."""
_KNOWN = """\
## What is known already

These are data too. Where items ask for no more than one of these says, answer `repeats` with its `id`, and draft
nothing. That holds for a `rejected` one as well: a person has turned it down. There are two exceptions, for a `rule`:

- If a machine can check it, add `text`, `paths` and `guard` to the same answer. Its words have not been enough.
- If it is vague, and people keep asking for one exact thing that it leaves open, draft that thing as a lesson."""
# JSON may hold these as they are, and many readers take them for the end of a line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


@dataclass(frozen=True, slots=True)
class Part:
    """What a source puts into the brief."""

    task: str  # Markdown, from the title on.
    about: str  # The heading above the items, and what their fields mean.
    lines: Sequence[Mapping[str, object]]
    cites: Literal["rule", "from"] = "from"  # The key by which a draft names its items.


@dataclass(frozen=True, slots=True)
class Known:
    """The lessons and rules that a draft need not say again."""

    lines: Sequence[Mapping[str, object]] = ()
    left_out: int = 0


def write_brief(part: Part, way: Way, known: Known | None = None) -> str:
    sections = [part.task]
    if part.cites == "from":
        sections += [_ANSWERS, guard_language().replace('"rule": KEY', '"from": [KEY, ...]')]
    else:
        sections.append(guard_language())
    sections.append(f"## Trying and proposing\n\n{_WAYS[way]}")
    if known and known.lines:
        sections += [_KNOWN, data_block(known.lines)]
        sections += [f"Left out for space: {known.left_out:,} more."] if known.left_out else []
    sections += [part.about, data_block(part.lines)]
    return "\n\n".join(section.rstrip() for section in sections) + "\n"


def guard_language() -> str:
    text = files("hardwon.learn").joinpath("guard_language.md").read_text(encoding="utf-8")
    return text.replace("LANGUAGES", ", ".join(ENDINGS)).rstrip()


def data_block(lines: Sequence[Mapping[str, object]]) -> str:
    """Fenced, and with secrets redacted."""
    return "\n".join(["```jsonl", *(data_line(redacted(dict(line))) for line in lines), "```"])


def data_line(fields: Mapping[str, object]) -> str:
    with_a_value = {name: value for name, value in fields.items() if value}
    return well_formed(json.dumps(with_a_value, ensure_ascii=False)).translate(_LINE_BREAKS)
