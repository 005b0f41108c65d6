"""The audit as an agent reads it."""

from __future__ import annotations

from hardwon.audit.run import audit
from hardwon.core import fence
from hardwon.mcp.answers import MAX_CHARS
from hardwon.store.workspace import Workspace

_ROOM = MAX_CHARS - 1000


def audit_now(workspace: Workspace, base: str | None, *, everything: bool) -> str:
    """Findings quote lessons, so they are fenced as data."""
    report = audit(workspace, base=base, everything=everything)
    whole = fence.inert(
        "\n".join(
            f"{each.source_path}:{each.line} {each.flag}: {each.full_message} {each.kind.suggestion}"
            for each in report.findings
        )
    )
    shown = fence.cut(whole, _ROOM)
    lines = [fence.fenced(shown)[0]] if shown else []
    if shown != whole:
        lines.append("More were left out for space. `hardwon audit` prints them all.")
    return "\n".join([*lines, fence.inert(" ".join(report.summary()))])
