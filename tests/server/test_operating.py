"""What docs/server.md tells an operator, with real processes."""

import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import httpx2
import pytest

from hardwon.server.projects import Project
from hardwon.server.scheduler import Job, run_job
from hardwon.server.settings import Settings
from tests.postgres import Postgres, free_port
from tests.support import BIN
from tests.team_support import Team, running


@contextmanager
def serving(repo, port, log, **environment):
    command = [BIN / "hardwon", "server", "run", "--port", str(port)]
    with subprocess.Popen(
        command, env=repo.env | environment, stdout=subprocess.PIPE, stderr=log, text=True
    ) as process:
        try:
            assert process.stdout.readline().startswith("Serving")
            yield process
        finally:
            process.kill()


def test_a_trial_from_an_empty_home_to_sigterm(repo, tmp_path):
    port, scratch = free_port(), tmp_path / "scratch"
    scratch.mkdir()
    url = f"http://127.0.0.1:{port}"
    with (tmp_path / "log").open("w") as log, serving(repo, port, log, TMPDIR=str(scratch)) as process:
        assert f"hardwon server init --port {port}" in process.stdout.readline()
        assert "server init" in repo.run("server", "link", status=2).stderr
        made = repo.json("server", "init", "--owner", "owner", "--port", port)
        browser = httpx2.Client(base_url=url, headers={"Origin": url}, trust_env=False, follow_redirects=True)
        for link in (made["link"], repo.json("server", "link", "--port", port)["link"]):
            assert "Sign in to team" in browser.get(link).text
            assert "No project yet" in browser.post("/signin", data={"token": link.partition("=")[2]}).text
        browser.post("/projects/new", data={"name": "shop"}).raise_for_status()
        browser.get("/api/search", params={"q": "a private question"}).raise_for_status()
        assert browser.get("/nowhere/" + made["token"]).status_code == 404
        metrics = browser.get("/metrics").text
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
    logged = (tmp_path / "log").read_text()
    lines = [json.loads(line) for line in logged.splitlines()]
    assert (lines[0]["event"], lines[-1]["event"]) == ("serving", "stopped")
    assert {"route": "/api/search", "status": 200, "workspace": made["workspace"]}.items() <= next(
        line for line in lines if line.get("route") == "/api/search"
    ).items()
    assert [word for word in ("hwt_", "private", "shop") if word in logged + metrics] == []
    assert 'hardwon_requests_total{method="GET",route="/api/search",status="200"} 1.0' in metrics
    assert made["workspace"] not in metrics
    assert list(scratch.iterdir()) == []

    repo.run("server", "init", "--workspace", "others", "--owner", "other")
    assert "others, team" in repo.run("server", "link", status=2).stderr
    assert (
        "Its owners are: owner" in repo.run("server", "link", "other", "--workspace", "team", status=2).stderr
    )
    public = {"HARDWON_SERVER_URL": "https://Memory.example.org:443/"}
    link = repo.json("server", "link", "--workspace", "others", env=public)["link"]
    assert link.startswith("https://memory.example.org/signin?token=")


def test_behind_a_tls_proxy(team):
    def sign_in(url, **headers):
        return team.client(**headers).post(f"{url}/signin", data={"token": team.token("owner", "link")})

    public = "https://memory.example.org"
    plain = sign_in(team.url, Origin=team.url)
    assert "Secure" not in plain.headers["Set-Cookie"]
    assert "Strict-Transport-Security" not in plain.headers
    forwarded = {"Host": "memory.example.org", "X-Forwarded-Proto": "https"}
    assert sign_in(team.url, Origin="http://memory.example.org", **forwarded).status_code == 403
    assert "HARDWON_SERVER_URL" in sign_in(team.url, Origin=public).text
    with running(replace(team.node.settings, public_url=public)) as (_, url):
        for answer in (sign_in(url, Origin=public), sign_in(team.url, Origin=public, **forwarded)):
            assert {"Secure", "HttpOnly", "SameSite=lax"} <= set(answer.headers["Set-Cookie"].split("; "))
            assert answer.headers["Strict-Transport-Security"] == "max-age=31536000"
        assert sign_in(url, Origin="https://other.example.org").status_code == 403
        invited = team.api("owner").post(f"{url}/api/team/members", json={"name": "new", "role": "viewer"})
        assert invited.json()["link"].startswith(f"{public}/signin?")
    stolen_form = team.browser("owner").post("/projects/new", data={"name": "x"}, headers={"Origin": public})
    assert stolen_form.status_code == 403


