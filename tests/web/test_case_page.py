from tests.web.front_pages import come_back, drafted, status_of
from tests.web.shown_forms import form_on, words


def test_a_case_goes_from_open_to_resolved_on_its_pages(repo, site):
    opened = site.post("/case/save", data={"title": "It hung", "severity": "high", "paths": "src\r\nlib"})
    case = opened.url.params["id"]
    address = f"/case?id={case}"
    assert "It takes a cause and a remedy." in words(site.get(address))
    site.post("/case/cause", data={"id": case, "text": "No timeout.", "confirmed": "1"})
    site.post("/case/remedy", data={"id": case, "text": "Pass one.", "verified": "1"})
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

    assert "dismissed A test's helper." in said and "Compare with the history" not in said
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
