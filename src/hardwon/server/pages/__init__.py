"""The pages that only a team has. Each module has a `router`, which is listed here."""

from hardwon.server.pages import (
    audit_log,
    devices,
    members,
    playbooks,
    projects,
    queue,
    rollout,
    search,
    signin,
    tokens,
)

ROUTERS = (
    audit_log.router,
    devices.router,
    members.router,
    playbooks.router,
    projects.router,
    queue.router,
    rollout.router,
    search.router,
    signin.router,
    tokens.router,
)
