import html
import re

from tests.learn.fix_support import answer, key_for, lessons, marks, mend_lookup
from tests.learn.sweep_support import report
from tests.support import IN_AN_AGENT
from tests.web.front_pages import come_back, links, status_of
from tests.web.shown_forms import words


def card(site, id=""):
    """The fields of the open card's form."""
    form = site.get("/inbox", params={"id": id}).text.partition('action="/inbox/decide"')[2]
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form.partition("</form>")[0])
    return {name: [html.unescape(it) for each, it in fields if each == name] for name, _ in fields}


def decide(site, fields, decision, **more):
    return site.post("/inbox/decide", data=fields | {"decision": decision} | more)


def test_a_decision_moves_on_to_the_next_card_and_then_to_the_start(repo, site):
    first, second, third = (repo.json("add", text)["id"] for text in ("Apples.", "Boats.", "Cellos."))
    assert decide(site, card(site, second), "admit").url.params["id"] == third
    after = decide(site, card(site, third), "reject", reason="No.")
    assert "Apples." in words(after) and "1 of 1" in words(after)
    assert [status_of(repo, id) for id in (first, second, third)] == ["proposed", "admitted", "rejected"]
    assert "does not wait here" in words(site.get(f"/inbox?id={second}"))
    assert card(site, second) == {}


def test_a_card_that_changed_since_it_was_read_is_refused(repo, site):
    lesson = repo.admit("Retry twice.")
    repo.run("update", lesson, "Retry once.")
    assert "-Retry twice. +Retry once." in words(site.get("/inbox"))
    read = card(site)
    repo.run("update", lesson, "Never retry.")

    assert decide(site, read, "admit").status_code == 409
    assert decide(site, {"id": lesson}, "admit").status_code == 409
    assert repo.json("show", lesson)["text"] == "Retry twice."


def test_the_count_agrees_with_the_list_before_and_after_it_is_opened(repo, site):
    def counted():
        before = site.get("/waiting").json()["waiting"]
        listed = {address for _, address in links(site.get("/inbox"), "/inbox?id=") if "whole" not in address}
        assert before == len(listed) == site.get("/waiting").json()["waiting"]
        return before

    assert counted() == 0
    come_back(repo)
    assert counted() == 1
    report(repo, [1, 2, 3], rule="B006")  # The sweep drafts a lesson and a skill, which are one item.
    assert counted() == 2
    repo.run("review", "admit", repo.json("add", "Asked for.")["id"], env=IN_AN_AGENT, status=2)
    assert counted() == 3
    assert "is reopened" in words(decide(site, card(site), "admit"))


def test_one_part_of_the_sweeps_pair_can_be_admitted(repo, site):
    report(repo, [1, 2, 3])
    assert "seen 3 times" in words(site.get("/inbox"))
    fields = card(site)
    assert "Nothing waits" in words(decide(site, fields, "admit:skill"))
    assert [status_of(repo, each.split()[0]) for each in fields["seen"]] == ["rejected", "admitted"]


def test_a_request_with_no_lesson_is_answered_once(repo, site):
    repo.run("profile", "protect", "migrations/**", env=IN_AN_AGENT, status=2)
    assert "asks to protect migrations/**" in words(site.get("/inbox"))
    fields = card(site)
    assert "Refused: " in words(decide(site, fields, "reject"))
    assert decide(site, fields, "admit").status_code == 404


def test_a_stale_lesson_is_reconfirmed_and_a_deleted_one_forgotten(repo, site):
    repo.write("limits.toml", "most = 1\n")
    repo.commit()
    stale, deleted = repo.admit("One at most.", "--watch", "limits.toml"), repo.admit("Gone.")
    repo.write("limits.toml", "most = 2\n")
    (repo.root / f".hardwon/lessons/{deleted}.md").unlink()
    repo.commit()
    assert "Still holds" in words(site.get(f"/inbox?id={stale}"))

    decide(site, card(site, stale), "reconfirm")

    assert "Nothing waits" in words(decide(site, card(site, deleted), "forget"))
    assert [status_of(repo, id) for id in (stale, deleted)] == ["admitted", "expired"]


def test_imports_wait_in_the_order_of_their_file(repo, site):
    rules = [f"Keep rule {number} in mind." for number in range(12)]
    repo.write("rules.md", "# Rules\n\n" + "".join(f"- {rule}\n" for rule in rules))
    repo.run("import", "rules.md", "--yes")
    assert [item["title"] for item in repo.json("review")["items"]] == rules


def test_a_near_duplicate_shows_both_texts(repo, site):
    repo.admit("Give every outgoing request a timeout, or it hangs.")
    repo.run("add", "Give every outgoing request a timeout.")
    assert "a timeout, or it hangs." in words(site.get("/inbox"))


def test_a_possible_recurrence_shows_its_line(repo, site):
    come_back(repo)
    assert "requests.get(url)" in words(site.get("/inbox"))


def test_a_card_whose_lesson_was_admitted_and_flagged_meanwhile_is_refused(repo, site):
    id = repo.json("add", "Retry twice.")["id"]
    read = card(site)
    repo.run("review", "admit", id)
    repo.run("review", "flag", id)
    assert decide(site, read, "reject", reason="No.").status_code == 409
    assert status_of(repo, id) == "admitted"


def test_a_card_shows_the_cause_and_the_remedy_that_admitting_confirms(repo, site):
    repo.write("a.py", "import requests\nrequests.get(url)\n")
    repo.commit()
    repo.write("a.py", "import requests\nrequests.get(url, timeout=5)\n")
    learned = repo.json("learn", repo.commit("Fix the hang"), env=IN_AN_AGENT)
    read = card(site)
    repo.run("case", "cause", learned["case"], "A dead host never answers.", env=IN_AN_AGENT)
    assert decide(site, read, "admit").status_code == 409

    assert "Cause A dead host never answers. Remedy Pass timeout" in words(site.get("/inbox"))
    decide(site, card(site), "admit")
    case = repo.json("case", "show", learned["case"])
    assert status_of(repo, learned["id"]) == "admitted"
    assert (case["cause"]["confirmed"], case["remedy"]["verified"]) == (True, True)


def test_a_models_draft_from_a_fix_is_admitted_from_its_card(repo, site):
    answer(repo, key_for(repo, mend_lookup(repo)))
    assert "Cause An empty table has no first row. Remedy The row is checked." in words(site.get("/inbox"))
    decide(site, card(site), "admit")
    (case,) = repo.json("case", "list")["cases"]
    assert (lessons(repo)[0]["status"], marks(case)) == ("admitted", (True, True))
