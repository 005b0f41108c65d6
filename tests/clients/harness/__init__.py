"""Drives real coding agents against a scripted model, with no network.

    def test_a_read_reaches_the_model(client, repo):
        repo.write("a.py", "limit = 7\\n")
        run = client.run(repo, "Look around", [Read("a.py"), Child([Shell("ls")]), Say("Done")])
        assert "limit = 7" in run.after(0)
        assert "a.py" in run.children[0].after(0)

`scripts/install-clients` installs the clients.
"""

import pytest

from tests.clients.harness.drivers.claude_code import ClaudeCode
from tests.clients.harness.drivers.cline import Cline
from tests.clients.harness.drivers.codex import Codex
from tests.clients.harness.drivers.copilot import Copilot
from tests.clients.harness.drivers.gemini import Gemini
from tests.clients.harness.drivers.opencode import OpenCode
from tests.clients.harness.steps import Call, Child, Compact, Edit, Mcp, Read, Say, Shell, Write

__all__ = ["DRIVERS", "Call", "Child", "Compact", "Edit", "Mcp", "Read", "Say", "Shell", "Write", "only"]

DRIVERS = {driver.name: driver for driver in (ClaudeCode, Codex, Gemini, Copilot, OpenCode, Cline)}


def only(*names):
    """Runs a test with these clients instead of all."""
    return pytest.mark.parametrize("client", names, indirect=True)
