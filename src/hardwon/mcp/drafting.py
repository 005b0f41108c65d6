"""The tools that draft lessons and guards from a brief. Docstrings here cost an agent's context.

The trial and the brief are imported on use, since they would slow every start.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hardwon.core import fence
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.learn.by_model import repository
from hardwon.mcp import arguments
from hardwon.mcp.answers import MAX_CHARS
from hardwon.mcp.caller import Caller
from hardwon.mcp.tool import Tool

if TYPE_CHECKING:
    from hardwon.learn.by_model.answers import Answer

_ROOM = MAX_CHARS - 500
_FILES_IN_A_GREP = 30


def brief(caller: Caller, source: str = "rules", offset: int = 0) -> str:
    """Get a task to draft guards from. source: rules, reviews or a commit."""
    from hardwon.learn.by_model.pages import page_of_brief

    return page_of_brief(caller.workspace, source, offset, _ROOM)


def try_guards(caller: Caller, drafts: str) -> str:
    """Test draft guards on their examples and this code. drafts: JSON Lines; see brief."""
    return _told(_tried(caller, drafts), "Try fewer at once to see them.")


def propose_guards(caller: Caller, drafts: str) -> str:
    """Propose or decline drafts. A person reviews them."""
    from hardwon.learn.by_model.answers import propose_answers

    answers = _tried(caller, drafts)
    propose_answers(caller.workspace, caller.actor, answers)
    failed = sum(bool(answer.problem) for answer in answers)
    summary = (
        f"Stored {len(answers) - failed} of {len(answers)}. Nothing is enforced until a person admits it."
    )
    return f"{summary}\n{_told(answers, 'Try them to see which failed.')}"


def list_tracked(caller: Caller, path: str = "") -> str:
    """List the repository's files. path: a folder or a glob, from the root."""
    found = repository.tracked_files(caller.workspace.layout.root, path)
    return _fitted(found, "Give a narrower path.") or "No file is there."


def read_tracked(caller: Caller, path: str, line: int = 1) -> str:
    """Read a file of the repository, starting at a line. path: from the root."""
    lines = repository.lines_of(caller.workspace.layout.root, path)
    return (
        _fitted(lines[max(line, 1) - 1 :], "Read on from a later line.") or "The file ends before that line."
    )


def grep_tracked(caller: Caller, regex: str, path: str = "") -> str:
    """Search the repository's files with a POSIX extended regex. path: a folder or a glob, from the root."""
    root = caller.workspace.layout.root
    lines, more_files = repository.matching_lines(root, regex, path, _FILES_IN_A_GREP)
    if more_files:
        lines.append(f"{counted(more_files, 'more file')} matched.")
    return _fitted(lines, "Search more narrowly.") or "Nothing matches, or the regex is not valid."


def _tried(caller: Caller, drafts: str) -> list[Answer]:
    from hardwon.learn.by_model.answers import read_answers, try_answers

    answers = read_answers(drafts)
    if not answers:
        raise HardwonError("`drafts` holds no JSON object.", "Give one on each line, as the brief shows.")
    try_answers(caller.workspace, answers)
    return answers


def _told(answers: Sequence[Answer], advice: str) -> str:
    """Every draft's verdict matters more than one draft's hits, so they share the room. Failures go whole."""
    from hardwon.learn.by_model.answers import feedback

    paragraphs = feedback(answers)
    if sum(map(fence.size, paragraphs)) + len(paragraphs) > _ROOM:
        share = max(_ROOM // len(answers) - 10, 200)
        for index, answer in enumerate(answers):
            if not answer.problem and fence.size(paragraphs[index]) > share:
                paragraphs[index] = f"{fence.cut(paragraphs[index], share)} [cut]"
    return _fitted(paragraphs, advice)


def _fitted(parts: Sequence[str], advice: str) -> str:
    shown: list[str] = []
    room = _ROOM
    for part in map(fence.inert, parts):
        room -= fence.size(part) + 1
        if room < 0:
            return "\n".join([*shown, f"Left out for space: {len(parts) - len(shown):,} more. {advice}"])
        shown.append(part)
    return "\n".join(shown)


BRIEF = Tool(brief, arguments.Brief, read_only=True)
TRY_GUARDS = Tool(try_guards, arguments.Drafts, read_only=True)
PROPOSE_GUARDS = Tool(propose_guards, arguments.Drafts)
# All that a client has when `learn --agent` starts it. Gemini CLI would hide one named `read_file`.
DRAFTING_TOOLS = {
    tool.run.__name__: tool
    for tool in (
        Tool(list_tracked, arguments.ListFiles, read_only=True),
        Tool(read_tracked, arguments.ReadFile, read_only=True),
        Tool(grep_tracked, arguments.Grep, read_only=True),
        TRY_GUARDS,
        PROPOSE_GUARDS,
    )
}
