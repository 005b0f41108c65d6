"""Taking secrets out of text before it is stored or sent. The hook imports this only when it stores text.

A secret is found by its own shape (`secret_tokens`), or by its place (`secret_places`) together with how it
looks (`secret_values`). Redacting twice changes nothing.
"""

from __future__ import annotations

from hardwon.core.secrets.places import placed_secrets
from hardwon.core.secrets.tokens import joined_spans, private_keys, tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hardwon.core.secrets.tokens import Span

REDACTED = "[REDACTED]"

_SHORTEST_TEXT = 8  # `pw=` and a value.
_MOST_ROUNDS = 4


def redact(text: str, *, keep: Callable[[str], bool] | None = None) -> str:
    """`keep` is asked about each secret, and may let it stand."""
    # Taking a long secret out can bring a name and another value within reach of each other.
    for _ in range(_MOST_ROUNDS):
        spans = [(start, end) for start, end in _spans(text) if not (keep and keep(text[start:end]))]
        if not spans:
            break
        text = _replaced(text, spans)
    return text


def secrets_in(text: str) -> list[str]:
    return [text[start:end] for start, end in _spans(text)]


def _spans(text: str) -> list[Span]:
    if len(text) < _SHORTEST_TEXT:
        return []
    return joined_spans([*private_keys(text), *tokens(text), *placed_secrets(text)])


def _replaced(text: str, spans: list[Span]) -> str:
    between, position = [], 0
    for start, end in spans:
        between.append(text[position:start])
        position = end
    return REDACTED.join([*between, text[position:]])
