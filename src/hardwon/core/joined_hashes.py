"""Events hold a write's line hashes as one string. The hook imports this."""

from __future__ import annotations

_HASH_CHARS = 8


def split_hashes(joined: str) -> set[str]:
    return {joined[at : at + _HASH_CHARS] for at in range(0, len(joined), _HASH_CHARS)}
