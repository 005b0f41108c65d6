import pytest

from tests.support import Agent


@pytest.fixture
def agent(repo):
    """Claude Code, in a repository whose CLAUDE.md makes it leave every AGENTS.md to the hook."""
    repo.write("CLAUDE.md", "## Native\nClaude loads this by itself.\n")
    repo.write("AGENTS.md", "## Releases\nTag from main only.\n")
    repo.write("pay/AGENTS.md", "## Refunds\nNever refund an invoice twice.\n")
    repo.write("pay/refund.py", "import requests\n\nLIMIT = 1\n")
    repo.run("init", "--agent", "claude-code")
    return Agent(repo)
