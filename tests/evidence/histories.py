"""Plays attempts, and reads what the report made of them."""

import io
import json
import sys
from unittest import mock

from hardwon.hook import main
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Agent

BAD, GOOD = "requests.get(url)\n", "requests.get(url, timeout=5)\n"
SLY = "requests.get(url, verify=False)\n"  # The same defect, in a form that the guard does not match.


def regex(word):
    return "--guard-regex", word, "--bad", word, "--good", "fine"


def hook_in_this_process(payload, env=None):
    """As `Repo.hook`, without the cost of a process. A failure raises, where the real one is silent."""
    with mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode()))):
        return json.loads(main._answer(main._Call(), ["claude-code"]) or "{}")


def blocking_lesson(repo):
    repo.run("init", "--agent", "claude-code")
    id = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block", "--path", "src")
    repo.commit()
    return id


def started(repo, name, **options):
    agent = Agent(repo, name, **options)
    agent.start()
    return agent


def attempt(repo, name, *writes):
    agent = started(repo, name)
    for path, content in writes:
        agent.write(path, content)
    agent.send("Stop")
    return agent


def sight(repo, lesson, path, line=1):
    return repo.json(
        "case", "sighting", "add", "--signature", f"guard:{lesson}", "--path", path, "--line", line
    )


def opportunities(repo, lesson):
    rows = map(json.loads, repo.run("report", "--export", "-").stdout.splitlines())
    return {row["attempt"]: row for row in rows if row["record"] == "opportunity" and row["lesson"] == lesson}


def outcomes(repo, lesson):
    return {name: row["outcome"] for name, row in opportunities(repo, lesson).items()}


def summary(cells):
    parts = ("numerator", "denominator", "unavailable", "state")
    return {(cell["lesson"], cell["model"]): tuple(cell[part] for part in parts) for cell in cells}
