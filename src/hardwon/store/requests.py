"""What agents have asked a person for, one small file a request. The hook imports this."""

from __future__ import annotations

import os

from hardwon.core import quick_json
from hardwon.core.text import digest
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal, TypedDict, Unpack

    from hardwon.core.review import Decision
    from hardwon.store.layout import Layout

    RequestAction = (
        Decision
        | Literal[
            "forget", "trust", "protect", "unprotect", "deliver", "waiver", "protected-write", "went-around"
        ]
    )
    RequestState = Literal["waiting", "granted", "refused", "done"]

    class Details(TypedDict, total=False):
        """What only some requests have."""

        by: str
        attempt: str | None
        reason: str | None
        path: str
        line: int  # Of a waiver.
        text: str  # That line.
        worktree: str  # Of a protected path that changed with no allowance.
        left: str  # The fingerprint of what that change left.
        # Once a person has answered:
        decided_by: str
        decided_at: str
        answer: str | None  # The person's reason.

    class Request(Details):
        id: str
        action: RequestAction
        subject: str  # A lesson's id, a path or glob, or the digest of commands to trust.
        state: RequestState
        at: str


def requests_folder(layout: Layout) -> str:
    return os.path.join(layout.shared, "requests")


def request_id(action: str, *subject: str) -> str:
    """Asking again for the same thing is the same request."""
    return "r" + digest(quick_json.dumps([action, *subject]), 10)


def read_request(layout: Layout, id: str) -> Request | None:
    stored: Any = files.read_state(_path(layout, id))
    request: Request | None = stored or None
    return request


def all_requests(layout: Layout) -> list[Request]:
    names = files.names_in(requests_folder(layout))
    found = filter(None, (read_request(layout, name.removesuffix(".json")) for name in names))
    return sorted(found, key=lambda request: request["at"])


def make_request(
    layout: Layout, id: str, action: RequestAction, *, subject: str, **details: Unpack[Details]
) -> Request:
    request: Request = {
        "id": id,
        "action": action,
        "state": "waiting",
        "at": files.now(),
        "subject": subject,
        **details,
    }
    save_request(layout, request)
    return request


def save_request(layout: Layout, request: Request) -> None:
    files.write_state(_path(layout, request["id"]), dict(request))


def _path(layout: Layout, id: str) -> str:
    return os.path.join(requests_folder(layout), f"{id}.json")
