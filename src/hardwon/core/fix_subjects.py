"""Whether a commit's subject calls it a fix."""

from __future__ import annotations

import re

_SAYS_FIX = re.compile(r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|regressions?)\b|^revert\b")
# Git's own mark for a commit to squash, the types of Conventional Commits that are no fix, and bots' bumps.
_SAYS_OTHERWISE = re.compile(r"(?i)fixup!|(?:feat|docs?|style)(?:\(.*?\))?!?:|\w+\((?:dev-)?deps(?:-dev)?\)")


def says_fix(subject: str) -> bool:
    return bool(_SAYS_FIX.search(subject)) and not _SAYS_OTHERWISE.match(subject)
