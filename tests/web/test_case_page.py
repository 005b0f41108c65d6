import pytest

from tests.evidence.histories import outcomes
from tests.support import TIMEOUT_GUARD, Agent
from tests.web.front_pages import BAD, come_back, drafted, status_of
from tests.web.shown_forms import form_on, words


def test_a_case_goes_from_open_to_resolved_on_its_pages(repo, site):
    opened = site.post("/case/save", data={"title": "It hung", "severity": "high", "paths": "src\r\nlib"})
    case = opened.url.params["id"]
    address = f"/case?id={case}"
    assert "It takes a cause and a remedy." in words(site.get(address))
    site.post("/case/cause", data={"id": case, "cause": "No timeout.", "confirmed": "1"})
    site.post("/case/remedy", data={"id": case, "remedy": "Pass one.", "verified": "1"})
    guard = {"type": "regex", "pattern": r"get\(url\)", "bad": "get(url)", "good": "get(url, 5)"}
    site.post("/case/draft", data={"id": case, "trigger": "calling out", **guard})
    site.post("/case/review", data=form_on(site, address, "/case/review", decision="admit"))
    site.post("/case/save", data=form_on(site, address, "/case/save") | {"severity": "low", "due": ""})
    site.post("/case/resolve", data=form_on(site, address, "/case/resolve"))

    shown = repo.json("case", "show", case)
    assert (shown["state"], shown["severity"], shown["paths"]) == ("resolved", "low", ["src", "lib"])
    lesson = shown["prevention"][0]["lesson"]
    assert (lesson["status"], lesson["guard"]["regex"]) == ("admitted", guard["pattern"])


def test_a_review_of_a_version_that_has_changed_or_of_none_is_refused(repo, site):
    case, lesson = drafted(repo)
    form = form_on(site, f"/case?id={case}", "/case/review", decision="admit")
    repo.run("update", lesson, "Something else.")

    assert site.post("/case/review", data=form).status_code == 409
    assert site.post("/case/review", data=form | {"lesson": lesson[:6]}).status_code == 409
    assert site.post("/case/review", data=form | {"seen": ""}).status_code == 400
    assert status_of(repo, lesson) == "proposed"


def test_admitting_twice_says_that_nothing_changed(repo, site):
    case, _ = drafted(repo)
    form = form_on(site, f"/case?id={case}", "/case/review", decision="admit")
    first, second = (words(site.post("/case/review", data=form)).lower() for _ in range(2))
    assert "already" in second and "already" not in first


def test_flagging_covers_the_version_in_force_while_a_revision_waits(repo, site):
    case, lesson = drafted(repo)
    repo.run("review", "admit", lesson)
    repo.run("update", lesson, "Something else.")
    form = form_on(site, f"/case?id={case}", "/case/review", decision="flag")
    assert "Needs revision: Too wide." in words(
        site.post("/case/review", data=form | {"reason": "Too wide."})
    )


def test_a_receipt_by_hand_is_counted_and_a_dismissal_is_final(repo, site):
    case, lesson, sighting = come_back(repo)
    about = {"id": case, "lesson": lesson, "sighting": sighting}
    given = {"outcome": "ran-missed", "attempt": "unseen", "agent": "cursor"}
    assert "Missed 1" in words(site.post("/case/receipt", data=about | given))

    said = words(site.post("/case/compare", data=about | {"dismiss": "1", "reason": "A test's helper."}))

    assert "Sighting dismissed A test's helper." in said and "Compare with the history" not in said
    assert repo.json("case", "show", case)["state"] == "resolved"


def test_the_tree_is_searched_only_when_the_whole_page_is_asked_for(repo, site):
    case, _, _ = come_back(repo)
    repo.write("docs/hang.md", f"# The hang\n\nSee case {case}.\n")
    repo.commit()
    plain, whole = (words(site.get(f"/case?id={case}{more}")) for more in ("", "&whole=1"))
    for slow in ("It also fires in 1 place", "The hang"):
        assert slow in whole and slow not in plain


