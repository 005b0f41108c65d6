"""A PostgreSQL cluster of our own, on loopback."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
import uuid

import psycopg

# It refuses to run as root.
_USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
_PATH = os.pathsep.join([os.environ.get("PATH", ""), *sorted(glob.glob("/usr/lib/postgresql/*/bin"))[::-1]])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    def __init__(self, *, durable=False):
        """Without `durable` it never waits for the disk, which only a test that kills it can tell."""
        initdb = shutil.which("initdb", path=_PATH)
        assert initdb, "PostgreSQL is not installed: run scripts/install-postgres."
        self.programs = os.path.dirname(os.path.realpath(initdb))
        self.folder, self.port = tempfile.mkdtemp(prefix="hardwon-postgres-"), free_port()
        self._options = f"-p {self.port} -h 127.0.0.1 -k ''" + ("" if durable else " -c fsync=off")
        if _USER:
            shutil.chown(self.folder, _USER)
        self._run("initdb", "--username=hardwon", "--auth=trust", "--encoding=UTF8", "--no-sync")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop(check=False)
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", f"{self.folder}/log", "--options", self._options)

    def stop(self, check=True):
        """As in a crash: the next start recovers from the write-ahead log."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate", check=check)

    def url(self, database):
        return f"postgresql://hardwon@127.0.0.1:{self.port}/{database}"

    def new_database(self, copy_of="template1"):
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as db:
            db.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of}")
        return self.url(name)

    def _run(self, program, *args, check=True):
        command = [os.path.join(self.programs, program), "--pgdata", self.folder, *args]
        done = subprocess.run(
            command, user=_USER, cwd=self.folder, env={"LC_ALL": "C"}, capture_output=True, text=True
        )
        assert not (check and done.returncode), done.stdout + done.stderr
