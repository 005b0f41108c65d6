"""More of the demo's made-up story, so that every page has something to show. Every command really runs."""

from __future__ import annotations

import json
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from click.testing import CliRunner

from hardwon.cli.demo.script import COMMIT, RULES
from hardwon.cli.demo.shop import TIMEOUT, ScriptedAgent, Shop, module
from hardwon.cli.main import cli
from hardwon.gate.person import current_actor
from hardwon.store.layout import find_layout
from hardwon.web.pages.evidence import EvidenceArea
from hardwon.web.pages.health import HealthArea
from hardwon.web.pages.playbooks import PlaybooksArea
from hardwon.web.place import LocalPlace

_PLAYBOOK = "fetch-from-billing"
_CAUGHT = ("orders", "carts", "stock", "coupons", "reviews")
_OTHER_FORM = 'import requests\n\n\ndef tax(url):\n    return requests.request("GET", url).json()\n'
_DOCUMENTS = {
    "CLAUDE.md": f"# Rules\n\n{RULES}\n# Layout\n\nThe billing client is in `app/billing_client.py`.\n",
    "docs/architecture.md": "# Architecture\n\nA worker fetches invoices from billing, in `app/invoices.py`.\n",
    "docs/runbooks/billing-is-down.md": "# Billing is down\n\nPause the worker, and retry once billing is back.\n",
}
_SKILL = "Add one module under app/, pass a timeout, and test it without sleeping."
_ISSUES = (
    {"number": 7, "title": "Fetch credit notes", "body": "Made up. Do as app/invoices.py does."},
    {"number": 8, "title": "Add a target for the linter", "body": "Made up. It belongs in ./Makefile."},
)


class _ShopInThisProcess(Shop):
    """Starting Python for each of these commands would take most of the time."""

    def ask(self, *arguments: str, input: str = "") -> Any:
        done = CliRunner().invoke(cli, [*arguments, "--json"], input=input, catch_exceptions=False)
        if done.exit_code:
            raise SystemExit(done.output)
        return json.loads(done.stdout)


def play_history(folder: str) -> None:
    """Only for a process that the demo started in its repository, with its environment."""
    shop = _ShopInThisProcess(Path(folder))
    for path, text in _DOCUMENTS.items():
        shop.write(path, text)
    shop.commit_all("Describe the shop")
    _skill_and_advice(shop)
    _a_fix_and_its_repeats(shop)
    _other_cases(shop)
    _profile_and_playbook(shop)
    shop.commit_all("Keep what was learned")
    _press_the_slow_buttons(shop)


def _skill_and_advice(shop: Shop) -> None:
    skill = shop.ask(
        "skill", "new", "add-a-fetcher", "--text", _SKILL, "--description", "Fetching from billing"
    )["id"]
    advice = shop.ask("add", "Retry billing calls twice.", "--path", "app")["id"]
    shop.ask("review", "admit", skill, advice, "--yes")
    shop.ask("update", advice, "Retry billing calls twice, and only if they are idempotent.")


def _a_fix_and_its_repeats(shop: Shop) -> None:
    shop.commit_all("Keep a skill")
    shop.write("app/invoices.py", module("invoices", TIMEOUT))
    shop.commit_all("Stop the worker hanging when billing is down")
    shop.ask("learn", "HEAD", "--mode", "block", "--path", "app")
    case = shop.ask("case", "list")["cases"][0]["id"]
    lesson = next(each["id"] for each in shop.ask("list")["lessons"] if each.get("case") == case)
    shop.ask("review", "admit", lesson)
    shop.ask("case", "resolve", case)
    for name in _CAUGHT:
        _attempt(shop, name, module(name, ""), module(name, TIMEOUT))
    _attempt(shop, "tax", _OTHER_FORM)  # The same defect, in a form that the guard does not match.
    seen = ("--path", "app/tax.py", "--line", "5", "--message", "The tax call hung the worker")
    shop.ask("case", "sighting", "add", case, *seen)


def _attempt(shop: Shop, name: str, *contents: str) -> None:
    agent = ScriptedAgent(shop, f"demo-{name}")
    agent.sends("SessionStart", source="startup")
    for content in contents:
        agent.writes(f"app/{name}.py", content)
    agent.runs(f"make test && {COMMIT}")
    shop.commit_all(f"Fetch {name}")
    agent.sends("Stop")


def _other_cases(shop: Shop) -> None:
    overdue = (date.today() - timedelta(days=2)).isoformat()
    details = ("--severity", "high", "--due", overdue, "--path", "app")
    case = shop.ask("case", "open", "A refund was a cent short", *details)["id"]
    shop.ask("case", "cause", case, "The amount went through a float.", "--confirm")
    shop.ask("case", "remedy", case, "Keep money in whole cents, as an int.", "--verify")
    guard = ("--guard-regex", r"float\(\w*amount", "--bad", "float(amount)", "--good", "int(cents)")
    shop.ask("case", "draft", case, "--trigger", "computing a price or a refund", *guard)
    shop.ask("case", "open", "The nightly export skips the last page", "--severity", "low")


def _profile_and_playbook(shop: Shop) -> None:
    shop.ask("profile", "scan")
    shop.ask("profile", "protect", "Makefile")
    shop.ask("profile", "recipe", "--file", "-", input="make test\n")
    about = ("--description", "Fetch one more thing from billing", "--steer", "Follow app/orders.py.")
    shop.ask("playbook", "new", _PLAYBOOK, "--from", "demo-orders", *about, "--yes")


def _press_the_slow_buttons(shop: Shop) -> None:
    """A page shows the last result of its own button, which no command leaves."""
    layout = find_layout(str(shop.root))
    place = LocalPlace(layout, current_actor(layout))
    EvidenceArea(place).assess()
    HealthArea(place).audit(branch=False, noisy=False)
    PlaybooksArea(place).fetch_issues(_PLAYBOOK, json.dumps(_ISSUES))
