"""A real server on loopback, its members, and devices that are bound to it."""

import re
import threading
from contextlib import contextmanager
from unittest.mock import patch

import httpx2

from hardwon.server.app import create_app
from hardwon.server.node import Node
from hardwon.server.people import tokens
from hardwon.server.people.access import SCOPES
from hardwon.server.people.workspaces import create_workspace
from hardwon.server.serve import Server
from hardwon.server.tables.people import members
from hardwon.system.files import now, random_id
from tests.made_once import with_shared_routes
from tests.support import Repo, clean_environment

ORIGIN = "https://git.example.org/team/shop.git"


@contextmanager
def running(settings):
    """A node in this process. It runs no job by itself: a test calls `scheduler.run_job`."""
    node = Node(settings)
    with patch("hardwon.server.serve.create_app", with_shared_routes(create_app)):
        server = Server(node, "127.0.0.1", 0)
    thread = threading.Thread(target=server.run, kwargs={"with_jobs": False})
    thread.start()
    try:
        yield node, server.url
    finally:
        server.stop()
        thread.join()
        node.close()


def client(url, **headers):
    return httpx2.Client(base_url=url, headers=headers, trust_env=False, verify=False, timeout=120)


class Team:
    """One workspace, with the project `shop`, which has ORIGIN's `main` attached."""

    def __init__(self, node, url, name="team"):
        self.node, self.url = node, url
        with node.database.writing() as db:
            self.workspace, owner = create_workspace(db, name, "owner")
        self._members = {"owner": owner}
        self.project = self.add_project("shop", ORIGIN)

    def add_project(self, name, origin=None):
        owner = self.api("owner")
        project = owner.post("/api/team/projects", json={"name": name}).raise_for_status().json()["id"]
        if origin:
            attached = {"repository": origin, "branch": "main"}
            owner.put(f"/api/team/projects/{project}/repository", json=attached).raise_for_status()
        return project

    def member(self, role, projects=None):
        """The id of the member who is named after the role, or `limited ROLE` with `projects`."""
        name = role if projects is None else f"limited {role}"
        if name not in self._members:
            self._members[name] = random_id()
            row = {"workspace": self.workspace, "name": name, "role": role, "projects": projects}
            with self.node.database.writing() as db:
                db.execute(members.insert().values(id=self._members[name], created=now(), **row))
        return self._members[name]

    def token(self, role="member", kind="personal", scopes=SCOPES, projects=None, **more):
        member = self.member(role, projects)
        with self.node.database.writing() as db:
            return tokens.issue(db, member, kind, "test", scopes, **more).secret

    def client(self, **headers):
        return client(self.url, **headers)

    def api(self, role="member", **token):
        return self.client(Authorization=f"Bearer {self.token(role, **token)}")

    def browser(self, role="member", project="shop", **token):
        """Signed in, and posting as a form on one of that project's pages does."""
        client = self.client(Origin=self.url, Referer=f"{self.url}/?project={project}")
        assert client.post("/signin", data={"token": self.token(role, "link", **token)}).status_code == 303
        return client

    def decide(self, id, decision="admit", reason="", project="shop"):
        """As a member does in the inbox, having read the card."""
        browser = self.browser(project=project)
        card = browser.get("/inbox", params={"id": id}).raise_for_status().text
        seen = re.findall(r'name="seen" value="([^"]*)"', card)
        answer = browser.post(
            "/inbox/decide", data={"id": id, "decision": decision, "reason": reason, "seen": seen}
        )
        assert answer.status_code == 303, answer.text

    def join(self, repo, role="member", *, share=True):
        """Gives the repository ORIGIN, logs its device in, and binds it to `shop`."""
        if "origin" not in repo.git("remote").split():
            repo.git("remote", "add", "origin", ORIGIN)
        repo.run("team", "login", f"{self.url}/signin?token={self.token(role, 'link')}")
        repo.run("team", "bind")
        if share:
            repo.run("team", "share", "on")
        return repo


class Device(Repo):
    """A clone on a device of its own: it has its own HOME, in this process too."""

    @classmethod
    def clone(cls, source, folder):
        folder.mkdir()
        device = cls((folder / "shop").resolve(), clean_environment(folder / "home"))
        source.git("clone", "--quiet", str(source.root), str(device.root))
        device.git("remote", "set-url", "origin", ORIGIN)
        device.git("config", "user.name", "Test")
        device.git("config", "user.email", "test@example.org")
        return device

    def run(self, *args, env=None, **options):
        return super().run(*args, env={"HOME": self.env["HOME"]} | (env or {}), **options)
