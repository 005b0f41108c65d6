"""Walks every form that the pages offer, on a device and on a server: typed text, stale pages, double clicks."""

import re
from html import unescape
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from hardwon.server.settings import Settings
from tests.server.shop import stock
from tests.support import TIMEOUT_GUARD
from tests.team_support import Team, running
from tests.web.front_pages import come_back

TYPED = "typed by hand"
FORMS = "main form[method=post]"
TEXT_FIELDS = "textarea, input[type=text]"
# Opens what hides a form, types into it, and returns the button that sends it.
PREPARE = """(form, [fields, typed]) => {
  document.querySelectorAll("details").forEach((details) => (details.open = true))
  document.querySelector("dialog[open]")?.close()
  form.closest("dialog")?.showModal()
  form.noValidate = true
  for (const field of form.querySelectorAll(fields)) field.value = typed
  const button = [...form.querySelectorAll("button:not([type=button], [formmethod], :disabled)")].at(-1)
  delete button?.dataset.confirm
  return button ?? null
}"""


def pages_with_forms(client, start, within=("",)):
    """Follows links, to one page of each shape of address. Returns those that offer a form not met before."""
    queue, found = list(start), []
    visited, shapes, actions = set(), set(), set()
    while queue:
        address = queue.pop(0)
        parts = urlsplit(address)
        query = parse_qs(parts.query)
        shape = parts.path, "id" in query, tuple(query.get("tab", ()))
        if address in visited or (shape in shapes and address not in start):
            continue
        visited.add(address)
        shapes.add(shape)
        response = client.get(address)
        if "html" not in response.headers.get("content-type", ""):
            continue
        html = response.text()
        links = re.findall(r'<a [^>]*href="(/[^"]*)"', html)
        queue += [unescape(link) for link in links if link.startswith(within)]
        offered = set(re.findall(r'<form method="post" action="([^"]*)"', html.partition("<main")[2]))
        if offered - actions:
            found.append(address)
            actions |= offered
    return found


def values_of(form):
    return form.locator(TEXT_FIELDS).evaluate_all("fields => fields.map((field) => field.value)")


class Walk:
    """Answers each post itself, so that no form's action runs, unless the form is stale."""

    def __init__(self, page):
        self.page = page
        self.posts = []
        self.answer = None
        self.walked, self.refused_as_stale = set(), set()
        page.route("**/*", self._route)

    def _route(self, route):
        if route.request.method != "POST" or self.answer is None:
            return route.fallback()
        self.posts.append(route.request.url)
        return route.fulfill(json=self.answer)

    def through(self, address):
        self.page.goto(address)
        expect(self.page.locator("[data-later]")).to_have_count(0)
        sent = None
        for form in self.page.locator(FORMS).all():
            action = form.get_attribute("action")
            if action in self.walked:
                continue
            button = form.evaluate_handle(PREPARE, [TEXT_FIELDS, TYPED]).as_element()
            if button:
                self.walked.add(action)
                self._refusal_keeps_the_text(form, button, action)
                self._stale_is_refused(form, button, action)
                sent = form
        if sent:
            self._saving_one_keeps_the_others(sent)

    def _refusal_keeps_the_text(self, form, button, action):
        self.posts, self.answer = [], {"error": {"problem": "Refused.", "next_action": "Mend it."}}
        button.dblclick(delay=30)
        expect(form.get_by_role("alert")).to_have_text("Refused. Mend it.")
        assert len(self.posts) == 1, action
        assert set(values_of(form)) <= {TYPED}, action

    def _stale_is_refused(self, form, button, action):
        stamps = form.locator("[type=hidden][name^=seen]")
        if not stamps.count():
            return
        self.answer = None
        stamps.evaluate_all("stamps => stamps.forEach((stamp) => (stamp.value += 'f'))")
        with self.page.expect_response(lambda response: response.request.method == "POST") as answered:
            button.click()
        assert answered.value.json()["error"]["code"] == "refused", (action, answered.value.json())
        expect(form.get_by_role("alert")).not_to_contain_text("--")
        assert set(values_of(form)) <= {TYPED}, action
        self.refused_as_stale.add(action)

    def _saving_one_keeps_the_others(self, sent):
        forms = self.page.locator(FORMS).all()
        others = [form for form in forms if form.get_attribute("action") != sent.get_attribute("action")]
        typed_in = [form for form in others if TYPED in values_of(form)]
        if not typed_in:
            return
        self.answer = {"go": self.page.evaluate("location.pathname + location.search")}
        with self.page.expect_navigation():
            sent.evaluate_handle(PREPARE, [TEXT_FIELDS, TYPED]).as_element().click()
        # Forms are found by their position, and a part that comes later may bring one.
        expect(self.page.locator("[data-later]")).to_have_count(0)
        for form in typed_in:
            assert set(values_of(form)) == {TYPED}, form.get_attribute("action")


