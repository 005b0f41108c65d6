"""Serves one repository's pages on loopback."""

from __future__ import annotations

import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError
from hardwon.evidence.counting.assessment import assess_hourly
from hardwon.learn.sweep.run import run_sweep, survey
from hardwon.store.layout import Layout
from hardwon.store.workspace import Workspace
from hardwon.sync.run import open_workspace
from hardwon.web.access import LocalAccess
from hardwon.web.app import create_app
from hardwon.web.cache import cached_report
from hardwon.web.place import LocalPlace
from hardwon.web.private_path import PrivatePath


class LocalServer:
    """Listens from the moment that it is made, so its link works at once."""

    def __init__(self, layout: Layout, actor: Actor, port: int, on_new_link: Callable[[str], None]) -> None:
        try:
            self._socket = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise HardwonError(
                f"Port {port} cannot be used: {error.strerror}.", "Leave out --port."
            ) from None
        self.access = LocalAccess(self._socket.getsockname()[1], on_new_link)
        self.stopped = threading.Event()
        self._root = layout.root
        self._sweep = survey if actor.is_agent else run_sweep  # An agent's pages are read-only.
        app = PrivatePath(create_app(lambda _: LocalPlace(layout, actor), self.access))
        self.access.path = app.prefix
        # No access log: the first address holds the token.
        config = uvicorn.Config(
            app, log_level="warning", access_log=False, proxy_headers=False, server_header=False
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Until Ctrl-C or `stop`."""
        threading.Thread(target=self._assess, daemon=True).start()  # A pass is all or none, so it may be cut.
        try:
            self._server.run([self._socket])
        finally:
            self.stopped.set()

    def stop(self) -> None:
        self._server.should_exit = True

    def _assess(self) -> None:
        with suppress(HardwonError, OSError):  # The pages say what cannot be read.
            cached_report(open_workspace(self._root))  # They show this while the first pass runs.
        assess_hourly(lambda: open_workspace(self._root), self.stopped, then=self._after_pass)

    def _after_pass(self, workspace: Workspace) -> None:
        self._sweep(workspace)
        cached_report(workspace)
