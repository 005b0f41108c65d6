"""A program that uses every command and every route of the API, and keeps the answers.

It stands for the programs that people have written from the manual.
"""

import json
import subprocess
from collections import defaultdict

import click

from hardwon.cli.main import cli
from tests.learn import made_up_transcripts
from tests.playbooks import stand_in
from tests.support import BIN, IN_AN_AGENT, TIMEOUT_GUARD, TIMEOUT_LESSON, Agent

BAD = "import requests\n\n\ndef load(url):\n    return requests.get(url)\n"
GOOD = BAD.replace("(url)\n", "(url, timeout=5)\n")
SWALLOWED = "try:\n    load(url)\nexcept:\n    pass\n"
BARE_EXCEPT = ("--guard-regex", "except:", "--bad", "except:", "--good", "except OSError:")


class Tour:
    def __init__(self, repo):
        self.repo = repo
        self.answers = defaultdict(list)

    def __call__(self, *args, **options):
        answer = self.repo.json(*args, **options)
        self.answers["error" if options.get("status") == 2 else _command_in(args)].append(answer)
        return answer

    def first_answer(self, *args, **env):
        """Of a command that goes on serving."""
        argv, lines = [BIN / "hardwon", *args, "--json"], []
        options = {"cwd": self.repo.root, "env": self.repo.env | env, "text": True}
        with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **options) as process:
            try:
                lines += iter(lambda: process.stdout.readline().rstrip() or "}", "}")
            finally:
                process.terminate()
        self.answers[_command_in(args)].append(json.loads("".join(lines) + "}"))

    def call(self, client, route, body=None, query=None, **values):
        method, path = route.split()
        response = client.request(method, path.format(**values), json=body, params=query)
        assert response.is_success, response.text
        self.answers[route].append(response.json())
        return response.json()


def _command_in(args):
    command, words = cli, []
    for word in map(str, args):
        if not isinstance(command, click.Group) or not (
            inner := command.get_command(click.Context(command), word)
        ):
            break
        command, words = inner, [*words, word]
    return " ".join(words)


def alone(run, monkeypatch):
    repo = run.repo
    repo.write("AGENTS.md", "# Money\n\nRound in `src/total.py`, and never in `src/gone.py`.\n")
    repo.write("docs/deploy.md", "# Deploying\n\nA release is tagged, and then `src/total.py` is run.\n")
    repo.write("pyproject.toml", '[project]\nname = "shop"\nrequires-python = ">=3.11"\n')
    repo.write("src/total.py", "def total(cents):\n    return sum(cents)\n")
    repo.write("src/api.py", BAD)
    repo.write("src/prices.py", BAD.replace("load", "price"))
    repo.commit("Open the shop")
    stand_in.install(repo, monkeypatch)
    run("init", "--agent", "claude-code")
    run("sync")
    run("mute", "AGENTS.md#money")
    run("unmute", "AGENTS.md#money")
    guard = _lessons(run)
    _agents_and_evidence(run, guard)
    _cases(run)
    _skills_and_playbooks(run)
    _hygiene(run)
    run("status")
    run("doctor")
    run("show", "no-such-id", status=2)
    repo.commit("Keep what was learned")


