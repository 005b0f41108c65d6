"""How a route that writes says who may call it on a server: `dependencies=[changes("review")]`.

Every page needs the scope `memory:read`. No application starts with a route that writes and declares nothing more.
"""

# Annotations are not postponed here: FastAPI reads those of `__call__`, and cannot look up names for an instance.
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Request, params
from fastapi.routing import APIRoute

from hardwon.web.place import repository_of

WriteScope = Literal["memory:ingest", "review", "admin"]


@dataclass(frozen=True)
class _Permission:
    scope: WriteScope
    opens_change: bool

    def __call__(self, request: Request) -> Iterator[None]:
        place = repository_of(request)
        place.require(self.scope)
        if not self.opens_change:
            yield
            return
        action = request.scope["path"].strip("/").replace("/", ".")  # Its name in the audit log.
        with place.changing(action):
            yield


def changes(scope: WriteScope) -> params.Depends:
    """The route needs this scope, and runs inside one change, which is committed before the answer is sent."""
    return params.Depends(_Permission(scope, opens_change=True), scope="function")


def needs(scope: WriteScope) -> params.Depends:
    """The route needs this scope, and runs an assessment, which must hold up no change.

    The server's override opens a change for what it writes.
    """
    return params.Depends(_Permission(scope, opens_change=False), scope="function")


def check_declared(router: APIRouter) -> None:
    for route in router.routes:
        if not isinstance(route, APIRoute):
            raise TypeError("A router of pages holds only its own routes, so that each can be checked.")
        only_reads = route.methods == {"GET"}
        is_declared = any(isinstance(each.dependency, _Permission) for each in route.dependencies)
        if not (only_reads or is_declared):
            raise TypeError(f"{route.path} declares no scope. Give it `dependencies=[changes(SCOPE)]`.")