def test_job_runs_are_counted_without_naming_a_project(repo, tmp_path):
    with running(Settings(f"sqlite:///{tmp_path / 'server.db'}")) as (node, url):
        team = Team(node, url)
        project = Project(team.project, team.workspace, "shop", "")
        for work in (lambda *_: {}, lambda *_: 1 / 0):
            run_job(node, Job("counted", timedelta(hours=1), work), project, timeout=5)
        metrics = team.client().get("/metrics").text
    for outcome in ("done", "failed"):
        assert f'hardwon_job_runs_total{{job="counted",outcome="{outcome}"}} 1.0' in metrics
    assert team.project not in metrics


@pytest.mark.postgres
def test_while_the_database_is_down_a_node_says_so_and_then_recovers(repo):
    with Postgres() as cluster, running(Settings(cluster.new_database())) as (node, url):
        member = Team(node, url).api()

        def statuses():
            return [
                member.get(path).status_code for path in ("/healthz", "/api/lessons", "/members", "/metrics")
            ]

        cluster.stop()
        assert statuses() == [503, 503, 503, 200]
        cluster.start()
        assert statuses() == [200] * 4


def test_a_backup_of_a_running_server_restores_all_of_it(team, request, tmp_path):
    member, backup, url = team.api(), tmp_path / "backup", team.node.settings.database_url
    team.decide(member.post("/api/lessons", json={"text": "Before."}).json()["id"])
    paths = ("/api/lessons", "/api/team/keys", "/api/team/projects/shop/rollout", "/api/team/audit-log")
    for path in paths:  # The first read makes the key and the package.
        member.get(path).raise_for_status()
    before = [member.get(path).json() for path in paths]
    if team.node.database.is_sqlite:
        with closing(sqlite3.connect(team.node.database.url.database)) as db:
            db.execute(f"VACUUM INTO '{backup}'")
        restored = f"sqlite:///{backup}"
    else:
        postgres = request.getfixturevalue("postgres")
        programs, restored = Path(postgres.programs), postgres.new_database()
        subprocess.run([programs / "pg_dump", "--format=custom", "--file", backup, url], check=True)
        options = ("--no-owner", "--single-transaction", "--dbname", restored)
        subprocess.run([programs / "pg_restore", *options, backup], check=True)
    member.post("/api/lessons", json={"text": "After."}).raise_for_status()
    with running(Settings(restored)) as (_, second):
        assert [member.get(second + path).json() for path in paths] == before
        assert member.post(f"{second}/api/lessons", json={"text": "Goes on."}).status_code == 201


def test_a_plain_install_has_the_team_commands_and_says_what_the_server_needs(repo, tmp_path):
    absent = ["sqlalchemy", "alembic", "psycopg", "prometheus_client", "limits"]
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({absent})); from hardwon.cli.main import main; main()"
    )

    def run(*words):
        command = [sys.executable, "-c", program, *words]
        return subprocess.run(command, cwd=repo.root, env=repo.env, capture_output=True, text=True)

    refused = run("server", "run")
    assert (refused.returncode, "[server]" in refused.stderr) == (2, True)
    with running(Settings(f"sqlite:///{tmp_path / 'server.db'}")) as (node, url):
        Team(node, url).join(repo)
        repo.write("AGENTS.md", "# Rules\n\nGive every request a timeout.\n")
        repo.commit()
        for words in (["team", "push"], ["team", "pull"], ["team", "status"]):
            done = run(*words)
            assert done.returncode == 0, done.stderr
