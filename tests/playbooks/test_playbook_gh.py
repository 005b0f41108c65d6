"""The real `gh`, against a GitHub of our own on loopback."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.clients.harness import sandbox
from tests.playbooks import stand_in

pytestmark = pytest.mark.client
GH, IN_CI = sandbox.find("gh"), os.environ.get("CI")
HOST = "github.localhost"  # The one host that gh speaks plain HTTP to.
OPEN, PULL_REQUEST = range(1, 251), 300


def node(number):
    kind, path = ("PullRequest", "pull") if number == PULL_REQUEST else ("Issue", "issues")
    return {
        "__typename": kind,
        "number": number,
        "title": f"Größe {number}",
        "body": "It breaks.\r\n",
        "state": "OPEN",
        "url": f"http://{HOST}/acme/shop/{path}/{number}",
        "labels": {"nodes": [{"name": "bug"}], "totalCount": 1},
    }


class GitHub(BaseHTTPRequestHandler):
    """As gh's proxy, it gets every request, and passes none on."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(asked)
        variables, repository = asked.get("variables", {}), {"hasIssuesEnabled": True}
        if self.headers["Authorization"] != "token dummy":
            return self.answer(401, {"message": "Bad credentials"})
        if "issueOrPullRequest" in asked["query"]:
            if variables["number"] not in (*OPEN, PULL_REQUEST):
                message = "Could not resolve to an issue or pull request with that number."
                return self.answer(200, {"errors": [{"type": "NOT_FOUND", "message": message}]})
            repository["issue"] = node(variables["number"])
        else:
            start = int(variables.get("endCursor") or 0)
            end = start + variables["limit"]
            repository["issues"] = {
                "totalCount": len(OPEN),
                "nodes": [node(number) for number in OPEN[start:end]],
                "pageInfo": {"hasNextPage": end < len(OPEN), "endCursor": str(end)},
            }
        return self.answer(200, {"data": {"repository": repository}})

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def asked(repo, monkeypatch):
    if not GH:
        (pytest.fail if IN_CI else pytest.skip)("gh is not installed: run scripts/install-clients")
    (stand_in.install(repo, monkeypatch) / "gh").symlink_to(GH)
    stand_in.write_playbook(repo, "labels: [bug]\n")
    repo.commit()
    repo.git("remote", "add", "origin", f"http://{HOST}/acme/shop.git")
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHub) as server:
        server.asked = []
        proxy = f"http://127.0.0.1:{server.server_port}"
        settings = {"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy, "GH_HOST": HOST, "GH_TOKEN": "dummy"}
        for name, value in (settings | {"GH_TELEMETRY": "false", "GH_NO_UPDATE_NOTIFIER": "1"}).items():
            monkeypatch.setenv(name, value)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server.asked
        server.shutdown()


def problem(repo, *command, **env):
    return repo.json("playbook", *(command or ("issues", "fixes")), env=env, status=2)["error"]["problem"]


def test_every_page_of_open_issues_is_read_and_no_pull_request_is_asked_for(repo, asked):
    found = repo.json("playbook", "issues", "fixes", env={"CLICOLOR_FORCE": "1"})["issues"]

    assert [issue["number"] for issue in found] == list(OPEN)
    assert (found[0]["title"], found[0]["labels"]) == ("Größe 1", ["bug"])
    assert [each["variables"]["limit"] for each in asked] == [100] * 3
    for each in asked:
        assert " issues(" in each["query"].replace("\t", " ") and "pullRequest" not in each["query"]
        assert each["variables"].items() >= {"owner": "acme", "repo": "shop", "states": ["OPEN"]}.items()


def test_a_run_fetches_its_one_issue_and_refuses_a_pull_request(repo, asked):
    run = repo.json("playbook", "run", "fixes", "#7")

    assert "Größe 7\n\nIt breaks.\n" in stand_in.seen_by(run)["prompt"]
    assert "It is a pull request" in problem(repo, "run", "fixes", PULL_REQUEST)
    assert "Could not resolve" in problem(repo, "run", "fixes", 999)


def test_a_missing_login_or_remote_is_named(repo, asked):
    assert "not logged in" in problem(repo, GH_TOKEN=None, GH_HOST=None)
    assert "not logged in" in problem(repo, GH_TOKEN="expired")
    repo.git("remote", "set-url", "origin", "http://forge.localhost/acme/shop.git")
    assert "no remote on a GitHub host" in problem(repo)
    repo.git("remote", "remove", "origin")
    assert "no remote on a GitHub host" in problem(repo)