def test_every_form_of_a_device(repo, page, link):
    repo.write("AGENTS.md", "# Build\n\nRun `scripts/gone.sh` first.\n")
    case, lesson, _ = come_back(repo)
    proposed = [repo.json("add", text, *TIMEOUT_GUARD)["id"] for text in ("Apples.", "Boats.")]
    skill = repo.json("skill", "new", "releasing", "--text", "Tag it.")["id"]
    repo.run("review", "admit", skill)
    start = ["/", f"/inbox?id={proposed[0]}", f"/inbox/several?id={proposed[0]}", f"/lesson?id={lesson}"]
    start += [f"/case?id={case}", f"/skill?id={skill}"]
    private_path = urlsplit(link).path.rstrip("/")
    addresses = pages_with_forms(page.request, [private_path + each for each in start])
    before = repo.snapshot()

    walk = Walk(page)
    for address in addresses:
        walk.through(address)

    assert len(walk.walked) >= 18
    assert {action.removeprefix(private_path) for action in walk.refused_as_stale} >= {
        "/inbox/decide",
        "/inbox/several",
        "/lesson/edit",
        "/lesson/forget",
        "/skill/edit",
    }
    assert repo.snapshot() == before


@pytest.fixture
def team(tmp_path):
    with running(Settings(f"sqlite:///{tmp_path / 'server.db'}")) as (node, url):
        yield Team(node, url)


def test_every_form_that_only_a_server_has(browser, team, repo):
    stock(team, repo)
    with browser.new_context(base_url=team.url) as context:
        page = context.new_page()
        page.goto(f"/signin?token={team.token('owner', 'link')}")
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator("form.who")).to_contain_text("owner")
        start = ["/members", "/projects", "/rollout", "/tokens"]
        own = pages_with_forms(page.request, start, within=("/member", "/project", "/rollout"))

        walk = Walk(page)
        for address in own:
            walk.through(address)

    assert walk.walked >= {"/members/invite", "/projects/new", "/rollout/settings", "/tokens/new"}


def test_text_typed_on_a_stale_page_is_still_there_after_a_reload(repo, page):
    id = repo.admit("First words.")
    page.goto(f"/lesson/edit?id={id}")
    page.locator("[name=text]").fill("My words.")
    page.locator("[name=source]").fill("My source.")
    repo.run("update", id, "Someone else's words.")

    page.reload()

    expect(page.locator("[name=text]")).to_have_value("Someone else's words.")
    expect(page.locator(".notice pre")).to_have_text("My words.")
    expect(page.locator("[name=source]")).to_have_value("My source.")


def test_back_sends_no_form_again(repo, page):
    repo.write("rules.md", "# Rules\n\n- Keep totals in cents.\n")
    page.goto("/skills/import?path=rules.md")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Propose these").click()
    expect(page.get_by_role("status")).to_contain_text("Proposed 1 draft")

    assert page.go_back().request.method == "GET"
    expect(page.get_by_text("Nothing new in it")).to_be_visible()
