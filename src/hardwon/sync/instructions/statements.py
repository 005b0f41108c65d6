"""Markdown taken apart into sentences, bullets and table rows, each with what stands around it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token

CODE_SPAN = re.compile(r"``[^`\n]*+(?:`[^`\n]++){0,8}``|`[^`]++`")

_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join", "reference", "html_block"])
_LONGEST_BULLET = 300  # A longer one is taken sentence by sentence.
_LONGEST_STATEMENT = 2000
_LONGEST_CODE = 800
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?][*_)\"]{0,3}\s+(?![a-z])|[。！？]\s*"
    r"|\n(?=\*\*|[❌✅🚫⛔]|[A-Z]{4})"  # People also put one rule on each line.
)
_COMMENT_OR_CODE = re.compile(r"`[^`\n]++`|<!--(?:(?!<!--).)*?-->", re.DOTALL)
_TAG_LINE = re.compile(r"^ *</?[\w-]+(?: [^<>\n]*)?> *$", re.MULTILINE)
_SHELL_OR_PLAIN = ("", "text", "sh", "bash", "zsh", "shell", "console")
_COMMENTED = re.compile(r"[\s│├└─]*(?P<code>.*?)(?:^|\s)# (?P<comment>.+)")
_INSISTS = re.compile(
    r"\b(?:never|always|must|do not|don't|required|before|after|generated)\b", re.IGNORECASE
)
_CHECKBOX = re.compile(r"^\[[ xX]\] ")


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    line: int  # From 0.
    headings: tuple[str, ...] = ()
    lead_in: str = ""
    before: str = ""
    code: str = ""
    after: str = ""


def statements(text: str) -> list[Statement]:
    """The text has LF line ends and no front matter."""
    tokens = _BLOCKS.parse(_TAG_LINE.sub("", _COMMENT_OR_CODE.sub(_blank_if_comment, text)))
    found: list[Statement] = []
    headings: dict[str, str] = {}  # By tag, such as h2.
    lead_ins: list[str] = []  # One for each list that is open.
    last_said = columns = ""
    for at, token in enumerate(tokens):
        line = token.map[0] if token.map else 0
        place = Statement("", line, tuple(headings.values()), " ".join(filter(None, lead_ins)))
        if token.type == "heading_open":
            headings = {tag: title for tag, title in headings.items() if tag < token.tag}
            headings[token.tag] = _one_line(tokens[at + 1].content)
            last_said = ""
        elif token.type.endswith("_list_open"):
            lead_ins.append(last_said)
        elif token.type.endswith("_list_close"):
            lead_ins.pop()
            last_said = ""
        elif token.type == "paragraph_open":
            said = list(_of_paragraph(tokens[at + 1].content, place, is_bullet=bool(lead_ins)))
            found += said
            last_said = said[-1].text if said else ""
        elif token.type == "tr_open" and tokens[at - 1].type == "thead_open":
            columns = _row(tokens, at)
        elif token.type == "tr_open":
            found.append(replace(place, text=_row(tokens, at), lead_in=f"{last_said} {columns}".strip()))
        elif token.type in ("fence", "code_block") and token.content.strip():
            code = token.content.strip("\n")[:_LONGEST_CODE]
            if last_said and tokens[at - 1].type == "paragraph_close":
                found[-1] = replace(found[-1], code=code)
            else:  # No sentence introduces it, so it speaks for itself.
                found.append(replace(place, text=f"`{_one_line(code.replace('`', ''))}`", code=code))
            if token.type == "fence" and token.info.strip() in _SHELL_OR_PLAIN:
                found += _of_comments(token.content, replace(place, line=line + 1))
    return found


def sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each with its offset. A full stop in code ends none."""
    # As a capitalised word: code may begin a sentence, but a wrapped line that begins with it shouts no new rule.
    masked = CODE_SPAN.sub(lambda span: ("x" * len(span[0])).capitalize(), text)
    start = 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(masked)), len(text)]:
        if text[start:end].strip():
            yield start, _one_line(text[start:end])
        start = end


def _of_paragraph(text: str, place: Statement, *, is_bullet: bool) -> Iterator[Statement]:
    text = _CHECKBOX.sub("", text)
    if is_bullet and len(_one_line(text)) <= _LONGEST_BULLET:
        yield replace(place, text=_one_line(text))
        return
    before = ""
    for (offset, sentence), (_, after) in pairwise([*sentences(text), (0, "")]):
        line = place.line + text.count("\n", 0, offset)
        yield replace(place, text=sentence, line=line, before=before, after=after)
        before = f"{before} {sentence}".strip()[-_LONGEST_STATEMENT:]


def _of_comments(code: str, place: Statement) -> Iterator[Statement]:
    """Lists of commands and of files carry rules in their comments."""
    lines = [line[:_LONGEST_CODE] for line in code.split("\n")]
    for number, line in enumerate(lines):
        found = _COMMENTED.match(line) if "# " in line and _INSISTS.search(line) else None
        if not found:
            continue
        here = replace(place, line=place.line + number)
        subject, comment = found["code"].strip(), _one_line(found["comment"])
        if subject:
            yield replace(here, text=f"`{subject}`: {comment}")
        else:
            below = takewhile(lambda each: each.strip() and not each.startswith("#"), lines[number + 1 :])
            yield replace(here, text=f"{comment.rstrip(':')}:", code="\n".join(below)[:_LONGEST_CODE])


def _row(tokens: Sequence[Token], start: int) -> str:
    cells = []
    for at in range(start, len(tokens)):
        if tokens[at].type == "tr_close":
            break
        if tokens[at].type == "inline":
            cells.append(tokens[at].content)
    return _one_line(" | ".join(cells))


def _blank_if_comment(found: re.Match[str]) -> str:
    """The lines after it keep their numbers."""
    return found[0] if found[0][0] == "`" else "\n" * found[0].count("\n")


def _one_line(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_STATEMENT]
