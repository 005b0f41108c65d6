import json

from playwright.sync_api import expect

from tests.browser.checks import HOSTILE, assert_accessible, assert_stayed_text


def test_hostile_findings_globs_and_recipes_stay_text_on_accessible_pages(repo, page):
    repo.write("package.json", json.dumps({"scripts": {"test": HOSTILE}, "engines": {"node": HOSTILE}}))
    page.goto("/profile")
    page.get_by_role("button", name="Scan now").click()
    expect(page.get_by_role("status")).to_contain_text("Scanned")
    page.get_by_label("Glob").fill(HOSTILE)
    page.get_by_role("button", name="Protect").click()
    expect(page.get_by_role("status")).to_contain_text("Added")
    assert_stayed_text(page)
    assert_accessible(page)

    page.goto("/profile/recipe")
    for number, text in enumerate(("make", f"# {HOSTILE}\necho {HOSTILE}"), 1):
        page.get_by_label("Commands").fill(text)
        page.get_by_role("button", name="Save as version").click()
        expect(page.get_by_role("status")).to_contain_text(f"Saved version {number}")
    expect(page.get_by_label("Commands")).to_have_value(text)
    assert_stayed_text(page)
    assert_accessible(page)
