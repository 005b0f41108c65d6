"""`demo --ui` has something to show on every page."""

import html
import json
import re
import subprocess
from urllib.parse import urlsplit

import httpx2
import pytest

from hardwon.web.app import PAGE_ROUTERS
from tests.browser.conftest import _first_object
from tests.support import BIN, IN_AN_AGENT
from tests.web.shown_forms import words

NO_PAGES = {"/waiting", "/evidence/export"}
# The demo runs no real agent and joins no team.
OUTSIDE_THE_STORY = {"/playbook/run", "/delivery/team"}
STILL_EMPTY = {"No runs yet"}
BEHIND_A_FORM = ("/library/ask?q=billing+is+down", "/skills/import?path=CLAUDE.md")


@pytest.fixture
def demo(repo, tmp_path):
    """A client that is signed in to the demo's pages."""
    (scratch := tmp_path / "scratch").mkdir()
    env = repo.env | IN_AN_AGENT | {"TMPDIR": str(scratch)}
    command = [BIN / "hardwon", "demo", "--ui", "--no-browser", "--json"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = _first_object(process.stdout)
            assert "url" in printed, json.dumps(printed)
            pages = printed["url"].partition("/?")[0]
            with httpx2.Client(base_url=pages, follow_redirects=True, trust_env=False, timeout=60) as client:
                client.get(printed["url"])
                yield client
        finally:
            process.terminate()


def walk(client, addresses):
    """Each page by the first link that leads to it."""
    prefix, found = client.base_url.path.rstrip("/"), {}
    while addresses:
        address = addresses.pop(0)
        path = urlsplit(address).path
        if path not in {*found, *NO_PAGES, *OUTSIDE_THE_STORY}:
            found[path] = client.get(address)
            addresses += map(html.unescape, re.findall(rf'<a [^>]*href="{prefix}([^"]*)', found[path].text))
    return found


def test_every_page_is_filled_and_says_that_it_is_made_up(demo):
    waiting = "&".join(re.findall(r'/inbox\?(id=\w+)"', demo.get("/inbox").text))
    found = walk(demo, ["/", f"/inbox/several?{waiting}", *BEHIND_A_FORM])

    routes = {it.path for router in PAGE_ROUTERS for it in router.routes if "GET" in it.methods}
    assert set(found) == {it for it in routes if not it.startswith("/api")} - NO_PAGES - OUTSIDE_THE_STORY
    assert {path: page.status_code for path, page in found.items()} == dict.fromkeys(found, 200)
    empty = {it for page in found.values() for it in re.findall(r'class="empty"><b>([^<]*)', page.text)}
    assert empty == STILL_EMPTY
    assert all("<span>made-up</span>" in page.text for page in found.values())
    for path in ("/", "/evidence"):
        assert "Broken less since it was written" in words(found[path])
        assert found[path].text.count('<svg class="attempts"') == 4
