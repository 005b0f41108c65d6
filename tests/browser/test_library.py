from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser.checks import HOSTILE, assert_accessible, assert_stayed_text

PATH, TEXT = "docs/runbooks/deploy.md", "# Deploy\n\nDrain the queue first.\n"


def test_a_person_reviews_a_page_but_not_one_that_changed_under_them(repo, page):
    repo.write(PATH, TEXT)
    repo.commit()
    page.goto("/library")
    page.get_by_role("link", name="Deploy").click()
    expect(page.get_by_text("Never reviewed")).to_be_visible()
    repo.write(PATH, f"{TEXT}\nThen restart.\n")

    page.get_by_role("button", name="Review this revision").click()
    expect(page.get_by_role("alert")).to_contain_text("changed since you read it")
    page.reload()
    page.get_by_label("New owner").fill("Platform")
    page.get_by_role("button", name="Review this revision").click()

    expect(page.get_by_role("status")).to_contain_text("Your review is in")
    [reviewed] = repo.json("library")["pages"]
    assert (reviewed["state"], reviewed["owner"]) == ("reviewed", "Platform")


def test_hostile_documents_stay_text_on_accessible_pages(repo, page):
    path = "docs/runbooks/\"'><img src=x class=pwned>.md"
    header = "".join(f"{key}: |\n  {HOSTILE}\n" for key in ("title", "owner", "reviewed_by", "sources"))
    body = f"# Deploy\n\nDeploy {HOSTILE}\n\nUnknown: {HOSTILE}\n\nConflict: {HOSTILE}\n"
    repo.write(path, f"---\n{header}reviewed_at: 2020-01-01\n---\n{body}")
    repo.commit()
    reader = f"/library/page?{urlencode({'path': path})}"

    for address in ("/library", reader, f"{reader}&source=1&check=1", "/library/ask?q=deploy"):
        page.goto(address)
        assert_stayed_text(page)
        assert_accessible(page)
    for address in ("/library", "/library/ask"):
        page.goto(f"{address}?{urlencode({'q': HOSTILE, 'kind': HOSTILE})}")
        assert_stayed_text(page)
