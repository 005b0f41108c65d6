import re

import pytest

from hardwon.web.pages import health
from tests.support import Agent, Repo, clean_environment
from tests.web.shown_forms import form_on, words

SETTLE = "/health/finding"


@pytest.fixture
def lesson(repo):
    repo.write("src/here.py", "")
    id = repo.admit("Always run `src/gone.py` before a release.")
    repo.commit()
    return id


def finding(repo, site, flag="dead-ref"):
    site.post("/health/audit")
    found = next(it for it in repo.json("audit", "--all")["findings"] if it["flag"] == flag)
    return f"{SETTLE}?id={found['id']}"


def test_a_load_runs_no_audit_and_says_when_the_cached_one_is_behind(repo, lesson, site, monkeypatch):
    assert "No audit is kept yet" in words(site.get("/health"))
    listed = re.findall(r'href="/health/finding\?id=(\w+)"', site.post("/health/audit").text)
    assert listed == [it["id"] for it in repo.json("audit", "--all")["findings"]] != []
    assert repo.git("status", "--porcelain") == ""

    for edit in ("first", "second"):  # `git status` alone misses the second.
        assert "Nothing has changed since" in words(site.post("/health/audit"))
        repo.write("src/here.py", edit)
        with monkeypatch.context() as patch:
            patch.delattr(health, "audit")
            said = words(site.get("/health"))
        assert "has changed since this audit" in said and "src/gone.py" in said


def test_keeping_takes_a_reason_and_moves_the_finding(repo, lesson, site):
    form = form_on(site, finding(repo, site), SETTLE, choice="keep")
    assert site.post(SETTLE, data=form).status_code == 400

    assert "Dismissed 1" in words(site.post(SETTLE, data=form | {"reason": "It is generated"}))

    assert "It is generated" in words(site.get("/health?tab=dismissed"))
    assert "It is generated" in words(site.get(f"{SETTLE}?id={form['id']}"))
    assert [it["dismissed"] for it in repo.json("audit", "--all")["dismissed"]] == ["It is generated"]


def test_a_rewrite_stays_admitted_and_one_that_mends_nothing_says_so(repo, lesson, site):
    address = finding(repo, site)

    def rewrite(old, new):
        form = form_on(site, address, SETTLE, choice="rewrite")
        return words(site.post(SETTLE, data=form | {"text": form["text"].replace(old, new)}))

    assert "still flagged" in rewrite("a release", "each release")
    assert "No findings" in rewrite("gone.py", "here.py")
    shown = repo.json("show", lesson)
    assert (shown["status"], shown["text"]) == ("admitted", "Always run `src/here.py` before each release.")


@pytest.mark.parametrize(
    ("choice", "told_here", "told_to_others"),
    [("keep", True, True), ("rewrite", True, True), ("rescope", True, False), ("delete", False, False)],
)
def test_each_disposition_reaches_the_hook(repo, lesson, site, tmp_path, choice, told_here, told_to_others):
    form = form_on(site, finding(repo, site), SETTLE, choice=choice)
    rule = "Always run `src/here.py`" if choice == "rewrite" else "Always run `src/gone.py`"

    assert site.post(SETTLE, data=form | {"reason": "So.", "text": f"{rule} first."}).status_code == 200

    assert (rule in Agent(repo).start()) == told_here
    repo.commit()
    repo.git("clone", ".", str(tmp_path / "clone"))
    colleagues = Repo(tmp_path / "clone", clean_environment(tmp_path / "colleague"))
    assert (rule in Agent(colleagues).start()) == told_to_others


def test_a_rewrite_that_changes_nothing_says_so(repo, site):
    repo.write("src/here.py", "")
    repo.run("add", "Always run `src/gone.py` before a release.")
    repo.commit()
    form = form_on(site, finding(repo, site), SETTLE, choice="rewrite")
    assert "Nothing changed" in words(site.post(SETTLE, data=form))


