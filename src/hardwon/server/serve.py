"""Runs a node."""

from __future__ import annotations

import logging
import socket
import threading

import uvicorn

from hardwon import __version__
from hardwon.core.errors import HardwonError
from hardwon.server.app import create_app
from hardwon.server.jobs import assess, embed, expire, index
from hardwon.server.node import Node
from hardwon.server.requests.logs_and_metrics import JsonLines
from hardwon.server.scheduler import keep_running

JOBS = (assess.JOB, embed.JOB, expire.JOB, index.JOB)
_log = logging.getLogger("hardwon.server")


class Server:
    """Listens from the moment that it is made."""

    def __init__(self, node: Node, host: str, port: int) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family, backlog=2048)
        except OSError as error:
            raise HardwonError(
                f"Port {port} of {host} cannot be used: {error.strerror}.", "Choose another with --port."
            ) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"
        self._node = node
        # Uvicorn's own access log would hold sign-in links.
        config = uvicorn.Config(
            create_app(node),
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=20,
        )
        self._server = uvicorn.Server(config)

    def run(self, *, with_jobs: bool = True) -> None:
        """Until a signal, or `stop`. A job is all or nothing, so it may be cut."""
        stopped = threading.Event()
        for job in JOBS if with_jobs else ():
            threading.Thread(target=keep_running, args=(self._node, job, stopped), daemon=True).start()
        _log.info("serving", extra={"url": self.url, "version": __version__})
        try:
            self._server.run([self._socket])
        finally:
            stopped.set()
            _log.info("stopped")

    def stop(self) -> None:
        self._server.should_exit = True


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("hardwon").setLevel(logging.INFO)
    logging.captureWarnings(True)
