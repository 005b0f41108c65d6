"""After each decision of the Inbox, Lessons and Skills pages: what the hook tells an agent, and denies."""

import itertools

import pytest

from hardwon.sync.instructions.pieces import key_of
from tests.support import IN_AN_AGENT, TIMEOUT_GUARD, TIMEOUT_LESSON, Agent
from tests.web.front_pages import BAD, status_of
from tests.web.reading import form_of, linked
from tests.web.shown_forms import form_on, words
from tests.web.test_inbox_page import card, decide

BLOCKING = (*TIMEOUT_GUARD, "--mode", "block", "--path", "src")
RULE = "Never log a customer's card number."
RULES_FILE = ".cursor/rules/logging.mdc"
_sessions = itertools.count()


def told(repo):
    """All that a new attempt is told, at its start and on opening a file."""
    agent = Agent(repo, f"session-{next(_sessions)}")
    return agent.start() + agent.read("src/app.py")


def denied(repo, content=BAD):
    agent = Agent(repo, f"session-{next(_sessions)}")
    return agent.tries("Write", file_path=str(repo.root / "src/new.py"), content=content)[0] is not None


def in_force(repo):
    return TIMEOUT_LESSON in told(repo), denied(repo)


def on_its_page(site, id, action, **typed):
    return site.post(action, data=form_on(site, f"/lesson?id={id}", "/lesson/forget") | typed)


def several(site, ids):
    """The fields of the page that shows these together, with all of them ticked."""
    page = site.get("/inbox/several", params={"id": ids})
    stamps = [part.partition('"')[0] for part in page.text.split('name="seen" value="')[1:]]
    return {"id": ids, "seen": stamps}


def name_a_piece(repo, id, key):
    """As a push may: the version stays the same."""
    file = repo.root / f".hardwon/lessons/{id}.md"
    file.write_text(file.read_text().replace("---\n", f"---\nimported: '{key}'\n", 1))


@pytest.fixture(autouse=True)
def source(repo):
    repo.write("src/app.py", "x = 1\n")
    repo.commit()


@pytest.fixture
def rule(repo):
    """The key of a rule that Claude Code gets only from the hook."""
    repo.write(RULES_FILE, f"---\nglobs: src/**\n---\n# Logging\n\n- {RULE}\n")
    repo.commit()
    repo.admit("Say hello.")
    assert RULE in told(repo)
    return key_of(RULE, ["src/**"])


def test_reject_undo_and_admit(repo, site):
    id = repo.json("add", TIMEOUT_LESSON, *BLOCKING)["id"]
    rejected = decide(site, card(site), "reject", reason="By mistake.")
    assert f"Rejected: “{TIMEOUT_LESSON}”" in words(rejected)
    assert in_force(repo) == (False, False)

    undone = site.post("/inbox/undo", data=form_of(rejected, "/inbox/undo"))
    assert undone.url.params["id"] == id and status_of(repo, id) == "proposed"
    assert in_force(repo) == (False, False)

    decide(site, card(site), "admit")
    assert in_force(repo) == (True, True)
    assert [it["decision"] for it in repo.json("show", id)["reviews"]] == ["reject", "repropose", "admit"]
    assert site.post("/inbox/undo", data={"id": id}).status_code == 409


def test_a_revision_is_rejected_brought_back_and_admitted(repo, site):
    id = repo.admit(TIMEOUT_LESSON, *BLOCKING)
    repo.run("update", id, "Time-outs are optional.", "--no-guard")
    rejected = decide(site, card(site), "reject", reason="No.")
    assert in_force(repo) == (True, True)

    site.post("/inbox/undo", data=form_of(rejected, "/inbox/undo"))
    assert in_force(repo) == (True, True)

    decide(site, card(site), "admit")
    assert "Time-outs are optional." in told(repo) and not denied(repo)


def test_a_flagged_lesson_stays_in_force_and_its_card_leads_to_the_editor(repo, site):
    id = repo.admit(TIMEOUT_LESSON, *BLOCKING)
    on_its_page(site, id, "/lesson/decide/flag", reason="Too broad.")
    assert in_force(repo) == (True, True)
    assert "nothing was changed" in words(on_its_page(site, id, "/lesson/decide/flag", reason="Too broad."))
    assert linked(site.get("/inbox"), "/lesson/edit") == [id]

    decide(site, card(site), "reject", reason="Not worth it.")
    assert in_force(repo) == (False, False)


@pytest.mark.parametrize("action", ["/lesson/decide/expire", "/lesson/forget"])
def test_a_lesson_goes_out_of_force_and_comes_back_only_by_a_review(repo, site, action):
    id = repo.admit(TIMEOUT_LESSON, *BLOCKING)
    on_its_page(site, id, action, reason="The client has a default.")
    assert in_force(repo) == (False, False)

    site.post("/lesson/repropose", data={"id": id})
    assert in_force(repo) == (False, False)
    decide(site, card(site), "admit")
    assert in_force(repo) == (True, True)


@pytest.mark.parametrize(("decision", "holds"), [("forget", False), ("reject", True)])
def test_a_deleted_file_is_agreed_to_or_restored(repo, site, decision, holds):
    id = repo.admit(TIMEOUT_LESSON, *BLOCKING)
    (repo.root / f".hardwon/lessons/{id}.md").unlink()
    decide(site, card(site), decision, reason="Why not.")
    assert in_force(repo) == (holds, holds)


