"""A route that writes must say who may call it."""

import pytest
from fastapi import APIRouter, Depends, FastAPI

from hardwon.web import app
from hardwon.web.permissions import changes


def start_with(monkeypatch, method, dependencies):
    router = APIRouter()
    router.add_api_route("/lesson/polish", lambda: None, methods=[method], dependencies=dependencies)
    monkeypatch.setattr(app, "PAGE_ROUTERS", (router,))
    app.add_pages(FastAPI())


@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH", "DELETE"])
def test_no_application_starts_with_a_write_that_declares_no_scope(monkeypatch, method):
    start_with(monkeypatch, method, [changes("review")])
    for undeclared in ([], [Depends(lambda: None)]):
        with pytest.raises(TypeError, match="/lesson/polish declares no scope"):
            start_with(monkeypatch, method, undeclared)
