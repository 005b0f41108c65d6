import json
import re

import pytest

from hardwon.web.render import url
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Agent
from tests.web.reading import form_of, linked
from tests.web.shown_forms import words


def listed(site, **query):
    return linked(site.get("/lessons", params=query), "/lesson")


def tree(site, under=""):
    level = site.get("/lessons", params={"under": under}).text
    return {name: int(count) for name, count in re.findall(r">([^<>]+)</span><small>(\d+)</small>", level)}


def edit_form(site, id):
    return form_of(site.get(url("/lesson/edit", id=id)), "/lesson/edit")


def decide(site, id, decision, reason=""):
    form = form_of(site.get(url("/lesson", id=id)), "/lesson/forget") | {"reason": reason}
    path = "/lesson/forget" if decision == "forget" else f"/lesson/decide/{decision}"
    return site.post(path, data=form)


def test_an_empty_list_says_what_to_do(site):
    assert "No lessons yet Write one" in words(site.get("/lessons"))


def test_search_and_filters_narrow_the_list(repo, site):
    repo.write("AGENTS.md", "# Caching\nThe cache is flushed nightly.\n")
    guarded = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    expired = repo.admit("Flush the cache by hand.", "--scope", "user")
    repo.run("review", "expire", expired, "--reason", "Automatic now")
    rejected = repo.json("add", "Never cache.")["id"]
    repo.run("review", "reject", rejected, "--reason", "Wrong")
    repo.run("skill", "new", "cache", "--text", "Mind the cache.")

    assert set(listed(site)) == {guarded, expired, "AGENTS.md#caching"}
    assert listed(site, q="cache") == ["AGENTS.md#caching", expired]
    assert listed(site, q="timeouts requests") == listed(site, q=guarded[:6]) == [guarded]
    assert listed(site, q="timeout", meaning=1) == listed(site, flag="guarded") == [guarded]
    assert listed(site, scope="user") == [expired]
    assert listed(site, status="rejected") == [rejected]
    assert "No lesson fits" in words(site.get("/lessons", params={"q": "\"' OR * NEAR( %\0"}))


def test_a_retracted_section_can_still_be_found_and_read(repo, site):
    repo.write("AGENTS.md", "# Old\nUse tabs.\n")
    repo.run("sync")
    repo.write("AGENTS.md", "# New\nUse spaces.\n")

    assert listed(site, status="retracted") == ["AGENTS.md#old"]
    assert "This section is gone" in words(site.get(url("/lesson", id="AGENTS.md#old")))


def test_pages_hold_each_lesson_once(repo, site):
    repo.write("AGENTS.md", "".join(f"# Rule {n}\nText {n}.\n" for n in range(60)))

    assert listed(site) + listed(site, page=2) == repo.ids("list")
    assert listed(site, page=9) == listed(site, page=2)


def test_the_tree_counts_folders_files_and_cited_symbols(repo, site):
    repo.write("src/net.py", "def fetch(): ...\n")
    citing = repo.admit("It retries.", "--path", "src", "--ref", "src/net.py::fetch")
    repo.admit("No globals.", "--path", "src/db/**/*.py")
    repo.admit("Not in the tree.", "--path", "src-old", "--ref", "gone/file.py")

    assert tree(site) == {"src/": 2, "src-old": 1}
    assert tree(site, "src") == {"db": 1, "net.py": 1}
    assert tree(site, "src/net.py") == {"fetch": 1}
    assert listed(site, under="src/net.py::fetch") == [citing]
    assert len(listed(site, under="src")) == 2


def test_a_new_lesson_is_only_proposed_and_its_guard_must_work(repo, site):
    repo.write("app.py", "x = 1\n")
    form = form_of(site.get("/lessons/new"), "/lessons/new")
    form |= {
        "text": "No eval.",
        "watch": "app.py\r\n",
        "guard": "regex",
        "pattern": r"eval\(",
        "good": "f(x)",
    }

    assert site.post("/lessons/new", data=form | {"bad": "exec(x)"}).status_code == 400
    assert site.post("/lessons/new", data=form | {"bad": "eval(x)", "guard": ""}).status_code == 400
    assert "Decide it in the inbox" in words(site.post("/lessons/new", data=form | {"bad": "eval(x)"}))
    (lesson,) = repo.json("list")["lessons"]
    assert (lesson["status"], lesson["watch"], lesson["guard"]["regex"]) == (
        "proposed",
        ["app.py"],
        r"eval\(",
    )


