import json
import subprocess
import sys
from pathlib import Path

from tests.support import IN_AN_AGENT, Repo, clean_environment


def test_the_demo_runs_the_loop_from_an_agents_shell_and_touches_only_its_folder(tmp_path):
    home, scratch = tmp_path / "home", tmp_path / "scratch"
    scratch.mkdir()
    env = clean_environment(home) | {"PATH": "/usr/local/bin:/usr/bin:/bin", "TMPDIR": str(scratch)}
    argv = [sys.executable, "-m", "hardwon", "demo", "--json", "--keep"]
    done = subprocess.run(argv, cwd=home, env=env | IN_AN_AGENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    demo = json.loads(done.stdout)
    assert [step["name"] for step in demo["steps"]] == ["fix", "learn", "admit", "block", "receipts"]
    assert list(home.iterdir()) == []
    demo_repo = Repo(Path(demo["repository"]), env)
    assert "timeout" in (demo_repo.root / "app/refunds.py").read_text()
    receipts = demo_repo.json("receipt", "list", "--kind", "guard-ran", env=env)["receipts"]
    assert [each["lesson"] for each in receipts if each.get("denied")] == [demo["lesson"]]


def test_the_demo_says_that_it_is_made_up_and_cleans_up(repo, tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
    assert "made up" in repo.run("demo").stdout.split("\n")[0]
    assert (list((tmp_path / "scratch").iterdir()), repo.snapshot()) == ([], {})
