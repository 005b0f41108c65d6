"""What every page must pass."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

expect.set_options(timeout=20_000)  # Only so that a busy machine does not fail.

# Each part would run, load or add an element if it were ever read as markup.
HOSTILE = (
    "\"'></textarea></title><img src=x onerror=window.pwned=1 class=pwned><script>window.pwned=1</script>"
    " [x](javascript:window.pwned=1) {{7*7}}"
)


def assert_accessible(page):
    """No serious or critical finding of axe-core, in light or dark."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        grave = [
            f"{found['id']}: {node['html'][:120]}: {node['failureSummary']}"
            for found in Axe().run(page).response["violations"]
            if found["impact"] in ("serious", "critical")
            for node in found["nodes"]
        ]
        assert grave == [], f"{page.url} in {scheme}:\n" + "\n".join(grave)


def assert_stayed_text(page):
    """HOSTILE is on this page, and did nothing."""
    assert "&lt;img src=x onerror" in page.content(), page.url
    assert page.locator(".pwned, body script, a[href^='javascript:']").count() == 0, page.url
    assert page.evaluate("window.pwned") is None, page.url