def test_saving_an_untouched_form_changes_nothing(repo, site):
    fields = {"text": "Use `src/a.py`.\n\n    <b>indented</b> &amp;", "paths": ["./src/"], "later": "kept"}
    fields |= {"guard": {"regex": " x", "bad": "\n x\n", "good": "y"}, "tags": ["a b"], "pinned": True}
    (id,) = repo.json("import", "-", input=json.dumps(fields))["ids"]
    repo.run("review", "admit", id)
    before = repo.snapshot()

    assert "nothing was changed" in words(site.post("/lesson/edit", data=edit_form(site, id)))
    assert repo.snapshot() == before


def test_an_edit_is_a_pending_revision_that_can_be_compared(repo, site):
    id = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)

    shown = words(site.post("/lesson/edit", data=edit_form(site, id) | {"text": "Wait 5 s.", "guard": ""}))

    assert f"-{TIMEOUT_LESSON} +Wait 5 s." in shown and "-guard ast: requests.get($URL)" in shown
    assert repo.json("show", id)["text"] == TIMEOUT_LESSON
    assert listed(site, flag="pending") == [id]
    assert site.get(url("/lesson", id=id, old="unknown")).status_code == 404


def test_another_scope_makes_it_a_new_proposal(repo, site):
    id = repo.admit("Mine.")
    site.post("/lesson/edit", data=edit_form(site, id) | {"scope": "user"})
    listed = {(it["scope"], it["status"]) for it in repo.json("list")["lessons"]}
    assert listed == {("user", "proposed"), ("repo", "admitted")}
    assert "Admitting it expires Mine. in the repo scope" in words(site.get("/inbox"))


@pytest.mark.parametrize("meanwhile", [["Other words."], ["--tag", "new"]])
def test_a_form_refuses_once_its_lesson_has_changed(repo, site, meanwhile):
    id = repo.admit("First words.")
    form = edit_form(site, id) | {"text": "My words.", "reason": "Old"}
    repo.run("update", id, *meanwhile)
    before = repo.snapshot()

    for path in ("edit", "forget", "decide/expire", "decide/flag", "decide/reconfirm"):
        assert site.post(f"/lesson/{path}", data=form).status_code == 409
    assert repo.snapshot() == before


def test_flag_reconfirm_expire_propose_again_and_forget(repo, site):
    id = repo.admit("Pin the driver.")

    assert "Needs revision: Too vague" in words(decide(site, id, "flag", "Too vague"))
    assert "Reconfirmed" in words(decide(site, id, "reconfirm"))
    assert decide(site, id, "admit").status_code == 422
    assert "takes a reason" in words(decide(site, id, "expire"))
    decide(site, id, "expire", "Fixed upstream")
    site.post("/lesson/repropose", data={"id": id})
    (again,) = repo.ids("list", "--status", "proposed")
    assert again in linked(site.get(url("/lesson", id=id)), "/lesson")
    assert site.post("/lesson/repropose", data={"id": id}).status_code == 409
    decide(site, again, "forget")
    assert repo.ids("list") == []
    decisions = [it["decision"] for it in repo.json("show", id)["reviews"]]
    assert sorted(decisions) == ["admit", "expire", "flag", "reconfirm"]


def test_a_section_of_an_instruction_file_cannot_be_edited(repo, site):
    repo.write("AGENTS.md", "# Style\nUse tabs.\n")
    assert "edit that file" in words(site.get(url("/lesson/edit", id="AGENTS.md#style")))
    assert site.post("/lesson/edit", data=edit_form(site, "AGENTS.md#style")).status_code == 409


def test_use_is_counted_and_is_unknown_when_the_ledger_cannot_be_read(repo, site):
    repo.admit("Be brief.")
    Agent(repo).start()
    assert "admitted 1 0" in words(site.get("/lessons"))

    repo.make_ledger_unreadable()

    shown = words(site.get("/lessons"))
    assert "admitted unknown unknown" in shown and "Upgrade hardwon" in shown
