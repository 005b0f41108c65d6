from playwright.sync_api import expect

from tests.browser.checks import HOSTILE, assert_accessible, assert_stayed_text
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON


def test_a_hostile_lesson_is_audited_and_kept_as_text_on_accessible_pages(repo, page):
    repo.write("src/here.py", "")
    repo.admit(f"Always run `src/gone.py` first. {HOSTILE}", "--rationale", HOSTILE)
    repo.commit()
    page.goto("/health")
    page.get_by_role("button", name="Audit now").click()
    found = page.get_by_role("link", name="src/gone.py")
    expect(found).to_be_visible()
    assert_accessible(page)

    found.click()
    expect(page.locator("mark")).to_have_text("src/gone.py")
    assert_stayed_text(page)
    assert_accessible(page)
    page.locator("summary", has_text="Keep").click()
    page.get_by_label("Why it stays").fill(HOSTILE)
    page.get_by_role("button", name="Dismiss the finding").click()

    expect(page.get_by_role("status")).to_contain_text("Dismissed")
    assert_stayed_text(page)
    page.goto("/health?tab=dismissed")
    assert_stayed_text(page)


def test_a_merge_is_previewed_and_a_wider_guard_takes_a_tick(repo, page):
    repo.write("src/here.py", "")
    target = repo.admit(TIMEOUT_LESSON, "--path", "src", *TIMEOUT_GUARD, "--rationale", HOSTILE)
    repo.admit("Always run `src/gone.py` first.")
    repo.commit()
    page.goto("/health")
    page.get_by_role("button", name="Audit now").click()
    page.get_by_role("link", name="src/gone.py").click()
    page.locator("summary", has_text="Merge").click()
    page.get_by_label("Into the lesson").fill(target)
    page.get_by_role("button", name="Preview the merge").click()
    expect(page.get_by_role("heading", name="After a merge")).to_be_visible()
    assert_stayed_text(page)
    assert_accessible(page)

    page.get_by_label("Text after the merge").fill("Give every call a timeout.")
    page.get_by_role("button", name="Merge into").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was merged")
    page.get_by_label("I accept that").check()
    page.get_by_role("button", name="Merge into").click()

    expect(page.get_by_role("status")).to_contain_text("Merged")
    assert repo.json("show", target)["text"] == "Give every call a timeout."
