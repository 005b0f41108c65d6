"""The two ways in which people install hardwon, each into an empty environment outside the checkout."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import clean_environment

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]
CHECKOUT = Path(__file__).parents[2]


def run(*argv, status=0, **options):
    done = subprocess.run(list(map(str, argv)), capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def installed(folder, requirement):
    """A function that runs that environment's `hardwon`, which knows nothing of the checkout."""
    run(sys.executable, "-m", "venv", folder / "venv")
    programs = folder / "venv/bin"
    run(
        programs / "pip",
        "install",
        "--quiet",
        "--constraint",
        CHECKOUT / "constraints.txt",
        requirement,
        cwd=folder,
    )
    env = clean_environment(folder / "home") | {"PATH": f"{programs}:/usr/bin:/bin"}
    return lambda *args, **options: json.loads(
        run(programs / "hardwon", *args, "--json", cwd=folder, env=env, **options)
    )


def assert_demo_runs(hardwon):
    assert any("hardwon refused this" in step["output"] for step in hardwon("demo")["steps"])


def files_under(package):
    return {it.relative_to(package) for it in package.rglob("*") if it.is_file() and it.suffix != ".pyc"}


def test_a_wheel_has_every_file_and_runs_the_demo_and_a_server(tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT)
    [wheel] = tmp_path.glob("hardwon-*.whl")
    hardwon = installed(tmp_path, f"{wheel}[server]")
    [package] = tmp_path.glob("venv/lib/*/site-packages/hardwon")
    assert files_under(package) == files_under(CHECKOUT / "src/hardwon")
    assert_demo_runs(hardwon)
    assert hardwon("server", "init")["token"].startswith("hwt_")


def test_an_install_from_a_git_url_runs_the_demo_without_the_servers_libraries(tmp_path):
    hardwon = installed(tmp_path, f"git+{CHECKOUT.as_uri()}")
    assert_demo_runs(hardwon)
    assert "[server]" in hardwon("server", "init", status=2)["error"]["next_action"]
    assert "team login" in hardwon("team", "projects", status=2)["error"]["next_action"]
