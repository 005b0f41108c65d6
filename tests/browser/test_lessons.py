from playwright.sync_api import expect

from hardwon.web.render import url
from tests.browser.checks import HOSTILE, assert_accessible, assert_stayed_text
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Agent


def test_expire_a_lesson_and_propose_it_again(repo, page):
    id = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--path", "src")
    page.goto("/lessons")
    page.keyboard.press("j")
    page.keyboard.press("Enter")

    page.get_by_role("button", name="Expire").click()
    expect(page.get_by_role("alert")).to_contain_text("takes a reason")
    assert_accessible(page)
    page.get_by_label("Reason").fill("The client has a default now")
    page.get_by_role("button", name="Expire").click()
    expect(page.get_by_role("status")).to_contain_text("Expired")

    page.goto("/lessons")
    expect(page.get_by_role("link", name=TIMEOUT_LESSON)).to_have_css("text-decoration-line", "line-through")
    assert_accessible(page)
    page.get_by_role("button", name="Propose again").click()
    expect(page.get_by_role("link", name="Decide it in the inbox")).to_be_visible()
    (again,) = repo.json("list")["lessons"]
    assert (again["status"], again["source"]) == ("proposed", f"expired lesson {id}")


def test_a_refused_edit_keeps_what_was_typed(repo, page):
    id = repo.admit("First words.")
    page.goto(url("/lesson/edit", id=id))
    repo.run("update", id, "Someone else's words.")

    page.locator("[name=text]").fill("My words.")
    page.keyboard.press("Control+Enter")

    expect(page.get_by_role("alert")).to_contain_text("has changed since")
    expect(page.locator("[name=text]")).to_have_value("My words.")
    assert_accessible(page)


def test_preview_what_an_agent_is_told(repo, page):
    repo.admit(TIMEOUT_LESSON, "--path", "src")
    waiting = repo.json("add", "Retry twice.", "--path", "src")["id"]
    page.goto("/delivery")

    page.get_by_label("After it opens the path").fill("src/app.py")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("link", name=f"Why: {waiting}").click()

    expect(page.get_by_role("status")).to_contain_text("unreviewed")
    assert page.locator("pre").text_content() == repo.json("preview", "--path", "src/app.py")["text"]
    assert_accessible(page)


def test_import_a_pasted_file_and_switch_a_skill_off(repo, page):
    page.goto("/skills/import")
    page.locator("[name=path]").fill("rules.md")
    page.get_by_text("Paste it instead").click()
    page.locator("[name=text]").fill("# Releasing\n\nTag the commit, wait for CI, then publish.\n")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Propose these").click()
    expect(page.get_by_role("status")).to_contain_text("Proposed 1 draft")
    repo.run("review", "admit", "releasing")

    page.goto("/skills")
    page.get_by_role("switch").click()

    expect(page.get_by_role("switch")).not_to_be_checked()
    assert repo.json("skill", "show", "releasing")["state"] == "off"
    assert_accessible(page)


def test_hostile_text_in_every_field_stays_text(repo, page):
    repo.write("AGENTS.md", f"# {HOSTILE}\n{HOSTILE}\n")
    for kind in ("lessons", "skills"):
        page.goto(f"/{kind}/new")
        for summary in page.locator("main summary").all():
            summary.click()
        for field in page.locator("main :is(textarea, input[type=text])").all():
            name = field.get_attribute("name")
            # A watch must name something, and a guard must fire on its bad example alone.
            # Its occasion must match both examples.
            valid = {
                "watch": "",
                "language": "",
                "pattern": "<script>",
                "good": "<b>",
                "occasion": "<img|<b>",
            }
            field.fill(valid.get(name, HOSTILE))
        if kind == "lessons":
            page.locator("[name=guard]").select_option("regex")
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("status")).to_contain_text("Saved")
    lesson, skill = repo.ids("list", "--status", "proposed")
    repo.run("review", "admit", lesson, skill, "--reason", HOSTILE)
    repo.run("update", lesson, f"Revised. {HOSTILE}")
    Agent(repo, session=HOSTILE).start(model=HOSTILE)
    attempt = repo.json("receipt", "show")["attempt"]

    for address in (
        url("/lessons", q=HOSTILE),
        url("/lessons", under=HOSTILE, status=HOSTILE),
        *(url(path, id=lesson) for path in ("/lesson", "/lesson/edit")),
        *(url(path, id=skill) for path in ("/skill", "/skill/edit")),
        "/skills",
        "/skills/import?path=AGENTS.md",
        url("/delivery", prompt=HOSTILE, workflow=HOSTILE, why=lesson),
        "/delivery/attempts",
        url("/delivery/attempt", id=attempt),
        "/delivery/channels",
    ):
        page.goto(address)
        assert_stayed_text(page)
        assert_accessible(page)
