"""More of the demo's made-up story, so that the pages have something to show. Every command really runs."""

from __future__ import annotations

from datetime import date, timedelta

from hardwon.cli.demo.script import TIMEOUT, Demo, module

_CAUGHT = ("orders", "carts", "stock", "coupons", "reviews", "returns")
_OTHER_FORM = 'import requests\n\n\ndef tax(url):\n    return requests.request("GET", url).json()\n'


def play_history(demo: Demo) -> None:
    demo.agent_sends("demo-agent", "Stop")
    demo.commit_all("Fetch refunds")
    case = demo.ask("case", "list")["cases"][0]["id"]
    demo.ask("case", "resolve", case)
    for name in _CAUGHT:
        _attempt(demo, name, module(name, ""), module(name, TIMEOUT))
    _attempt(demo, "tax", _OTHER_FORM)  # The same defect, in a form that the guard does not match.
    demo.commit_all("Fetch the rest")
    seen = ("--path", "app/tax.py", "--line", "5", "--message", "The tax call hung the worker")
    demo.ask("case", "sighting", "add", case, *seen)
    _other_cases(demo)
    advice = demo.ask("add", "Retry billing calls twice.", "--path", "app/invoices.py")["id"]
    demo.ask("review", "admit", advice)
    demo.ask("update", advice, "Retry billing calls twice, and only if they are idempotent.")
    demo.ask("report")


def _attempt(demo: Demo, name: str, *contents: str) -> None:
    session = f"demo-{name}"
    demo.agent_sends(session, "SessionStart", source="startup")
    for content in contents:
        demo.agent_writes(session, name, content)
    demo.agent_sends(session, "Stop")


def _other_cases(demo: Demo) -> None:
    overdue = (date.today() - timedelta(days=2)).isoformat()
    details = ("--severity", "high", "--due", overdue, "--path", "app")
    case = demo.ask("case", "open", "A refund was a cent short", *details)["id"]
    demo.ask("case", "cause", case, "The amount went through a float.", "--confirm")
    demo.ask("case", "remedy", case, "Keep money in whole cents, as an int.", "--verify")
    guard = ("--guard-regex", r"float\(\w*amount", "--bad", "float(amount)", "--good", "int(cents)")
    demo.ask("case", "draft", case, "--trigger", "computing a price or a refund", *guard)
    demo.ask("case", "open", "The nightly export skips the last page", "--severity", "low")
