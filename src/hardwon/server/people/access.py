"""Roles, scopes, and who is calling."""

from __future__ import annotations

from dataclasses import dataclass

from hardwon.core.actor import Actor
from hardwon.server.errors import ForbiddenError

READ, INGEST, RECEIPTS, REVIEW, ADMIN = SCOPES = (
    "memory:read",
    "memory:ingest",
    "receipts:write",
    "review",
    "admin",
)
ROLES = {"owner": SCOPES, "admin": SCOPES, "member": (READ, INGEST, RECEIPTS, REVIEW), "viewer": (READ,)}
DEVICE_SCOPES = (READ, INGEST, RECEIPTS)  # An agent can read its device's token, so that never reviews.
THROUGH_A_LINK = " (through a link from "


@dataclass(frozen=True, slots=True)
class Caller:
    """A member, through one token. The workspace comes from here and never from a request."""

    workspace: str
    workspace_name: str
    member: str
    name: str
    role: str
    projects: frozenset[str] | None  # The ids that the role is limited to; None is all.
    token: str  # Its id. That of a device's token also names the device.
    token_kind: str
    token_name: str
    token_scopes: tuple[str, ...]
    link_maker: str | None = None  # An admin who made the link that the token goes back to.

    @property
    def actor(self) -> Actor:
        """Whoever made a link could have used it, so what is done through it names both."""
        if self.link_maker:
            return Actor(f"{self.name}{THROUGH_A_LINK}{self.link_maker})")
        return Actor(self.name)

    @property
    def scopes(self) -> tuple[str, ...]:
        """A token never does more than its member's role does today."""
        return tuple(scope for scope in ROLES[self.role] if scope in self.token_scopes)

    def sees(self, project: str) -> bool:
        return self.projects is None or project in self.projects

    def require(self, scope: str) -> None:
        if scope in self.scopes:
            return
        if scope not in ROLES[self.role]:
            problem, remedy = f"the role `{self.role}` lacks", "Ask an admin for another role."
        elif self.token_kind == "device" and scope not in DEVICE_SCOPES:
            problem, remedy = "a device's token never has", "Do it in the browser, or with a personal token."
        else:
            problem, remedy = "this token lacks", "Make a token that has it."
        raise ForbiddenError(f"This needs the scope `{scope}`, which {problem}.", remedy)

    def require_all_projects(self) -> None:
        if self.projects is not None:
            raise ForbiddenError(
                "This concerns the whole workspace, and your role is limited to some repositories.",
                "Ask someone whose role covers them all.",
            )
