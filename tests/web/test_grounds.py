"""A card shows the words behind a drafted lesson, and nothing else does."""

import json

from tests.learn.by_model_support import lines
from tests.learn.reviews_support import SITE, comment


def test_the_words_are_on_both_cards_and_in_nothing_that_leaves_the_device(repo, site, monkeypatch):
    comments = [comment(1, 1, "<b>zebra</b> clock"), comment(2, 2, "zebra", html_url="javascript:go()#2")]
    listed = repo.json("learn", "--reviews", "-", "--brief", input=json.dumps(comments))["comments"]
    draft = {"from": [each["key"] for each in listed], "text": "Use the clock."}
    repo.write(repo.root.parent / "drafts.jsonl", lines(draft))
    (id,) = repo.json("import", repo.root.parent / "drafts.jsonl", "--yes")["ids"]

    page = site.get("/inbox", params={"id": id}).text
    assert "Needed in 2 pull requests." in page and "&lt;b&gt;zebra&lt;/b&gt; clock" in page
    assert f'href="{SITE}/pull/1#discussion_r1"' in page and 'href="javascript' not in page

    for name in ("can_ask", "has_screen"):
        monkeypatch.setattr(f"hardwon.cli.terminal.console.Console.{name}", True)
    monkeypatch.setattr("click.getchar", lambda: "a")
    card = repo.run("review").stdout
    assert "Needed in 2 pull requests." in card and "<b>zebra</b> clock" in card

    assert repo.json("show", id)["status"] == "admitted"
    assert "zebra" not in repo.run("export").stdout + repo.run("show", id, "--json").stdout
    state = (path for path in repo.root.rglob("*") if path.is_file() and b"zebra" in path.read_bytes())
    assert [(path.relative_to(repo.root).as_posix(), path.stat().st_mode & 0o777) for path in state] == [
        (".git/hardwon/handed-out.json", 0o600)
    ]
