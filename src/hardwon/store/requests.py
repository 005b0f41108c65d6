"""What agents have asked a person for, one small file a request. The hook imports this."""

from __future__ import annotations

import json
import os

from hardwon.core.text import digest
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hardwon.store.layout import Layout


def requests_folder(layout: Layout) -> str:
    return os.path.join(layout.shared, "requests")


def request_id(action: str, *subject: str) -> str:
    """Asking again for the same thing is the same request."""
    return "r" + digest(json.dumps([action, *subject]), 10)


def read_request(layout: Layout, id: str) -> dict[str, Any]:
    """Has `id`, `action`, `at` and `state` (waiting, granted, refused or done). Empty if never made."""
    return files.read_state(_path(layout, id))


def all_requests(layout: Layout) -> list[dict[str, Any]]:
    names = files.names_in(requests_folder(layout))
    found = filter(None, (read_request(layout, name.removesuffix(".json")) for name in names))
    return sorted(found, key=lambda request: request["at"])


def make_request(layout: Layout, id: str, action: str, **details: Any) -> None:
    save_request(layout, {"id": id, "action": action, "state": "waiting", "at": files.now(), **details})


def save_request(layout: Layout, request: dict[str, Any]) -> None:
    files.write_state(_path(layout, request["id"]), request)


def _path(layout: Layout, id: str) -> str:
    return os.path.join(requests_folder(layout), f"{id}.json")
