"""Code and commands as a trial shows them: redacted first, and only then cut."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.core.secrets.redact import redact, secrets_in
from hardwon.core.text import well_formed
from hardwon.learn.trial.records import Place

_CONTEXT_LINES = 2
_SECRET_LINES = 60  # A private key's first line may be this far from what is shown.
_MOST_LINE_CHARS = 300
_MOST_CHARS = 2000
_MOST_SEARCHED_CHARS = 20_000  # Of one line.


def shown(text: str) -> str:
    return _cut(redact(well_formed(text)), _MOST_CHARS)


def excerpt(path: str, lines: Sequence[str], first: int, last: int, match: str = "") -> Place:
    """`first` and `last` count from 0. A match may be a secret only by what stands around it."""
    around = lines[max(first - _SECRET_LINES, 0) : last + _SECRET_LINES]
    secrets = secrets_in("\n".join(line[:_MOST_SEARCHED_CHARS] for line in around))
    parts = {part.strip() for secret in secrets for part in secret.split("\n")} - {""}

    def hidden(text: str) -> str:
        for part in sorted(parts, key=len, reverse=True):
            text = text.replace(part, "[REDACTED]")
        return shown(text[:_MOST_SEARCHED_CHARS])

    text = hidden(lines[first])
    context = [
        hidden(line) for line in lines[max(first - _CONTEXT_LINES, 0) : last + _CONTEXT_LINES + 1][:40]
    ]
    whole = hidden(match)
    if parts and whole == match and match not in "\n".join(context):  # It begins or ends inside a secret.
        whole = text
    return Place(
        shown(path),
        first + 1,
        _cut(text, _MOST_LINE_CHARS),
        whole,
        "\n".join(_cut(line, _MOST_LINE_CHARS) for line in context).strip("\n"),
    )


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
