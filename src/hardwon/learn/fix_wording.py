"""The words of a lesson and a case that are drafted from a fix."""

from __future__ import annotations

import re

from hardwon.core.guard import Guard
from hardwon.core.text import shorten
from hardwon.learn.drafter.records import Candidate
from hardwon.system.git.commits import Commit

_NOT_PROSE = re.compile(
    r"(?i)[\w]+(?:-\w+)+: |(?:cc|refs?|fix(?:e[sd])?|close[sd]?|resolve[sd]?|see):? +(?:\S*#\d|gh-\d|https?:)\S*$"
    r"|\(cherry picked from|this reverts commit|\W*generated with |[#>|]|```|--|\w+ : |\s*$"
)
_PREFIX = re.compile(r"(?i)^(?:fix|bug|bugfix|hotfix|chore|refactor|feat|perf)(?:\([^()]{1,40}\))?!?: +")
_PULL_REQUEST = re.compile(r" \(#\d+\)(?=\"?(?: \(#\d+\))*$)")  # What a squash merge appends.
_TITLE_CHARS = 120
_BODY_CHARS = 240
_CODE_CHARS = 100


def title_of(commit: Commit, width: int = _TITLE_CHARS) -> str:
    """A merge's subject names only a branch, so its body speaks for it."""
    subject = _PULL_REQUEST.sub("", commit.subject[:1000])
    if subject.startswith("Merge "):
        subject = _first_paragraph(commit) or subject
    if subject.startswith('Revert "') and subject.endswith('"'):
        subject = f"{subject.removeprefix('Revert ')} had to be reverted"
    return shorten(_PREFIX.sub("", subject), width) or f"The defect that {commit.id[:10]} fixed"


def cause_of(commit: Commit) -> str:
    """In the author's words, without trailers and links to tickets."""
    title, body = title_of(commit, _BODY_CHARS), shorten(_first_paragraph(commit), _BODY_CHARS)
    said = [title] if _PREFIX.sub("", body).startswith(title.rstrip("…")) or not body else [title, body]
    return shorten(" ".join(_sentence(each) for each in said), _BODY_CHARS + _TITLE_CHARS)


def remedy_of(commit: Commit, candidate: Candidate | None) -> str:
    return (candidate.advice if candidate else "") or f"The change in {commit.id[:10]}."


def proof_of(candidate: Candidate) -> str:
    if candidate.guard.type == "test":
        return f"{candidate.guard.pattern} fails an assertion before the fix, and passes after it"
    if not candidate.sites:
        return "fires on its bad example, and is silent on its good one"
    places = ", ".join(f"{site.path}:{site.line}" for site in candidate.sites[:3])
    more = f" and {len(candidate.sites) - 3} more" if candidate.sites[3:] else ""
    return f"fires at {places}{more} before the fix, and is silent there after"


def lesson_text(commit: Commit, candidate: Candidate) -> str:
    bad, good = _changed_code(candidate.guard)
    lines = (
        candidate.advice or _sentence(title_of(commit)),
        f"When: code like `{bad}`." if bad else f"When: changing what `{candidate.guard.pattern}` checks.",
        f"What went wrong: {cause_of(commit)}",
        f"Fix: `{good}` (commit {commit.id[:10]})." if good else f"Fix: commit {commit.id[:10]}.",
    )
    return "\n".join(filter(None, lines))


def _changed_code(guard: Guard) -> tuple[str, str]:
    """The examples on one line each. If they are long, only the lines in which they differ."""
    bad, good = (
        example.removeprefix("func _() {\n").removesuffix("\n}").split("\n")
        if example.startswith("func _() {\n")
        else example.split("\n")
        for example in (guard.bad, guard.good)
    )
    if len(" ".join(" ".join(good).split())) > _CODE_CHARS:
        bad, good = [it for it in bad if it not in good] or bad, [it for it in good if it not in bad] or good
    return shorten(" ".join(bad), _CODE_CHARS), shorten(" ".join(good), _CODE_CHARS)


def _first_paragraph(commit: Commit) -> str:
    for paragraph in commit.body[:5000].split("\n\n"):
        lines = [line for line in paragraph.split("\n") if not _NOT_PROSE.match(line)]
        if lines and not lines[0].startswith("* "):  # A squashed branch lists its commits.
            return " ".join(lines)
    return ""


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", "…")) else f"{text}."