def test_bad_input_is_refused_with_its_cause(repo, site):
    case, _ = drafted(repo)
    assert site.get("/case?id=nope").status_code == 404
    assert "is no date" in words(site.post("/case/save", data={"title": "T", "severity": "low", "due": "x"}))
    assert "not a number" in words(site.post("/case/sighting", data={"id": case, "path": "a", "line": "-1"}))
    assert "outside the repository" in words(site.post("/case/sighting", data={"id": case, "path": "../a"}))


def explanation(site, case):
    return form_on(site, f"/case?id={case}&tab=cause", "/case/cause")


@pytest.mark.parametrize("button", ["/case/cause", "/case/remedy"])
def test_either_button_saves_all_that_was_typed(repo, site, button):
    case = repo.json("case", "open", "It hung")["id"]
    typed = {"cause": "No timeout.", "remedy": "Pass one.", "evidence": "tests/test_api.py"}
    pressed = {"confirmed" if button == "/case/cause" else "verified": "1"}
    form = explanation(site, case) | typed | pressed

    site.post(button, data=form)

    shown = repo.json("case", "show", case)
    assert (shown["cause"]["text"], shown["remedy"]["text"], shown["remedy"]["evidence"]) == (
        *typed.values(),
    )
    assert shown["cause"]["confirmed"] == ("confirmed" in pressed) != shown["remedy"]["verified"]
    before = repo.snapshot()
    assert "Nothing changed" in words(site.post(button, data=form))  # A second click.
    assert repo.snapshot() == before


def test_a_part_that_cannot_be_saved_saves_neither(repo, site):
    case = repo.json("case", "open", "It hung")["id"]
    before = repo.snapshot()
    sent = site.post("/case/cause", data=explanation(site, case) | {"cause": "Why.", "evidence": "A test."})
    assert "The remedy is empty" in words(sent) and repo.snapshot() == before


def test_a_stale_page_overwrites_nothing(repo, site):
    case, _ = drafted(repo)
    address = f"/case?id={case}"
    stale = explanation(site, case)
    details, resolving = (form_on(site, address, action) for action in ("/case/save", "/case/resolve"))
    repo.run("case", "cause", case, "The pool was empty.", "--confirm")
    repo.run("case", "update", case, "--severity", "high")
    before = repo.snapshot()

    refused = site.post("/case/cause", data=stale | {"remedy": "Retry.", "confirmed": "1"})
    assert refused.status_code == 409 and "The pool was empty." in words(refused)
    assert site.post("/case/save", data=details).status_code == 409
    assert site.post("/case/resolve", data=resolving).status_code == 409
    assert repo.snapshot() == before

    site.post("/case/remedy", data=stale | {"remedy": "Retry."})
    shown = repo.json("case", "show", case)
    assert (shown["cause"]["text"], shown["remedy"]["text"]) == ("The pool was empty.", "Retry.")


@pytest.mark.parametrize("door", ["page", "command"])
@pytest.mark.parametrize(
    ("part", "doubt", "trust"), [("cause", "--guess", "--confirm"), ("remedy", "--untried", "--verify")]
)
def test_a_guess_or_an_untried_remedy_keeps_the_lesson_from_agents(repo, site, door, part, doubt, trust):
    case, lesson = drafted(repo)
    if door == "page":
        site.post(f"/case/{part}", data=explanation(site, case))
    else:
        assert repo.json("case", part, case, doubt)["changed"]

    repo.run("review", "admit", lesson, status=2)
    assert Agent(repo).write("src/a.py", BAD) is None

    repo.run("case", part, case, trust)
    assert "Nothing changed" in repo.run("case", part, case, trust).stdout
    repo.run("review", "admit", lesson)
    assert lesson in Agent(repo).write("src/b.py", BAD)


@pytest.mark.parametrize("door", ["page", "command"])
def test_the_evidence_and_the_signature_can_be_cleared(repo, site, door):
    case, _ = drafted(repo)
    repo.run("case", "remedy", case, "--evidence", "A test.")
    if door == "page":
        site.post("/case/remedy", data=explanation(site, case) | {"evidence": "", "verified": "1"})
        details = form_on(site, f"/case?id={case}", "/case/save") | {"severity": "medium"}
        assert "Nothing changed" in words(site.post("/case/save", data=details))
        assert "Cleared: signature." in words(site.post("/case/save", data=details | {"signature": ""}))
    else:
        repo.run("case", "remedy", case, "--evidence", "")
        repo.run("case", "update", case, "--signature", "")

    shown = repo.json("case", "show", case)
    assert (shown["signature"], shown["remedy"]["evidence"], shown["remedy"]["verified"]) == (
        None,
        None,
        True,
    )
    assert repo.json("case", "update", case, "--signature", "ruff:B006")["signature"]["version"] == 2


