"""The server reads an attached branch by itself, from the remotes that its operator allows."""

import os
import ssl
import subprocess
import threading
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from hardwon.core.errors import RefusedError
from hardwon.server import remote_fetch
from hardwon.server.allowed_remotes import allowed_remote
from hardwon.server.jobs.index import JOB
from hardwon.server.projects import Project
from hardwon.server.scheduler import run_job
from tests.server.test_push import RULES, counts, on_server, payload

INDEX = "/api/team/projects/shop/index"


@pytest.fixture
def remote(team, repo, tmp_path):
    """A bare repository that is allowed, attached, and the repository's origin."""
    folder = str(tmp_path / "remotes" / "shop.git")
    repo.git("init", "--bare", folder)
    repo.git("remote", "add", "origin", folder)
    team.node.settings = replace(team.node.settings, git_remotes=(str(tmp_path / "remotes"),))
    attach(team, folder)
    repo.write("AGENTS.md", RULES)
    return folder


def attach(team, repository, branch="main"):
    attached = {"repository": repository, "branch": branch}
    team.api("admin").put("/api/team/projects/shop/repository", json=attached).raise_for_status()


def publish(repo):
    commit = repo.commit()
    repo.git("push", "--force", "origin", "main")
    return commit


def run(team):
    return run_job(team.node, JOB, Project(team.project, team.workspace, "shop", ""), timeout=0)


def test_it_reads_reviews_and_harmless_settings_and_follows_the_branch(team, repo, remote, tmp_path):
    admitted = repo.admit("Give every request a timeout.")
    repo.write(".hardwon/reviews/forged/a.json", '{"format": 1, "decision": "admit"}')
    repo.write(".hardwon/config.toml", '[org]\nfolder = "../org"\n[library]\nfolders = ["notes"]\n')
    repo.write("notes/deploy.md", "# Deploy\n")
    (tmp_path / "outside.md").write_text("The operator's own file.")
    (repo.root / "CLAUDE.md").symlink_to(tmp_path / "outside.md")
    repo.write("tools/review/SKILL.md", "# Review\n\nRead the tests first.\n")
    (repo.root / ".claude").mkdir()
    (repo.root / ".claude/skills").symlink_to("../tools")
    commit = publish(repo)

    result = run(team).result
    assert (result["commit"], counts(result)) == (commit, (2, 3, 3, 0, 0, False))
    assert [each["path"] for each in result["skipped"]] == [".hardwon/reviews/forged/a.json", "CLAUDE.md"]
    assert team.api("viewer").get(INDEX).json()["result"] == result
    assert team.api().get(f"/api/lessons/{admitted}").json()["status"] == "admitted"
    assert "notes/deploy.md" in on_server(team)
    assert not any(word in str(on_server(team)) for word in ("../org", "operator", "forged"))

    ahead = payload(
        {"AGENTS.md": f"{RULES}\n# New\n\nNot on the remote yet.\n"}, repository=remote, follows=commit
    )
    team.api().post("/api/team/projects/shop/push", json=ahead).raise_for_status()
    assert run(team).failure is None
    assert "Not on the remote yet" in on_server(team)["AGENTS.md"]
    assert any("/reviews/" in path for path in on_server(team))
    publish(repo)
    assert run(team).result["retracted"] == 1

    repo.git("rm", "-r", ".hardwon/reviews")
    repo.write(".hardwon/config.toml", "[sync]\nmax_files = 1\n")
    publish(repo)
    assert run(team).result["truncated"]
    assert team.api().get(f"/api/lessons/{admitted}").json()["status"] == "proposed"


