"""What each page's examples take for granted."""

import json
import shutil

from hardwon.server.settings import Settings
from tests.playbooks import stand_in
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Agent
from tests.team_support import ORIGIN, Team, client, running
from tests.web.reading import form_of
from tests.web.shown_forms import form_on

_CALL = "import requests\n\n\ndef {}(url):\n    return requests.get({})\n"
_ISSUES = json.dumps(
    [{"number": 485, "title": "Refunds are off", "labels": [{"name": "bug"}], "state": "OPEN"}]
)
_FLUREE = """\
@prefix mem: <https://ns.flur.ee/memory#> .
mem:fact-1 a mem:Fact ; mem:content "Invoices are numbered by year." .
"""
_SHOP = {
    "AGENTS.md": "# Shop\n\n## Money\n\n- Never round before `src/pay/refund.py` has summed.\n",
    ".cursor/rules/style.mdc": "---\nglobs: *.py\n---\n- Use type annotations in new code.\n",
    ".fluree-memory/repo.ttl": _FLUREE,
    "docs/runbooks/restart.md": "# Restarting the billing worker\n\nDrain its queue, then restart it.\n",
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["stripe>=8"]\n[tool.ruff.lint]\nselect = ["S113"]\n',
    "ship.md": "Tag the commit, then publish.\n",
    "setup.txt": "git --version\n",
    "src/pay/charge.py": "def charge(cents):\n    return cents\n",
    "src/pay/refund.py": "def refund(cents):\n    return -cents\n",
    "src/api.py": _CALL.format("load", "url"),
    "src/bank.py": _CALL.format("rate", "url, timeout=5, verify=False"),
}


def set_up(reader, page):
    """A shop whose last commit is a fix, and then what the page needs."""
    repo = reader.repo
    for path, content in _SHOP.items():
        repo.write(path, content)
    repo.commit("Open the shop")
    repo.write("src/api.py", _CALL.format("load", "url, timeout=5"))
    repo.write("src/bank.py", _CALL.format("rate", "url, timeout=5"))
    reader.values["COMMIT"] = repo.commit("Fix the hang: a request had no timeout")
    for step in _STEPS.get(page.removeprefix("docs/"), ()):
        step(reader)


def _admitted(reader):
    reader.repo.run("init", "--agent", "claude-code")
    reader.values["ID"] = reader.repo.admit(TIMEOUT_LESSON, "--path", "src", *TIMEOUT_GUARD)
    stand_in.add_skill(reader.repo, "release", "--description", "For a release.")
    reader.repo.commit("Keep the lessons")


def _attempted(reader):
    agent = Agent(reader.repo, reader.values.setdefault("ATTEMPT", "first"))
    agent.start()
    agent.write("src/jobs.py", _CALL.format("job", "url"))
    reader.values["SIGHTING"] = reader.repo.json("case", "sighting", "list")["sightings"][0]["id"]


def _agent_and_issues(reader):
    programs = stand_in.install(reader.repo, reader.monkeypatch)
    (programs / "gh").write_text(f"#!{shutil.which('sh')}\necho '{_ISSUES}'\n")
    (programs / "gh").chmod(0o755)
    reader.repo.commit("Wire the agent")
    stand_in.finish_attempt(reader.repo, "Mend the total.", "Keep it small.")
    reader.values["ATTEMPT"] = "session-1"


def _serve(reader):
    """On the database that `hardwon server init` uses."""
    node, reader.server = reader.stack.enter_context(running(Settings.from_environment()))
    return node


def _empty_server(reader):
    def make_the_project():
        owner = client(reader.server, Authorization=f"Bearer {reader.values['TOKEN']}")
        owner.post("/api/team/projects", json={"name": "shop"}).raise_for_status()
        attached = {"repository": ORIGIN, "branch": "main"}
        owner.put("/api/team/projects/shop/repository", json=attached).raise_for_status()

    _serve(reader)
    reader.repo.git("remote", "add", "origin", ORIGIN)
    reader.meanwhile["hardwon team bind"] = make_the_project


def _invited(reader):
    team = Team(_serve(reader), reader.server, "elsewhere")
    reader.repo.git("remote", "add", "origin", ORIGIN)
    reader.values["LINK"] = f"{team.url}/signin?token={team.token(kind='link')}"


def _bound(reader):
    Team(_serve(reader), reader.server).join(reader.repo, share=False)


def _invited_with_a_queued_run(reader):
    stand_in.install(reader.repo, reader.monkeypatch)
    reader.repo.commit("Wire the agent")
    team = Team(_serve(reader), reader.server)
    reader.repo.git("remote", "add", "origin", ORIGIN)
    reader.values["LINK"] = f"{team.url}/signin?token={team.token(kind='link')}"
    admin, member = team.browser("admin"), team.browser()
    playbook = form_of(admin.get("/playbooks/new"), "/playbooks/new") | {"name": "fixes"}
    admin.post("/playbooks/new", data=playbook)
    member.post("/playbook/issues", data={"name": "fixes", "json": _ISSUES})
    form = form_on(member, "/playbook/issue?name=fixes&number=485", "/playbook/queue")
    reader.values["RUN"] = member.post("/playbook/queue", data=form).headers["Location"].partition("id=")[2]


_STEPS = {
    "README.md": [_invited],
    "delivery.md": [_admitted, _attempted],
    "playbooks.md": [_agent_and_issues],
    "report.md": [_admitted, _attempted],
    "server.md": [_empty_server],
    "security.md": [_bound],
    "team.md": [_invited_with_a_queued_run],
}
