from hardwon.store.layout import find_layout
from hardwon.store.spool import events
from tests.support import Agent


def test_an_attempts_receipts_do_not_drown_in_installed_ones(repo):
    lesson = repo.admit("Keep commits small.")
    repo.run("init", "--agent", "claude-code")
    Agent(repo).start()
    repo.write("docs/AGENTS.md", "".join(f"## Rule {n}\nMind step {n}.\n\n" for n in range(120)))

    listed = repo.json("receipt", "list")
    assert (len(listed["receipts"]), listed["total"]) == (50, 122)
    assert [(it["kind"], it["lesson"]) for it in listed["receipts"] if it["attempt"]] == [
        ("delivered", lesson)
    ]
    assert len(repo.run("receipt", "list").stdout.splitlines()) == 5
    assert repo.run("receipt", "list", "--kind", "installed", "--limit", 200).stdout.count("installed") == 121


def test_a_receipt_that_credits_nobody_says_why(repo):
    about = {"unattributed": "no hook named the caller", "lessons": [{"lesson": "abc", "version": "1"}]}
    events.record(find_layout(repo.root), None, "retrieved", channel="mcp", **about)
    assert "nobody" in (printed := repo.run("receipt", "list").stdout)
    assert "mcp; no hook named the caller" in printed


def test_show_takes_the_latest_session_and_credits_no_parent_for_its_child(repo):
    assert "No attempt is recorded" in repo.run("receipt", "show", status=2).stderr
    lesson = repo.admit("Escape every page.", "--path", "web")
    repo.run("init", "--agent", "claude-code")
    Agent(repo, "earlier").start()
    Agent(repo, "later").start()
    Agent(repo, "later", "child").read("web/page.js")

    shown = repo.json("receipt", "show")
    assert (shown["attempt"], shown["children"], shown["lessons"]) == ("later", ["child@later"], [])
    (steps,) = repo.json("receipt", "show", "--lesson", lesson)["lessons"]
    assert steps["installed"]["at"]
    assert (steps["delivered"]["at"], steps["delivered"]["reason"]) == (
        None,
        "no hook gave it to this attempt",
    )
    (steps,) = repo.json("receipt", "show", "chi")["lessons"]
    assert (steps["lesson"], steps["delivered"]["channel"]) == (lesson, "hook")
    assert "the client named no transcript" in repo.run("receipt", "show", "chi").stdout
    assert "No attempt has the id" in repo.run("receipt", "show", "nobody", status=2).stderr


def test_a_lesson_that_the_client_loads_itself_is_not_called_undelivered(repo):
    repo.write("CLAUDE.md", "## Style\nKeep commits small.\n")
    repo.run("init", "--agent", "claude-code")
    Agent(repo).start()
    (steps,) = repo.json("receipt", "show", "--lesson", "CLAUDE.md#style")["lessons"]
    assert steps["installed"]["channel"] == "native"
    assert steps["delivered"]["reason"] == "the client loads it by itself"
    assert steps["exposed"]["reason"] == "the client did not report loading it"