@pytest.mark.parametrize("change", [("--tag", "release"), ("--path", "src")])
def test_a_disposition_for_a_lesson_that_has_changed_is_refused(repo, lesson, site, change):
    address = finding(repo, site)
    form = form_on(site, address, SETTLE, choice="delete")
    repo.run("update", lesson, *change)
    before = repo.snapshot()

    assert "may no longer hold" in words(site.get(address))
    assert site.post(SETTLE, data=form).status_code == 409
    site.post("/health/audit")
    assert site.post(SETTLE, data=form).status_code == 409
    assert repo.snapshot() == before


def test_an_instruction_file_is_never_changed(repo, site):
    repo.write("src/here.py", "")
    repo.write("AGENTS.md", "# Releases\nAlways run `src/gone.py` before a release.\n")
    repo.commit()
    address, before = finding(repo, site), repo.snapshot()
    form = form_on(site, address, SETTLE, choice="keep") | {"reason": "x", "text": "New"}

    assert "Edit AGENTS.md:2" in words(site.get(address))
    assert [site.post(SETTLE, data=form | {"choice": it}).status_code for it in ("delete", "rewrite")] == [
        400,
        409,
    ]
    assert repo.snapshot() == before


def test_a_branchs_gaps_are_apart_from_findings_and_a_baseline_marks_what_is_new(repo, lesson, site):
    site.post("/health/baseline")
    repo.commit()
    repo.git("switch", "-c", "work")
    repo.write("src/added.py", "x = 1\n")
    repo.admit("Always read `src/lost.py` first.")
    repo.commit()

    said = words(site.post("/health/audit", data={"branch": "1"}))

    assert "changes since main" in said and "new since the baseline" in said and "src/added.py" not in said
    assert "src/added.py" in words(site.get("/health?tab=gaps"))
    assert "Nothing matches" in words(site.get("/health?q=zebra"))


def test_a_slow_audit_is_not_run_again_after_a_disposition(repo, lesson, site, monkeypatch):
    form = form_on(site, finding(repo, site), SETTLE, choice="keep") | {"reason": "It is generated"}
    monkeypatch.setattr(health, "_QUICK_SECONDS", 0)
    monkeypatch.delattr(health, "audit")

    said = words(site.post(SETTLE, data=form))

    assert "Findings 0" in said and "Dismissed 1" in said and "has changed since this audit" in said
    assert site.post(SETTLE, data=form).status_code == 409


@pytest.mark.parametrize("choice", ["rewrite", "delete"])
def test_after_a_slow_audit_the_findings_left_are_those_of_a_new_one(repo, lesson, site, monkeypatch, choice):
    repo.run("update", lesson, "--tag", "Bad Tag")
    repo.admit("Always run `src/gone.py` before each release.")
    repo.admit("Always read `src/lost.py` first.")
    repo.commit()
    site.post("/health/baseline")
    site.post("/health/audit")
    found = repo.json("audit", "--all")["findings"]
    [id] = [it["id"] for it in found if (it["flag"], it["lesson"]) == ("dead-ref", lesson)]
    form = form_on(site, f"{SETTLE}?id={id}", SETTLE, choice=choice)
    monkeypatch.setattr(health, "_QUICK_SECONDS", 0)
    monkeypatch.delattr(health, "audit")

    said = words(
        site.post(
            SETTLE, data=form | {"text": "Always format `src/gone.py` and `src/also.py` with the linter."}
        )
    )

    assert ("still flagged" in said) == (choice == "rewrite")
    listed = re.findall(r'href="/health/finding\?id=(\w+)"', site.get("/health").text)
    assert (
        listed == [it["id"] for it in repo.json("audit", "--all")["findings"]] != [it["id"] for it in found]
    )
    assert not any("may no longer hold" in site.get(f"{SETTLE}?id={each}").text for each in listed)


def test_a_duplicate_shows_both_texts_wherever_it_is_listed(repo, site):
    texts = ["Always give every request a timeout.", "Always give each request a timeout."]
    for text in texts:
        repo.admit(text)
    address = finding(repo, site, "duplicate")
    for said in (words(site.get("/health")), words(site.get(address)), repo.run("audit", "--all").stdout):
        assert all(text in said for text in texts)
