"""The skill that `init --skill` gives an agent. It only points to the brief, so it does not go out of date."""

from __future__ import annotations

from collections.abc import Sequence

_CLAUDE_PATH = ".claude/skills/hardwon-guards/SKILL.md"
_SHARED_PATH = ".agents/skills/hardwon-guards/SKILL.md"
PATHS = (_CLAUDE_PATH, _SHARED_PATH)
TEXT = b"""\
---
name: hardwon-guards
description: Drafts hardwon guards from this repository's written rules. Use when asked to enforce or check those rules.
---

The command `hardwon learn --rules --brief` prints the task: the rules that have no guard yet, the guard language,
and how drafts are tried and proposed. Without a shell, the `brief` tool of the hardwon MCP server gives the same.

The work is done when every rule in the brief has a draft or a reason why not. A person then decides on the drafts
with `hardwon review`.
"""


def paths_for(agents: Sequence[str]) -> list[str]:
    """Cline reads Claude Code's folder of skills, and the other clients share one."""
    paths = (_CLAUDE_PATH if agent in ("claude-code", "cline") else _SHARED_PATH for agent in agents)
    return list(dict.fromkeys(paths))
