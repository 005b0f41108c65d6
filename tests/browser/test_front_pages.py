"""Memory, a case, the inbox and the evidence."""

import json
import subprocess

from playwright.sync_api import expect

from tests.browser.checks import HOSTILE, assert_accessible, assert_stayed_text
from tests.browser.conftest import _first_object
from tests.support import BIN, IN_AN_AGENT
from tests.web.front_pages import come_back, drafted, status_of


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_lesson_is_admitted_from_its_case(repo, page):
    _, lesson = drafted(repo)
    page.goto("/")
    page.get_by_role("table").get_by_role("link", name="A request hung the worker").click()
    expect(page.get_by_text("It fires nowhere else")).to_be_visible()
    button(page, "Admit").click()
    expect(page.get_by_role("status")).to_contain_text("Admitted: “A request hung the worker")
    assert status_of(repo, lesson) == "admitted"


def test_an_inadmissible_lesson_is_refused_and_the_page_says_why(repo, page):
    case, lesson = drafted(repo)
    page.goto(f"/case?id={case}")
    repo.run("case", "cause", case, "Only a guess.")
    button(page, "Admit").click()
    expect(page.get_by_role("alert")).to_contain_text("lacks a confirmed cause")

    page.reload()
    expect(button(page, "Admit")).to_be_disabled()
    expect(page.get_by_text("lacks a confirmed cause.")).to_be_visible()
    assert status_of(repo, lesson) == "proposed"


def test_verifying_the_remedy_saves_the_cause_that_was_typed_above_it(repo, page):
    case = repo.json("case", "open", "It hung")["id"]
    page.goto(f"/case?id={case}&tab=cause")
    page.get_by_label("Why it went wrong").fill("No timeout.")
    page.get_by_label("What fixes it").fill("Pass one.")
    button(page, "Save and verify").click()
    expect(page.get_by_role("status")).to_contain_text("saved as a guess. The remedy is saved as verified.")
    assert repo.json("case", "show", case)["cause"]["text"] == "No timeout."


def test_a_recurrence_is_decided_on_its_case(repo, page):
    case, lesson, _ = come_back(repo)
    page.goto(f"/case?id={case}")
    button(page, "Compare with the history").click()
    expect(page.get_by_role("status")).to_contain_text("Came back")
    assert repo.json("case", "show", case)["state"] == "investigating"
    assert "needs revision" in repo.json("show", lesson)["labels"]


def test_one_key_decides_a_card_and_the_next_opens(repo, page):
    ids = [repo.json("add", text)["id"] for text in ("Apples.", "Boats.", "Cellos.")]
    page.goto("/inbox")
    with page.expect_navigation():
        page.keyboard.press("a")
    expect(page.get_by_role("article")).to_contain_text("Boats.")
    page.keyboard.press("r")
    page.keyboard.type("A bad idea")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.get_by_role("article")).to_contain_text("Cellos.")
    expect(page.locator("[data-waiting]")).to_have_text("1")
    assert [status_of(repo, id) for id in ids] == ["admitted", "rejected", "proposed"]
    assert repo.json("show", ids[1])["reviews"][0]["reason"] == "A bad idea"


def test_the_records_are_exported(repo, page):
    _, lesson, _ = come_back(repo)
    page.goto("/evidence")
    with page.expect_download() as started:
        page.get_by_role("link", name="Export JSON Lines").click()
    rows = [json.loads(line) for line in started.value.path().read_text().splitlines()]
    assert [row["lesson"] for row in rows if row["record"] == "guard"] == [lesson]


def test_hostile_text_in_every_field_stays_text(repo, page):
    repo.git("config", "user.name", HOSTILE)
    case, lesson, _ = come_back(repo, "--attempt", HOSTILE, title=HOSTILE)
    repo.run("case", "sighting", "add", case, "--path", "src/again.py", "--line", 1, "--message", HOSTILE)
    repo.run("case", "cause", case, HOSTILE, "--confirm")
    repo.run("case", "remedy", case, HOSTILE, "--verify", "--evidence", HOSTILE)
    repo.run(
        "receipt", "add", lesson, "ran-missed", "--attempt", HOSTILE, "--agent", HOSTILE, "--reason", HOSTILE
    )
    guard = ("--guard-regex", "<script>", "--bad", HOSTILE, "--good", "<img class=pwned>")
    repo.run("update", lesson, HOSTILE, *guard, "--rationale", HOSTILE, "--source", HOSTILE)
    repo.run("forget", lesson, "--reason", HOSTILE, env=IN_AN_AGENT, status=2)
    items = [f"/inbox?id={item['id']}&whole=1" for item in repo.json("review")["items"]]
    assert len(items) == 3
    cases = (f"/case?id={case}&whole=1", f"/case?id={case}&tab=cause")
    for address in ("/", *cases, *items, "/evidence", "/evidence/events"):
        page.goto(address)
        assert_stayed_text(page)


def test_the_demo_opens_pages_that_can_be_written_and_are_accessible(repo, page, tmp_path):
    """Started from an agent's shell, whose own lessons it must not reach."""
    repo.run("add", "The user's own.", "--scope", "user")
    (scratch := tmp_path / "scratch").mkdir()
    command = [BIN / "hardwon", "demo", "--ui", "--no-browser", "--json"]
    env = repo.env | IN_AN_AGENT | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as demo:
        try:
            link = _first_object(demo.stdout)["url"]
            origin = link.partition("/?")[0]
            page.route(f"{origin}/**", lambda route: route.continue_())
            page.goto(link)
            expect(page.locator("main")).not_to_contain_text("The user's own.")
            cases = [
                each.evaluate("it => it.href").removeprefix(origin)
                for each in page.locator("td.main > a").all()
            ]
            evidence = ("", "?view=lessons", "/events", "/receipts?kind=delivered")
            for address in ("/", *cases, f"{cases[0]}&tab=cause", *(f"/evidence{it}" for it in evidence)):
                page.goto(origin + address)
                expect(page.locator("[data-later]")).to_have_count(0)
                assert_accessible(page)
            page.goto(f"{origin}/inbox")
            for _ in range(2):  # Reopening the case then brings a card that takes an edit, not a key.
                expect(page.locator("[data-later]")).to_have_count(0)
                assert_accessible(page)
                with page.expect_navigation():
                    page.keyboard.press(
                        page.locator("article.open button.primary").first.get_attribute("data-key")
                    )
                expect(page.get_by_role("status")).to_contain_text(":")
            page.goto("about:blank")
        finally:
            demo.terminate()
    assert list(scratch.iterdir()) == []
