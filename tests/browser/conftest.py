"""`page`: Chromium, signed in to a real `hardwon ui` that serves the `repo` fixture."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support import BIN

QUIET_CHROMIUM = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No `chromium` on PATH: make test-browser")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)
        yield launched
        launched.close()


@pytest.fixture
def link(repo):
    """The one-time link of a server that lives as long as the test."""
    command = [BIN / "hardwon", "ui", "--no-browser", "--json"]
    with subprocess.Popen(command, cwd=repo.root, env=repo.env, stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = _first_object(server.stdout)
            yield printed.get("url") or pytest.fail(f"`hardwon ui` did not start: {printed}")
        finally:
            server.kill()


def _first_object(stream):
    printed = ""
    for line in stream:
        printed += line
        try:
            return json.loads(printed)
        except ValueError:
            continue
    pytest.fail(f"`hardwon ui` stopped after printing {printed!r}")


@pytest.fixture
def page(browser, link):
    """Blank at first: `page.goto("/lessons")`. A console error or an outside request fails the test."""
    pages = link.partition("/?")[0]  # They lie under a random path.
    origin = pages.rpartition("/")[0]
    faults = []

    def refuse(route):
        faults.append(f"A request left the server: {route.request.url}")
        route.abort()

    def heard(message):
        if message.type == "error":
            faults.append(f"{message.text} ({message.location['url']})")

    with browser.new_context(base_url=origin, viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(20_000)
        context.route(lambda address: not address.startswith(f"{origin}/"), refuse)
        context.on("console", heard)
        context.on("weberror", lambda event: faults.append(str(event.error)))
        assert context.request.get(link, max_redirects=0).status == 303
        opened = context.new_page()
        goto = opened.goto

        def goto_under_the_path(address, **options):
            is_plain = address.startswith("/") and not address.startswith(pages.removeprefix(origin))
            return goto(pages + address if is_plain else address, **options)

        opened.goto = goto_under_the_path
        yield opened
    assert faults == []


@pytest.hookimpl(tryfirst=True)  # Before `-m` selects.
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
