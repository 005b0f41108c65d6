"""An instruction file's text, read as lessons."""

from __future__ import annotations

import posixpath
import re

from hardwon.core.guard import Guard
from hardwon.core.lesson import Lesson
from hardwon.core.markdown import without_code_blocks
from hardwon.core.mentions import mentions
from hardwon.core.text import unix_lines
from hardwon.sync.instructions.header import Header, read_header
from hardwon.sync.instructions.reach import Reach, reach_of
from hardwon.sync.instructions.sections import Section, split_sections
from hardwon.sync.instructions.slugs import unique_slugs

_CHECKED_BY = re.compile(
    r"^[ *_+-]{0,12}Checked by[*_]{0,2}:[*_ ]{0,6}(?:`([^`\n]{1,300})`\.?|(\S{1,300})) *$", re.M
)


def read_instructions(path: str, text: str, reach: Reach | None = None) -> list[Lesson]:
    """`path` is relative to the repository's root, with forward slashes. `reach` overrides the file's own."""
    text = _clean(text)
    found, body = read_header(text)
    header = found or Header()
    if header.generated_by == "hardwon":
        return []
    folder, file_name = posixpath.split(path)
    is_skill = file_name == "SKILL.md"
    name = header.name or (posixpath.basename(folder) if is_skill else None)
    sections = split_sections(body, first_line=1 + text.count("\n") - body.count("\n"))
    if is_skill and header.description and not sections:
        sections = [Section(None, header.description, 1)]
    # An untitled opening is named after the file, so that rewording the description keeps its id.
    stem = posixpath.splitext(file_name)[0]
    slugs = unique_slugs([stem if each.heading is None else each.heading for each in sections])
    reach = reach or reach_of(path, found)
    return [
        Lesson(
            id=f"{path}#{slug}",
            text=section.text,
            kind="skill" if is_skill else "fact",
            name=name if is_skill else None,
            description=header.description if is_skill else reach.description,
            paths=reach.paths,
            guard=None if is_skill else _checked_by(section.text),
            refs=tuple(mentions(f"{section.heading or ''}\n\n{section.text}")),
            source_path=path,
            line=section.line,
            heading=section.heading or header.description or name or file_name,
            context="\n".join(filter(None, (name, header.description, *section.above))) or None,
            on_request=reach.on_request,
        )
        for section, slug in zip(sections, slugs, strict=True)
    ]


def _clean(text: str) -> str:
    return unix_lines(text.lstrip("\ufeff"))


def _checked_by(text: str) -> Guard | None:
    """A line such as "Checked by: `tests/test_pay.py::test_cents`" makes that test the section's guard."""
    found = _CHECKED_BY.search(without_code_blocks(text)) if "hecked by" in text else None
    target = (found[1] or found[2].rstrip(".")).removeprefix("./") if found else ""
    path = target.partition("::")[0]
    is_path = (
        re.search(r"[./]", path) and path[0] not in "-/~@" and ".." not in path.split("/") and ":" not in path
    )
    return Guard("test", target) if is_path else None
