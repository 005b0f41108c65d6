"""Two `hardwon server run` processes on one durable PostgreSQL, any of which can be killed."""

from __future__ import annotations

import json
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx2
import psycopg
from prometheus_client.parser import text_string_to_metric_families

from bench.generated import hardwon
from bench.timing import BIN
from hardwon.server.database import Database
from hardwon.server.people import tokens
from hardwon.system.files import now
from tests.postgres import Postgres, free_port

_TIMEOUT_SECONDS = 600  # Only so that a hang fails.


def wait_for(what: str, condition: Callable[[], object], every: float = 0.05) -> None:
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting for {what}.")
        time.sleep(every)


class NodeProcess:
    def __init__(self, folder: Path, env: dict[str, str], token: str) -> None:
        folder.mkdir()
        self._folder, self._port = folder, free_port()
        self._env = env | {"TMPDIR": str(folder)}  # A node that is killed leaves its working copies.
        self.url = f"http://127.0.0.1:{self._port}"
        self.owner = httpx2.Client(
            base_url=self.url,
            headers={"Authorization": f"Bearer {token}"},
            timeout=_TIMEOUT_SECONDS,
            trust_env=False,
        )

    def start(self) -> None:
        argv = [BIN / "hardwon", "server", "run", "--port", str(self._port)]
        with open(self._folder / "log", "a") as log:
            self._process = subprocess.Popen(
                argv, cwd=self._folder, env=self._env, stdout=subprocess.DEVNULL, stderr=log
            )

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def is_healthy(self) -> bool:
        if self._process.poll() is not None:
            raise RuntimeError(f"A node has ended: {(self._folder / 'log').read_text()[-2000:]}")
        with suppress(httpx2.TransportError):
            return self.owner.get("/healthz").is_success
        return False

    def call(self, method: str, path: str, body: object = None) -> Any:
        return self.owner.request(method, path, json=body).raise_for_status().json()

    def metric(self, name: str, **labels: str) -> float:
        families = text_string_to_metric_families(self.owner.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples if sample.name == name)
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def peak_megabytes(self) -> float:
        """Since its last start. Only on Linux."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024

    def bugs(self) -> list[str]:
        """The lines of its log that no outage explains."""
        return list(filter(_is_bug, (self._folder / "log").read_text().splitlines()))


def _is_bug(line: str) -> bool:
    try:
        said = json.loads(line)
    except ValueError:
        return True
    return said.get("status") == 500 or said["level"] == "error" or "traceback" in said


class Cluster:
    def __init__(self, postgres: Postgres, folder: Path, env: dict[str, str]) -> None:
        self.postgres, self._url = postgres, postgres.new_database()
        env = env | {"HARDWON_DATABASE_URL": self._url, "HARDWON_GIT_REMOTES": str(folder)}
        token = hardwon(folder, env, "server", "init", "--owner", "owner")["token"]
        self.nodes = [NodeProcess(folder / f"node{number}", env, token) for number in range(2)]

    def sql(self, statement: str, *values: object) -> list[Any]:
        with psycopg.connect(self._url) as db:
            cursor = db.execute(statement, values)
            return cursor.fetchall() if cursor.description else []

    def device_tokens(self, count: int) -> list[str]:
        """Issued in the database, since one address may log in only 60 times a minute."""
        [(owner,)] = self.sql("SELECT id FROM members")
        with closing(Database(self._url)) as database, database.writing() as db:
            return [tokens.issue(db, owner, "device", f"device {it}").secret for it in range(count)]

    def make_due(self, job: str) -> None:
        self.sql("UPDATE jobs SET due = %s WHERE name = %s", now(), job)

    def wait_for_job(self, job: str) -> None:
        """Until it is not due, and every lock is free."""
        locks = "SELECT FROM pg_locks WHERE locktype = 'advisory'"
        done = f"SELECT 1 FROM jobs WHERE name = %s AND due > %s AND NOT EXISTS ({locks})"
        wait_for(f"the {job} job", lambda: self.sql(done, job, now()), every=0.5)

    def wait_until_healthy(self) -> None:
        wait_for("the nodes", lambda: all(node.is_healthy() for node in self.nodes))


@contextmanager
def running(folder: Path, env: dict[str, str]) -> Iterator[Cluster]:
    """The index job may read any repository under the folder."""
    with ExitStack() as stack:
        cluster = Cluster(stack.enter_context(Postgres(durable=True)), folder, env)
        for node in cluster.nodes:
            node.start()
            stack.callback(node.kill)
            stack.callback(node.owner.close)
        cluster.wait_until_healthy()
        yield cluster
