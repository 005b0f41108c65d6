"""What a file carries that a client says it has loaded. The hook imports this."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.store.index import Index
    from hardwon.store.layout import Layout


def carried_by(layout: Layout, index: Index, path: str) -> list[dict[str, str]]:
    """The `lesson`, `version` and `channel` of each, as an `exposed` event lists them."""
    return [
        {"lesson": id, "version": version, "channel": "native"} for id, version in index.sections_of(path)
    ]