def test_a_failure_is_shown_and_leaves_the_lessons(team, repo, remote, tmp_path, monkeypatch):
    def failure():
        answer = team.api().post(INDEX).json()
        assert (team.api().get(INDEX).json(), on_server(team)) == (answer, {"AGENTS.md": RULES})
        return answer["failure"]

    publish(repo)
    assert failure() is None
    repo.git("rm", "AGENTS.md")
    repo.write("large.bin", os.urandom(2 * 1024**2))
    publish(repo)
    assert "There is no instruction file" in failure()
    monkeypatch.setattr(remote_fetch, "MOST_MEGABYTES", 1)
    assert "larger than 1 MB" in failure()
    for repository, branch, said in (
        (remote, "gone", "has no branch"),
        (remote, "main:refs/heads/*", "cannot be a branch"),
        (str(tmp_path / "remotes" / "none.git"), "main", "could not be read"),
        (str(repo.root), "main", "HARDWON_GIT_REMOTES"),
    ):
        attach(team, repository, branch)
        assert said in failure()


def write_certificate(file):
    """For loopback, signed by itself, with its key."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    lasts = (datetime.now(UTC) + timedelta(days=days) for days in (-1, 1))
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *lasts)
    host = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    certificate = builder.add_extension(host, critical=False).sign(key, SHA256())
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    file.write_bytes(certificate.public_bytes(Encoding.PEM) + private)


@contextmanager
def git_over_https(folder, env, certificate):
    """`git http-backend` on loopback. What is under /moved redirects to the real thing."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith("/moved/"):
                self.send_response(302)
                self.send_header("Location", self.path.removeprefix("/moved"))
                self.send_header("Content-Length", "0")
                self.end_headers()
                return
            path, _, query = self.path.partition("?")
            given = {"GIT_PROJECT_ROOT": folder, "GIT_HTTP_EXPORT_ALL": "1", "REQUEST_METHOD": self.command}
            given |= {
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "CONTENT_TYPE": self.headers["Content-Type"] or "",
            }
            given |= {"GIT_PROTOCOL": self.headers["Git-Protocol"] or ""}
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            done = subprocess.run(["git", "http-backend"], input=body, env=env | given, capture_output=True)
            length = len(done.stdout.partition(b"\r\n\r\n")[2])
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n" % length + done.stdout)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(certificate)
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"https://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_it_reads_a_remote_over_https_and_follows_no_redirect(team, repo, remote, tmp_path, monkeypatch):
    commit = publish(repo)
    write_certificate(certificate := tmp_path / "loopback.pem")
    monkeypatch.setenv("GIT_SSL_CAINFO", str(certificate))
    with git_over_https(os.path.dirname(remote), repo.env, certificate) as url:
        team.node.settings = replace(team.node.settings, git_remotes=(url,))
        attach(team, f"{url}/moved/shop.git")
        assert ("302" in run(team).failure, on_server(team)) == (True, {})
        attach(team, f"{url}/shop.git")
        assert (run(team).result["commit"], on_server(team)) == (commit, {"AGENTS.md": RULES})


ALLOWED = ("https://git.example.org/team", "ssh://git@git.example.org/team/shop", "/srv/git")


@pytest.mark.parametrize(
    "remote",
    [
        "https://GIT.example.org:443/team/shop.git",
        "git@git.example.org:team/shop.git",
        "file:///srv/git/shop",
    ],
)
def test_a_remote_under_a_listed_one_is_allowed_and_none_without_a_list(remote):
    assert allowed_remote(remote, ALLOWED).path[-1].startswith("shop")
    with pytest.raises(RefusedError):
        allowed_remote(remote, ())


@pytest.mark.parametrize(
    "remote",
    [
        "https://git.example.org/team-b/shop",
        "https://git.example.org.example.net/team/shop",
        "https://git.example.org@example.net/team/shop",
        "https://git.example.org:8443/team/shop",
        "https://git.example.org/team/../other",
        "https://git.example.org/team/%2e%2e/other",
        "https://git.example.org/team/shop\n",
        "http://git.example.org/team/shop",
        "ssh://root@git.example.org/team/shop",
        "git@git.example.org:team/shop-b",
        "ext::git.example.org/team/shop",
        "-oOption=1:team/shop",
        "/srv/git-b/shop",
        "/srv/git/../shop",
    ],
)
def test_a_remote_that_only_looks_like_a_listed_one_is_refused(remote):
    with pytest.raises(RefusedError):
        allowed_remote(remote, ALLOWED)
