from playwright.sync_api import expect

from tests.browser.checks import HOSTILE, assert_accessible, assert_stayed_text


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

    expect(page.get_by_role("status")).to_contain_text("Kept")
    assert_stayed_text(page)
    page.goto("/health?tab=dismissed")
    assert_stayed_text(page)
