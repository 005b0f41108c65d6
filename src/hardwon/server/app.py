"""The server's application: the UI's pages over a team's data, the team's own pages, and its API."""

from __future__ import annotations

import sqlalchemy as sa
from fastapi import APIRouter, FastAPI, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from hardwon.server import api, pages
from hardwon.server.database import OUTAGES
from hardwon.server.node import Node
from hardwon.server.overrides import OVERRIDES
from hardwon.server.requests.batch_queue import BatchQueue
from hardwon.server.requests.concurrency_limit import ConcurrencyLimit
from hardwon.server.requests.entry_checks import Admission
from hardwon.server.requests.failures import answer
from hardwon.server.requests.logs_and_metrics import REGISTRY, Observing
from hardwon.server.requests.routing import FAILURES, SHARED_PAGE, ThisNode
from hardwon.server.tables.people import workspaces
from hardwon.web.app import add_pages, new_app

_for_operators = APIRouter(include_in_schema=False)


@_for_operators.get("/healthz")
def healthz(node: ThisNode) -> Response:
    try:
        with node.database.reading() as db:
            db.execute(sa.select(workspaces.c.id).limit(1))
    except OUTAGES:
        return JSONResponse({"status": "database unavailable"}, 503)
    return JSONResponse({"status": "ok"})


@_for_operators.get("/metrics")
def metrics() -> Response:
    return Response(generate_latest(REGISTRY), media_type=CONTENT_TYPE_LATEST)


def create_app(node: Node) -> FastAPI:
    app = new_app(answer)
    app.state.node = node
    # The first route that matches answers, so a team's page can take the place of a shared one.
    for router in (_for_operators, *api.ROUTERS, *pages.ROUTERS):
        app.include_router(router)
    add_pages(app, overrides=OVERRIDES, before_each=[SHARED_PAGE], responses=FAILURES)
    app.add_middleware(ConcurrencyLimit)  # The last that is added comes first.
    app.add_middleware(BatchQueue)
    app.add_middleware(Admission, node=node)
    app.add_middleware(Observing, public_url=node.settings.public_url)
    return app
