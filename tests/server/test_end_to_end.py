"""A real server, real commands and real hooks, each a process of its own."""

import csv
import io
import json
import re
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx2

from tests.support import BIN, Agent, clean_environment
from tests.team_support import ORIGIN, Device, client

BAD = "import requests\n\n\ndef load(url):\n    return requests.get(url)\n"
GOOD = BAD.replace("(url)\n", "(url, timeout=5)\n")


def hardwon(where, *args, status=0, **env):
    argv = [BIN / "hardwon", *args, "--json"]
    done = subprocess.run(
        argv, cwd=where.root, env=where.env | env, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def wait_for(condition):
    for _ in range(1200):
        with suppress(httpx2.TransportError):
            if found := condition():
                return found
        time.sleep(0.05)
    raise AssertionError("It never happened.")


@contextmanager
def serving(folder, database_url):
    """The server's address, and its owner's token."""
    folder.mkdir()
    host = Device(folder, clean_environment(folder / "home") | {"HARDWON_DATABASE_URL": database_url})
    token = hardwon(host, "server", "init", "--owner", "owner")["token"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, argv = f"http://127.0.0.1:{port}", [BIN / "hardwon", "server", "run", "--port", str(port)]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(argv, cwd=folder, env=host.env, stdout=log, stderr=log) as server,
    ):
        try:
            wait_for(lambda: httpx2.get(f"{url}/healthz", trust_env=False, verify=False).is_success)
            yield url, token
        finally:
            server.terminate()


def test_one_device_learns_another_is_guarded_and_both_go_on_without_the_server(repo, tmp_path, database_url):
    repo.git("remote", "add", "origin", ORIGIN)
    repo.write("api.py", BAD)
    repo.commit()
    repo.write("api.py", GOOD)
    fix = repo.commit("Fix the hang when the host is down\n\nIt had no timeout.")
    a, b = repo, Device.clone(repo, tmp_path / "b")

    with serving(tmp_path / "server", database_url) as (url, token):
        owner = client(url, Authorization=f"Bearer {token}")
        owner.post("/api/team/projects", json={"name": "shop"}).raise_for_status()
        attached = {"repository": ORIGIN, "branch": "main"}
        owner.put("/api/team/projects/shop/repository", json=attached).raise_for_status()
        for device in (a, b):
            hardwon(device, "team", "login", url, HARDWON_TOKEN=token)
            hardwon(device, "team", "bind")
            hardwon(device, "team", "share", "on")

        id = hardwon(a, "learn", fix, "--mode", "block")["id"]
        a.commit("Keep the lesson")
        hardwon(a, "team", "push")

        invited = owner.post(
            "/api/team/members", json={"name": "member", "role": "member"}
        ).raise_for_status()
        member = client(url, Origin=url, Referer=f"{url}/?project=shop")
        member.post("/signin", data={"token": invited.json()["link"].partition("token=")[2]})
        seen = re.findall(r'name="seen" value="([^"]*)"', member.get("/inbox", params={"id": id}).text)
        assert (
            member.post("/inbox/decide", data={"id": id, "decision": "admit", "seen": seen}).status_code
            == 303
        )

        assert hardwon(b, "team", "pull")["package"]["added"] == [id]
        agent = Agent(b)
        agent.start()
        assert id in agent.write("jobs.py", BAD)
        assert agent.write("jobs.py", GOOD) is None
        agent.send("Stop", env={"HARDWON_TEAM_SYNC_HOURS": "0.0000001"})
        wait_for(lambda: not b.json("team", "status")["unsent"])

        owner.post("/api/assessment?project=shop").raise_for_status()
        (cell,) = owner.get("/api/report?project=shop").raise_for_status().json()["cells"]
        assert (cell["lesson"], cell["agent"], cell["numerator"], cell["denominator"]) == (
            id,
            "claude-code",
            1,
            1,
        )
        exported = member.get("/evidence/export", params={"format": "csv"}).raise_for_status().text
        rows = csv.DictReader(io.StringIO(exported.lstrip("\ufeff")))
        outcomes = [(row["lesson"], row["outcome"]) for row in rows if row["outcome"]]
        assert outcomes == [(id, "ran-caught"), (id, "mended")]  # The opportunity's row, and the rule's.

        # A's file is only a proposal, so the package alone guards it.
        assert hardwon(a, "team", "bind")["package"]["version"] == 1

    assert hardwon(a, "team", "pull", status=2)["error"]["code"] == "unreachable"
    failed = a.json("team", "status")["last_failure"]
    agent = Agent(a)
    agent.start(env={"HARDWON_TEAM_SYNC_HOURS": "0.0000001"})
    assert id in agent.write("jobs.py", BAD)
    own = a.admit("Write dates in UTC.")
    assert (a.ids("search", "dates"), a.json("check", "--all")["hits"]) == ([own], [])
    assert a.json("report")["cells"][0]["numerator"] == 1
    wait_for(lambda: json.loads((a.root / ".git/hardwon/team/due.json").read_text())["retry"] == 600)
    status = a.json("team", "status")
    assert (status["installed"]["version"], status["loaded"]["version"]) == (1, 1)
    assert (status["last_failure"]["at"] > failed["at"], status["unsent"] > 0) == (True, True)

    installed = a.root / ".git/hardwon/team/installed"
    installed.write_text(
        json.dumps(json.loads(installed.read_text()) | {"expires": "2020-01-01T00:00:00.000Z"})
    )
    assert id in agent.write("jobs.py", BAD)
    assert "expired on 2020-01-01" in a.run("team", "status").stdout
    assert a.json("team", "unbind")["unbound"]