def _lessons(run):
    repo = run.repo
    repo.write("src/api.py", GOOD)
    fix = repo.commit("Fix the hang when the host is down\n\nIt had no timeout.")
    run("learn", f"{fix}~..{fix}", "--dry-run")
    run("learn", "--scan")
    run("learn", "--rules", "--brief")
    run("learn", "--rules", "--dry-run")
    made_up_transcripts.write(repo.root, "past", made_up_transcripts.user("Keep it short"))
    run("learn", "--transcripts", "--dry-run")
    comment = {"id": 1, "html_url": "https://github.example/a/b/pull/1#r1", "path": "a.py", "body": "Why?"}
    run("learn", "--reviews", "-", input=json.dumps([comment]))
    guard = run("learn", fix, "--mode", "block")["id"]
    run("review")
    run("review", "admit", guard)
    run("replay", guard)
    edit = made_up_transcripts.call("Write", {"file_path": "src/new.py", "content": GOOD})
    made_up_transcripts.write(repo.root, "edited", *edit)
    run("replay", guard, "--transcripts")
    run("try", "-", input=json.dumps({"text": "Set a timeout.", "guard": run("show", guard)["guard"]}))
    whole = (
        "--kind",
        "decision",
        "--rationale",
        "Floats drift.",
        "--alternative",
        "Decimal",
        "--tag",
        "money",
    )
    placed = ("--path", "src/**", "--ref", "src/total.py", "--watch", "src/total.py", "--name", "cents")
    cents = run("add", "Keep totals in cents: 1 € is 100.", *whole, *placed, "--source", "a review")["id"]
    own = run("add", "Answer briefly.", "--scope", "user", "--kind", "constraint", "--severity", "prefer")[
        "id"
    ]
    rejected, expired, flagged, gone = (
        run("add", f"Mind the {it}.")["id"] for it in ("tax", "fee", "tip", "gap")
    )
    run("review", "admit", cents, own, expired, flagged)
    run("review", "reconfirm", cents)
    run("review", "reject", rejected, "--reason", "Too vague.")
    run("review", "expire", expired, "--reason", "There is no fee now.")
    run("review", "repropose", expired)
    run("review", "flag", flagged, "--reason", "Say how much.")
    run("update", cents, "Keep every total in cents: 1 € is 100.")
    run("forget", gone, "--yes")
    line = {
        "text": "Name the exception.",
        "guard": {"regex": "except:", "bad": "except:", "good": "except E:"},
    }
    repo.write("../lessons.jsonl", json.dumps(line))
    run("import", "../lessons.jsonl", "--yes")
    run("export", "../exported.jsonl")
    run("export", "--block", "AGENTS.md", "--check", status=1)
    run("review", "admit", rejected, status=2, env=IN_AN_AGENT)
    for reading in (
        ["review"],
        ["list"],
        ["near", "src/total.py"],
        ["search", "cents"],
        ["show", guard],
        ["show", cents],
    ):
        run(*reading)
    run("preview", "--consumer", "estimator")
    run("preview", "--path", "src/total.py", "--why", cents)
    repo.commit("Keep the lessons")
    return guard


def _agents_and_evidence(run, guard):
    agent = Agent(run.repo, "first")
    agent.start()
    agent.read("src/total.py")
    assert guard in agent.write("src/jobs.py", BAD)
    assert agent.write("src/jobs.py", GOOD) is None
    agent.send("Stop")
    run("check", "--all", "--fail-on", "block", status=1)
    run("preview", "--attempt", "first")
    run(
        "receipt",
        "add",
        guard,
        "did-not-run",
        "--attempt",
        "unhooked",
        "--agent",
        "codex",
        "--reason",
        "Its hook was off.",
    )
    hit = run("case", "sighting", "list")["sightings"][0]["id"]
    run("receipt", "false", hit, "--reason", "A test server.")
    run("receipt", "false", hit, "--undo")
    for reading in (["list"], ["show", "first"], ["trace", guard]):
        run("receipt", *reading)
    run("report")


def _cases(run):
    signed = ("--signature", "ruff:E722", "--path", "src/**")
    case = run("case", "open", "An error is swallowed", *signed, "--due", "2999-01-01")["id"]
    run("case", "update", case, "--severity", "high")
    run("case", "cause", case, "A bare except.", "--confirm")
    run("case", "remedy", case, "Name the exception.", "--verify", "--evidence", "The tests pass.")
    run("case", "draft", case, "--trigger", "When catching errors.", *BARE_EXCEPT)
    run("case", "resolve", case)
    run.repo.write("src/retry.py", SWALLOWED)
    run.repo.commit("Retry")
    run("case", "sighting", "add", case, "--path", "src/retry.py", "--line", "3", "--message", "Again.")
    run("case", "compare", case, run("case", "sighting", "list", case)["sightings"][0]["id"])
    failed = '<testsuite><testcase classname="t" name="total"><failure message="No."/></testcase></testsuite>'
    run("case", "sighting", "import", "-", input=failed)
    for shown in run("case", "list")["cases"]:
        run("case", "show", shown["id"])


def _skills_and_playbooks(run):
    skill = run("skill", "new", "release", "--description", "For a release.", "--text", "Tag it.")["id"]
    run("skill", "edit", "release", "--text", "Tag it, then publish.")
    run("review", "admit", skill)
    for words in (["off", "release"], ["on", "release"], ["show", "release"], ["list"]):
        run("skill", *words)
    run("profile", "recipe", "--file", "-", input="touch prepared\n")
    run("trust", "--yes")
    for words in (
        ["scan"],
        ["protect", "docs/**", "out/**"],
        ["unprotect", "out/**"],
        ["run-setup"],
        ["map"],
        ["show"],
    ):
        run("profile", *words)
    run("playbook", "workflow", "new", "mend", "--agent", "claude-code")
    run("playbook", "workflow", "list")
    stand_in.finish_attempt(run.repo, "Mend the total.", "Keep it small.", session="second")
    run(
        "playbook",
        "new",
        "fixes",
        "--from",
        "second",
        "--workflow",
        "mend",
        "--description",
        "Small fixes.",
        "--yes",
    )
    run.repo.commit("Keep the playbook")
    issues = stand_in.issues_file(run.repo, "Totals are off in src/total.py", "WAIT")
    run("playbook", "issues", "fixes", *issues)
    run("playbook", "runs", run("playbook", "run", "fixes", "1", *issues)["id"])
    run("playbook", "cancel", run("playbook", "run", "fixes", "2", *issues, "--queue")["id"])
    for words in (["runs"], ["list"], ["show", "fixes"]):
        run("playbook", *words)


