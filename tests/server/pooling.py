"""Puts a repository's records and receipts on a server, and reads the pooled report."""

from hardwon.server.people.audit_log import Itself
from hardwon.server.projects import Project
from hardwon.store.layout import find_layout
from hardwon.team.binding import bound
from hardwon.team.receipts.send import send_receipts


def project_of(team):
    return Project(team.project, team.workspace, "shop", "")


def publish(team, repo, *, reviews=True):
    """As the index job does, or without reviews as a push does."""
    paths = [it for it in repo.git("ls-files", ".hardwon").split() if reviews or "/reviews/" not in it]
    with team.node.changing(project_of(team), Itself(team.workspace, "test"), "index") as change:
        change.take({path: (repo.root / path).read_text() for path in paths}, "index", lambda _: True)


def send(repo):
    layout = find_layout(str(repo.root))
    return send_receipts(layout, bound(layout))


def assessed(client):
    client.post("/api/assessment").raise_for_status()
    return client.get("/api/report").raise_for_status().json()
