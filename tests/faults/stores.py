"""A repository with something in each store, and the answers that a hook must give in it."""

import json

from tests.support import Agent

BAD = "eval(x)\n"
GUARD = ("--guard-regex", r"eval\(", "--bad", "eval(x)", "--good", "int(x)", "--mode", "block")


def furnish(repo):
    """Returns the id of the lesson that blocks BAD."""
    repo.write("CLAUDE.md", "## Native\nClaude loads this by itself.\n")
    repo.write("pay/AGENTS.md", "## Refunds\nNever refund an invoice twice.\n")
    repo.write("pay/refund.py", "LIMIT = 1\n")
    repo.run("init", "--agent", "claude-code")
    lesson = repo.admit("Never evaluate input.", "--path", "pay/**", *GUARD)
    repo.commit()
    repo.run("sync")
    return lesson


def answers_rightly(repo, session):
    """One attempt: it is told once, denied once, and sent back for what it wrote through the shell."""
    agent = Agent(repo, session)
    agent.start()
    assert "Never refund an invoice twice." in agent.read("pay/refund.py")
    assert agent.read("pay/refund.py") == ""
    assert "Never evaluate input." in agent.write("pay/a.py", BAD)
    around = agent.generates("pay/around.py", "y = eval(z)\n")
    assert "Never evaluate input." in agent.send("Stop")["reason"]
    around.unlink()


def write_import(path, count):
    path.write_text("".join(json.dumps({"text": f"Rule {n} holds."}) + "\n" for n in range(count)))
    return path


def counted(report):
    return [(cell["numerator"], cell["denominator"], cell["unavailable"]) for cell in report["cells"]]
