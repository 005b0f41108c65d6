"""Frozen samples of each store. After a change of format, add one: python -m tests.release.freezing NAME"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import sqlalchemy as sa

from hardwon.server.people import tokens
from hardwon.server.settings import Settings
from hardwon.server.tables.people import members
from hardwon.store.layout import user_folder
from hardwon.system.files import now
from tests.postgres import Postgres
from tests.release import tour
from tests.support import Repo, clean_environment
from tests.team_support import Team, client, running

SAMPLES = Path(__file__).with_name("samples")
_DERIVED = shutil.ignore_patterns(
    "index.db*", "assessment.db", "seen.json", "tracked.json", "*lock", "worktrees", "trusted", "program"
)
# What depends on when or where a store is read.
_PASSING = {"assessed_at", "expired", "last_seen", "trusted", "worktree"}
_PASSING |= {"words", "next_step"}  # A verdict is worded anew at each reading.


def device_readings(repo):
    """All that a user can get back out of the stores, by command."""
    lessons = [
        id
        for status in ("proposed", "admitted", "rejected", "expired")
        for id in repo.ids("list", "--status", status)
    ]
    commands = [
        *(["show", id] for id in lessons),
        *(["case", "show", it["id"]] for it in repo.json("case", "list")["cases"]),
        *map(
            str.split,
            ("review", "skill show release", "playbook show fixes", "playbook runs", "profile recipe"),
        ),
        *map(str.split, ("receipt list --limit 1000", "preview --attempt first", "report", "team status")),
    ]
    return {" ".join(words): repo.json(*words) for words in commands}


def server_readings(node, url):
    with node.database.writing() as db:
        owner = db.scalar(sa.select(members.c.id).where(members.c.role == "owner"))
        reader = client(url, Authorization=f"Bearer {tokens.issue(db, owner, 'personal', 'reader').secret}")
    reader.post("/api/assessment").raise_for_status()
    paths = ["lessons", "cases", "report", "manifests/first"]
    paths += [f"team/{it}" for it in ("members", "keys", "projects", "audit-log?limit=200")]
    paths += [f"team/projects/shop/{it}" for it in ("rollout", "decisions", "queue")]
    return {path: reader.get(f"/api/{path}").raise_for_status().json() for path in paths}


def lasting(value, scratch):
    if isinstance(value, dict):
        return {key: lasting(it, scratch) for key, it in value.items() if key not in _PASSING}
    if isinstance(value, list):
        return [lasting(it, scratch) for it in value]
    return value.replace(str(scratch), "SCRATCH") if isinstance(value, str) else value


def lay_out(sample, repo):
    """Makes an empty repository and its user's folder into the sample's."""
    repo.git("pull", "--quiet", str(sample / "history.bundle"), "main")
    shutil.copytree(sample / "repository", repo.root / ".hardwon", dirs_exist_ok=True)
    shutil.copytree(sample / "clone", repo.root / ".git/hardwon")
    shutil.copytree(sample / "user", user_folder())
    repo.env["HARDWON_TEAM_SYNC_HOURS"] = "0"  # Its server is long gone.


def restore_database(sample, url, postgres=None):
    if postgres:
        script = ["--quiet", "--set=ON_ERROR_STOP=1", "--file", sample / "server-postgres.sql", url]
        subprocess.run([f"{postgres.programs}/psql", *script], check=True, capture_output=True)
    else:
        shutil.copy(sample / "server-sqlite.db", sa.make_url(url).database)


def freeze(sample):
    sample.mkdir(parents=True)
    with _toured(lambda scratch: f"sqlite:///{scratch}/server.db") as (repo, team, scratch):
        shutil.rmtree(Path.home() / ".claude/projects")  # Transcripts are the client's, and it deletes them.
        _save(sample / "device.json", lasting(device_readings(repo), scratch))
        _save(sample / "server-sqlite.json", lasting(server_readings(team.node, team.url), scratch))
        member, path = team.api(), f"/api/team/projects/{team.project}/package"
        trusted = [team.workspace, team.project, member.get("/api/team/keys").json()["key"], 0]
        _save(
            sample / "package.json",
            {"answer": member.post(path, json={}).json(), "trusted": trusted, "at": now()},
        )
        repo.git("bundle", "create", str(sample / "history.bundle"), "main")
        shutil.copytree(repo.root / ".hardwon", sample / "repository")
        shutil.copytree(repo.root / ".git/hardwon", sample / "clone", ignore=_DERIVED)
        shutil.copytree(user_folder(), sample / "user", ignore=_DERIVED)
        with closing(sqlite3.connect(scratch / "server.db")) as db:
            db.execute("VACUUM INTO ?", (str(sample / "server-sqlite.db"),))
    with Postgres() as postgres, _toured(lambda _: postgres.new_database()) as (_, team, scratch):
        _save(sample / "server-postgres.json", lasting(server_readings(team.node, team.url), scratch))
        dump = ["--no-owner", "--file", sample / "server-postgres.sql", team.node.settings.database_url]
        subprocess.run([f"{postgres.programs}/pg_dump", *dump], check=True)


@contextmanager
def _toured(database_url):
    with tempfile.TemporaryDirectory(prefix="sample-") as folder, pytest.MonkeyPatch.context() as patch:
        scratch = Path(folder).resolve()
        environment = clean_environment(scratch / "home")
        for name in list(os.environ):
            patch.delenv(name)
        for name, value in environment.items():
            patch.setenv(name, value)
        run = tour.Tour(Repo.create(scratch / "project", environment))
        tour.alone(run, patch)
        with running(Settings(database_url(scratch))) as (node, url):
            team = Team(node, url)
            tour.as_a_team(run, team)
            yield run.repo, team, scratch


def _save(file, data):
    file.write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    freeze(SAMPLES / sys.argv[1])