def test_each_review_on_the_page_reaches_the_hook(repo, site):
    case, _ = drafted(repo)
    address = f"/case?id={case}"

    def decide(decision):
        form = form_on(site, address, "/case/review", decision=decision)
        assert site.post("/case/review", data=form | {"reason": "So."}).status_code == 200

    def effect(attempt):
        agent = Agent(repo, attempt)
        return agent.read("src/a.py"), agent.tries("Write", file_path="src/a.py", content=BAD)[0]

    decide("reject")
    assert effect("rejected") == ("", None)
    repo.run("case", "draft", case, "--trigger", "calling out", *TIMEOUT_GUARD, "--mode", "block")
    decide("admit")
    assert all("calling out" in said for said in effect("admitted"))
    site.post("/case/draft", data={"id": case, "trigger": "fetching"})
    decide("flag")
    site.post("/case/resolve", data=form_on(site, address, "/case/resolve"))
    assert all("calling out" in said for said in effect("revised, flagged and resolved"))


def test_a_recurrence_shows_its_line_and_leaves_the_guard_running(repo, site):
    case, lesson, sighting = come_back(repo)
    repo.write("src/again.py", "")
    address = f"/case?id={case}"
    assert f"src/again.py:1 {BAD.strip()}" in words(site.get(address))
    form = form_on(site, address, "/case/compare", sighting=sighting)

    assert "Came back: the same defect" in words(site.post("/case/compare", data=form))
    assert "Nothing changed" in words(site.post("/case/compare", data=form))
    assert lesson in Agent(repo).write("src/b.py", BAD)


def test_a_sighting_with_no_file_reopens_only_on_a_persons_word(repo, site):
    case, _ = drafted(repo)
    repo.commit()
    repo.run("case", "resolve", case)
    repo.write("README.md", "Words.\n")
    repo.commit()
    address, seen = f"/case?id={case}", {"id": case, "message": "It hung again."}
    site.post("/case/sighting", data=seen)
    assert "Nothing changed" in words(site.post("/case/sighting", data=seen))

    assert "Cannot tell" in words(site.post("/case/compare", data=form_on(site, address, "/case/compare")))
    assert repo.json("case", "show", case)["state"] == "resolved"

    form = form_on(site, address, "/case/compare", came_back="1")
    site.post("/case/compare", data=form | {"reason": "Seen in production"})
    assert repo.json("case", "show", case)["state"] == "investigating"


def test_a_receipt_by_hand_counts_once_in_the_report_and_leaves_the_guard_running(repo, site):
    case, lesson, sighting = come_back(repo)
    form = {"id": case, "lesson": lesson, "sighting": sighting}
    form |= {"outcome": "ran-missed", "attempt": "unseen", "agent": "cursor"}
    assert outcomes(repo, lesson) == {}

    site.post("/case/receipt", data=form)
    assert "Nothing changed" in words(site.post("/case/receipt", data=form))

    assert outcomes(repo, lesson) == {"unseen": "ran-missed"}
    assert lesson in Agent(repo).write("src/b.py", BAD)


def test_a_dismissed_sighting_leaves_the_inbox_and_flags_no_lesson(repo, site):
    case, lesson, sighting = come_back(repo)
    assert [item["kind"] for item in repo.json("review")["items"]] == ["recurrence"]
    about = {"id": case, "sighting": sighting}

    site.post("/case/compare", data=about | {"dismiss": "1", "reason": "A test's helper."})
    assert "Nothing changed" in words(site.post("/case/compare", data=about))

    assert repo.json("review")["items"] == []
    assert repo.json("case", "show", case)["state"] == "resolved"
    assert lesson in Agent(repo).write("src/b.py", BAD)
