"""What is the same for every test is made once in a process, and then copied or shared."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

_SETTINGS = {
    "user.name": "Test",
    "user.email": "test@example.org",
    "maintenance.auto": "false",  # Or each commit starts another git, which finds nothing to do.
}
_routes = {}


def lay_empty_repository(root, env):
    for path, content in _empty_git_folder(env["PATH"]).items():
        if content is None:
            (root / path).mkdir()
        else:
            (root / path).write_bytes(content)


@cache
def _empty_git_folder(search_path):
    """Each path that `git init` makes but the sample hooks, with its bytes. A folder has None."""
    with tempfile.TemporaryDirectory() as folder:
        env = {"PATH": search_path, "HOME": folder, "GIT_CONFIG_NOSYSTEM": "1"}
        commands = [("init", "--initial-branch=main"), *(("config", *each) for each in _SETTINGS.items())]
        for command in commands:
            subprocess.run(["git", *command], cwd=folder, env=env, capture_output=True, check=True)
        paths = sorted(path for path in Path(folder).rglob("*") if path.suffix != ".sample")
        return {path.relative_to(folder): None if path.is_dir() else path.read_bytes() for path in paths}


def with_shared_routes(create_app):
    """FastAPI takes half a second to prepare an app's routes. They hold no state, so apps can share them."""

    def create(*arguments):
        app = create_app(*arguments)
        app.router.routes = list(_routes.setdefault(create_app, app.router.routes))
        return app

    return create
