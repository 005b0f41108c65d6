"""The user's own client as a drafter. It proposes through our MCP server, so its work is kept as it goes."""

from __future__ import annotations

import os
import sys
import tempfile
import time
from collections.abc import Callable

from hardwon.agents import confined, headless, registry
from hardwon.core.errors import HardwonError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten
from hardwon.store.layout import user_folder
from hardwon.system import files
from hardwon.system.git.run import environment
from hardwon.system.streaming import stream

TOOLS = ("list_tracked", "read_tracked", "grep_tracked", "try_guards", "propose_guards")
_PASSED_ON = (
    "HARDWON_HOME",
    "HARDWON_EMBEDDINGS",
    "HARDWON_MODEL_DIR",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "PYTHONPATH",
)
_HOW_TO_READ = (
    "You are not in the repository and have no shell. "
    "See it with the tools `list_tracked`, `read_tracked` and `grep_tracked`."
)


def run_client(agent: str, root: str, brief: str, seconds: float, on_line: Callable[[str], None]) -> str:
    """Returns the last thing that the client said. Raises if it failed or was late."""
    title = registry.client(agent).TITLE
    launch = confined.launch(agent, _server(root))
    deadline = time.monotonic() + seconds
    last_words = ""

    def heard(line: str) -> None:
        nonlocal last_words
        for text in headless.progress(agent, line):
            last_words = shorten(redact(text), 300)
            on_line(last_words)

    # Clients read settings in the folders above, and anyone can write to the system's temporary one.
    os.makedirs(user_folder(), exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix="drafting-", dir=user_folder(), ignore_cleanup_errors=True
    ) as folder:
        for path, text in launch.files.items():
            files.write_atomically(os.path.join(folder, path), text.encode(), durable=False)
        allowed = environment()  # Without what would point git at the repository.
        env = {name: value for name, value in os.environ.items() if name in allowed}
        status = stream(
            headless.command(agent, launch.arguments),
            folder,
            env | {"PWD": folder, **launch.env},
            f"{brief}\n\n{_HOW_TO_READ}\n",
            heard,
            lambda: time.monotonic() > deadline,
        )
    if status is None:
        raise HardwonError(
            f"{title} did not finish within {seconds:g} s, and was stopped.", "Allow it more with --timeout."
        )
    if status:
        said = f": {last_words.rstrip('.')}" if last_words else ""
        raise HardwonError(
            f"{title} exited with status {status}{said}.", "Check that it is signed in and up to date."
        )
    return last_words


def _server(root: str) -> confined.Server:
    # Some clients give their servers next to no environment.
    env = {name: value for name, value in os.environ.items() if name in _PASSED_ON}
    return confined.Server(
        sys.executable, ["-P", "-m", "hardwon", "mcp", "--drafting", "-C", root], env, TOOLS
    )
