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
    assert [step["name"] for step in demo["steps"]] == [
        "rules",
        "learn",
        "replay",
        "admit",
        "block",
        "report",
    ]
    assert list(home.iterdir()) == []
    demo_repo = Repo(Path(demo["repository"]), env)
    replayed = demo["steps"][2]["output"]
    assert "Still broken. Make it block" in replayed and "Broken less since it was written" in replayed
    [row] = demo_repo.json("report", "--lesson", demo["lesson"], env=env)["rules"]
    periods = [(row[name]["broken"], row[name]["applied"]) for name in ("before", "written", "guarded")]
    assert (periods, row["guarded"]["mended"]) == ([(12, 16), (10, 16), (1, 1)], 1)
    receipts = demo_repo.json("receipt", "list", "--kind", "guard-ran", env=env)["receipts"]
    assert [each["lesson"] for each in receipts if each.get("denied")] == [demo["lesson"]]


def test_the_demo_says_that_it_is_made_up_and_cleans_up(repo, tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
    assert "made up" in repo.run("demo").stdout.split("\n")[0]
    assert (list((tmp_path / "scratch").iterdir()), repo.snapshot()) == ([], {})
