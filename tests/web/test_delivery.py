import html

from hardwon.store.layout import find_layout
from hardwon.store.ledger.database import open_ledger
from hardwon.web.render import url
from tests.evidence.test_arrival import Session, context
from tests.support import Agent
from tests.web.reading import linked
from tests.web.shown_forms import words


def test_the_preview_holds_the_exact_text_and_why_the_rest_is_left_out(repo, site):
    repo.admit("Use <b>UTC</b>.", "--path", "src")
    waiting = repo.json("add", "Use local time.", "--path", "src")["id"]

    shown = site.get(url("/delivery", path="src/app.py", why=waiting))

    assert repo.json("preview", "--path", "src/app.py")["text"] in html.unescape(shown.text)
    assert "Selected 1" in words(shown) and "Left out: unreviewed 1" in words(shown)
    assert repo.json("preview", "--path", "src/app.py", "--why", waiting)["reason"] + "." in words(shown)


def test_the_preview_shows_what_the_budget_trimmed(repo, site):
    repo.write("AGENTS.md", "".join(f"# Rule {n}\n{f'word{n} ' * 400}\n" for n in range(8)))
    trimmed = repo.json("preview")["trimmed"]
    assert trimmed and f"Trimmed, over budget {len(trimmed)}" in words(site.get("/delivery"))


def test_a_preview_that_cannot_be_made_never_looks_empty(site):
    assert "It is told nothing" in words(site.get("/delivery"))
    for query in ({"path": "../elsewhere"}, {"agent": "nobody"}, {"why": "nothing"}, {"consumer": "x"}):
        shown = site.get("/delivery", params=query)
        assert 'role="alert"' in shown.text and "It is told nothing" not in shown.text


def test_the_preview_of_a_path_shows_what_the_start_already_told(repo, site):
    repo.admit("Be brief.")
    told = Agent(repo).start()

    shown = site.get(url("/delivery", path="src/app.py"))

    assert told in html.unescape(shown.text) and "It is told nothing" not in shown.text
    assert "is told nothing more" in repo.run("preview", "--path", "src/app.py").stdout
    assert repo.json("preview", "--path", "src/app.py")["told_at_start"] == told


def test_an_attempt_shows_its_steps_its_text_and_its_child(repo, site):
    assert "No attempt is recorded yet" in words(site.get("/delivery/attempts"))
    repo.run("init", "--agent", "claude-code")
    repo.admit("Be brief.")
    told = Agent(repo).start()
    Agent(repo, child="helper").start()

    parent, child = linked(site.get("/delivery/attempts"), "/delivery/attempt")
    shown = site.get(url("/delivery/attempt", id=parent))

    (lesson,) = repo.json("receipt", "show", parent)["lessons"]
    assert f"✓ hook ✓ hook at start {lesson['exposed']['reason']}" in words(shown)
    assert told in html.unescape(shown.text)
    assert linked(shown, "/delivery/attempt") == [child]
    assert linked(site.get(url("/delivery/attempt", id=child)), "/delivery/attempt") == [parent]
    assert "Nothing changed" in words(site.post("/delivery/transcripts"))
    assert site.get("/delivery/attempt?id=nobody").status_code == 404


def test_an_attempts_exact_text_holds_the_refusals_that_name_no_lesson(repo, site):
    repo.write("migrations/1.sql", "")
    repo.run("profile", "protect", "migrations")
    repo.commit()
    agent = Agent(repo)
    start = agent.whole_start()
    said = [agent.write(path, "x") for path in ("migrations/1.sql", ".hardwon/config.toml")]

    shown = html.unescape(site.get(url("/delivery/attempt", id="session-1")).text)

    assert all(reason and reason in shown for reason in said)
    assert repo.json("preview", "--attempt", "session-1")["text"] == "\n\n".join([start, *said])


def test_channels_show_drift_conflicts_and_expiry(repo, site):
    repo.run("init", "--agent", "codex")
    repo.write("app.py", "x = 1\n")
    repo.commit()
    repo.admit("Ours.", "--name", "style")
    repo.admit("Mine.", "--name", "style", "--scope", "user")
    old = repo.admit("Old.")
    repo.admit("Watching.", "--watch", "app.py")
    repo.run("export", "--block")
    repo.run("review", "expire", old, "--reason", "Past")
    repo.write("app.py", "x = 2\n")
    repo.commit()

    shown = words(site.get("/delivery/channels"))

    assert "Claude Code not wired" in shown and "Codex wired" in shown
    assert "AGENTS.md out of date" in shown
    assert "Ours. The repo one is shadowed by the user one" in shown
    assert "Watching. Stale:" in shown and "Old. Expired" in shown
    assert "Every file says what is in force." in words(site.post("/delivery/channels"))
    repo.run("export", "--check")
    assert "Nothing changed" in words(site.post("/delivery/channels"))


def test_updating_the_files_takes_an_expired_lesson_from_an_agent_that_loads_them(repo, site):
    old = repo.admit("Deploy on Fridays.")
    repo.run("export", "--block")
    repo.run("review", "expire", old, "--reason", "Past")
    repo.admit("Deploy on Mondays.")
    file = repo.root / "AGENTS.md"
    assert "Fridays" in file.read_text()

    assert "Updated 1 file" in words(site.post("/delivery/channels"))

    assert "Mondays" in file.read_text() and "Fridays" not in file.read_text()


def test_reading_transcripts_records_what_arrived(repo, site):
    def exposed():
        with open_ledger(find_layout(str(repo.root))) as ledger:  # A command would read transcripts itself.
            return ledger.count(("exposed",), lesson=session.lesson)

    session = Session(repo)
    session.writes(context(session.told))
    assert exposed() == 0

    assert "Read 1 transcript" in words(site.post("/delivery/transcripts"))
    assert exposed() == 1
    assert "Nothing changed" in words(site.post("/delivery/transcripts"))


def test_a_transcript_that_cannot_be_read_is_not_said_to_be_read(repo, site):
    Session(repo).file.write_text("This is no transcript.\n")
    said = words(site.post("/delivery/transcripts"))
    assert "1 transcript could not be read" in said and "Read 1 transcript" not in said