def _hygiene(run):
    findings = run("audit", "--all")["findings"]
    run("audit", "--dismiss", findings[0]["id"], "--reason", "It is meant.")
    run("audit", "--all", "--save-baseline")
    run("library", "review", "docs/deploy.md", "--owner", "ops")
    run("library")
    run("ask", "How is a release tagged?")


def as_a_team(run, team):
    owner, repo = team.api("owner"), run.repo
    repo.git("remote", "add", "origin", "https://git.example.org/team/shop.git")

    def call(route, body=None, query=None, **values):
        route = route.replace("~p", "~/projects/{project}").replace("~", "/api/team")
        return run.call(owner, route, body, query, **{"project": "shop"} | values)

    member = call("POST ~/members", {"name": "reviewer", "role": "viewer"})["id"]
    call("PUT ~/members/{member}", {"role": "member", "projects": ["shop"]}, member=member)
    call("POST ~/members/{member}/link", member=member)
    token = call("POST ~/tokens", {"name": "a script", "scopes": ["memory:read"]})
    run.call(team.client(), "POST /api/team/login", {"secret": token["token"], "device": "a runner"})
    call("DELETE ~/tokens/{token}", token=token["id"])

    run("team", "login", team.url, "--name", "laptop", env={"HARDWON_TOKEN": team.token()})
    for words in (["projects"], ["bind"], ["share", "on"], ["push", "--dry-run"], ["push"]):
        run("team", *words)
    advice = {"text": TIMEOUT_LESSON, "kind": "fact", "scope": "org"}
    team.browser().post("/lessons/new", data=advice)
    guard = dict(zip(("ast", "language", "bad", "good"), TIMEOUT_GUARD[1::2], strict=True))
    call("POST /api/lessons", {"text": "Bound every call.", "paths": ["src/**"], "guard": guard})
    for item in call("GET ~p/queue")["items"]:
        if item["title"] in (TIMEOUT_LESSON, "Bound every call."):
            call("POST ~p/queue/decide", {"id": item["id"], "version": item["version"], "decision": "admit"})
    call("POST ~/keys")
    call("PUT ~p/rollout", {"staging": 10, "target": {"agents": {"claude-code": None}}})
    call(
        "POST ~p/rollout/{version}",
        {"action": "promote"},
        version=call("GET ~p/rollout")["versions"][0]["version"],
    )
    for words in (["pull"], ["status"], ["search", "timeout"], ["near", "src/api.py"], ["run"]):
        run("team", *words)
    run("status")
    repo.commit("Take the team's decisions")

    call("POST ~p/receipts", {"clone": "a script's own secret", "events": []})
    call("POST /api/assessment")
    for route in ("me", "members", "tokens", "audit-log", "keys", "projects"):
        call(f"GET ~/{route}")
    for route in ("", "/decisions", "/index", "/runs"):
        call(f"GET ~p{route}")
    for prefix in ("~", "/api"):
        call(f"GET {prefix}/search", query={"q": "timeout"})
        call(f"GET {prefix}/near", query={"path": "src/api.py"})
    for listing in ("lessons", "cases"):
        call(f"GET /api/{listing}/{{id}}", id=call(f"GET /api/{listing}")[listing][0]["id"])
    for route in ("manifests", "assessment", "report"):
        call(f"GET /api/{route}")
    call("GET /api/manifests/{attempt}", attempt="first")
    return call, member


def leaving(run, team, call, member):
    call("POST ~/projects", {"name": "blog"})
    call(
        "PUT ~p/repository", {"repository": "git@git.example.org:team/blog", "branch": "main"}, project="blog"
    )
    call("DELETE ~p", project="blog")
    call("DELETE ~p/published")
    call("DELETE ~/members/{member}", member=member)
    for words in (["team", "unbind"], ["team", "logout"], ["uninstall"], ["demo"]):
        run(*words)
    run.first_answer("ui", "--no-browser")
    operator = {"HARDWON_DATABASE_URL": team.node.settings.database_url}
    run("server", "init", "--workspace", "second", "--owner", "owner", env=operator)
    run("server", "link", "owner", "--workspace", "second", env=operator)
    run.first_answer("server", "run", "--port", "0", **operator)
