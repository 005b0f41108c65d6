"""A project with something on every page, as the index job would leave it."""

import json

from hardwon.server.people.audit_log import Itself
from hardwon.server.projects import Project
from hardwon.store.layout import find_layout
from hardwon.team.push.files import shared_in
from hardwon.team.push.paths import PUSHED, TRUSTED
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON

ISSUES = json.dumps(
    [{"number": 7, "title": "Totals are off in src/cart/total.py"}, {"number": 8, "title": "WAIT"}]
)


def stock(team, repo):
    """Returns the ids of a `watching` lesson that is admitted, a `guarded` proposal and a `personal` one."""
    repo.write("src/cart/total.py", "import requests\nrequests.get(url)\n")
    repo.write("AGENTS.md", "# Money\n\nRound in `src/cart/total.py`, and/or call `requests.get`.\n")
    repo.write("docs/deploy.md", "# Deploying\n\nRun `src/cart/total.py` first.\n")
    repo.write(".hardwon/playbooks/fixes.yaml", "workflow:\n  agent: claude-code\n")
    repo.commit()
    ids = {
        "watching": repo.admit(
            "Keep totals in cents.", "--path", "src/cart/**", "--watch", "src/cart/total.py"
        ),
        "guarded": repo.json("add", TIMEOUT_LESSON, "--path", "src/**", "--severity", "must", *TIMEOUT_GUARD)[
            "id"
        ],
        "personal": repo.json("add", "Read the keys from /home/someone/keys before a release.")["id"],
        "skill": repo.json("skill", "new", "release", "--text", "Tag it, then publish.")["id"],
    }
    repo.run("review", "admit", ids["skill"])
    repo.run("profile", "protect", "src/cart/**")
    repo.run("profile", "recipe", "--file", "-", input="touch prepared\n")
    repo.run("profile", "scan")
    repo.commit()
    texts = shared_in(find_layout(str(repo.root)), (*PUSHED, *TRUSTED)).texts
    project = Project(team.project, team.workspace, "shop", "")
    with team.node.changing(project, Itself(team.workspace, "the index job"), "index") as change:
        change.take(texts, "index", lambda _: True)
    return ids
