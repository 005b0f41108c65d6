"""The routes under /api/team. Each module has a `router`, which is listed here."""

from hardwon.server.api import (
    audit_log,
    index,
    login,
    members,
    packages,
    projects,
    push,
    queue,
    receipts,
    runs,
    search,
    tokens,
)

ROUTERS = (
    audit_log.router,
    index.router,
    login.router,
    members.router,
    packages.router,
    projects.router,
    push.router,
    queue.router,
    receipts.router,
    runs.router,
    search.router,
    tokens.router,
)