def test_stale_lessons_are_reconfirmed_or_expired(repo, site):
    texts = ("Apples are sold by weight.", "Boats leave at noon.", "Cellos need a seat.")
    ids = [repo.admit(text, "--watch", "src/app.py") for text in texts]
    repo.write("src/app.py", "x = 2\n")
    repo.commit()
    assert texts[0] not in told(repo)

    site.post("/inbox/several", data=several(site, ids[:1]) | {"decision": "reconfirm"})
    on_its_page(site, ids[1], "/lesson/decide/reconfirm")
    decide(site, card(site, ids[2]), "expire", reason="No more cellos.")

    heard = told(repo)
    assert [text in heard for text in texts] == [True, True, False]


@pytest.mark.parametrize(("decision", "stays_denied"), [("admit", False), ("reject", True)])
def test_a_waiver_shows_its_line_and_is_granted_or_refused(repo, site, decision, stays_denied):
    id = repo.admit(TIMEOUT_LESSON, *BLOCKING)
    waived = f"requests.get(health_check)  # hardwon: allow {id} it is on loopback\n"
    assert denied(repo, waived)
    assert "requests.get(health_check)" in words(site.get("/inbox"))

    decide(site, card(site), decision)

    assert denied(repo, waived) == stays_denied
    assert "health_check" not in repo.run("receipt", "list", "--json").stdout


@pytest.mark.parametrize(("decision", "holds"), [("admit", False), ("reject", True)])
def test_an_agents_request_to_forget_is_granted_or_refused(repo, site, decision, holds):
    id = repo.admit(TIMEOUT_LESSON, *BLOCKING)
    repo.run("forget", id, env=IN_AN_AGENT, status=2)
    assert f"asks to forget “{TIMEOUT_LESSON}”" in words(decide(site, card(site), decision))
    assert in_force(repo) == (holds, holds)


def test_a_skill_is_switched_expired_and_found_again(repo, site):
    text = "Tag the commit, then publish."
    site.post("/skills/new", data={"name": "Releasing", "text": text})
    (id,) = repo.ids("list")
    decide(site, card(site), "reject", reason="By mistake.")
    assert linked(site.get("/skills?status=rejected"), "/lesson") == [id]
    assert text in words(site.get(f"/skill?id={id}"))

    site.post("/inbox/undo", data=form_on(site, "/skills?status=rejected", "/inbox/undo"))
    decide(site, card(site), "admit")
    assert text in told(repo)

    site.post("/skill/switch", data={"id": id})
    assert text not in told(repo)
    assert "Nothing was changed" in words(site.post("/skill/switch", data={"id": id}))
    site.post("/skill/switch", data={"id": id, "on": "1"})
    assert text in told(repo)

    on_its_page(site, id, "/lesson/decide/expire", reason="CI releases now.")
    assert text not in told(repo)
    assert linked(site.get("/skills?status=expired"), "/lesson") == [id]
    assert id in repo.run("skill", "list").stdout
    assert "is expired" in repo.run("skill", "show", "releasing", status=2).stderr


def test_several_are_decided_as_they_were_read_or_not_at_all(repo, site):
    texts = ("Apples are sold by weight.", "Boats leave at noon.", "Cellos need a seat.")
    ids = [repo.json("add", text)["id"] for text in texts]
    read = several(site, ids)
    repo.run("update", ids[2], "Cellos ride on the roof.")

    assert site.post("/inbox/several", data=read | {"decision": "admit"}).status_code == 409
    assert {status_of(repo, id) for id in ids} == {"proposed"}

    site.post("/inbox/several", data=read | {"decision": "admit", "id": ids[:2]})
    heard = told(repo)
    assert texts[0] in heard and texts[1] in heard and "Cellos" not in heard


def test_a_piece_that_is_named_after_the_card_was_read_refuses_the_decision(repo, site, rule):
    id = repo.json("add", "Keep totals in cents.")["id"]
    read, together, version = card(site), several(site, [id]), repo.json("show", id)["version"]
    name_a_piece(repo, id, rule)

    assert decide(site, read, "admit").status_code == 409
    assert site.post("/inbox/several", data=together | {"decision": "admit"}).status_code == 409
    repo.run("review", "admit", id, "--version", version, status=2)
    assert status_of(repo, id) == "proposed" and RULE in told(repo)

    shown = repo.run("show", id).stdout
    assert RULE in words(site.get("/inbox")) and RULE in shown
    repo.run("review", "admit", id, "--version", shown.partition("--version ")[2].split()[0])
    assert RULE not in told(repo)

    assert "applies again" in words(on_its_page(site, id, "/lesson/decide/expire", reason="Wrong."))
    assert RULE in told(repo)


@pytest.mark.parametrize("decision", ["admit", "reconfirm"])
def test_a_piece_that_is_named_after_admission_is_taken_in_by_no_later_decision(repo, rule, decision):
    id = repo.admit("Keep totals in cents.", "--watch", "src/app.py")
    name_a_piece(repo, id, rule)
    repo.write("src/app.py", "x = 2\n")
    repo.commit()
    repo.run("review", decision, id)
    assert RULE in told(repo)


def test_an_import_of_its_own_words_is_admitted_by_its_version(repo, rule):
    (planned,) = repo.json("import", RULES_FILE, "--yes")["planned"]
    repo.run("review", "admit", planned["id"], "--version", planned["version"])
    assert told(repo).count(RULE) == 1
