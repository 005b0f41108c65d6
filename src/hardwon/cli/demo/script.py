"""The demo's story: written rules, their guards, how often they were broken, a refusal, the report."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hardwon.cli.demo.past_attempts import RULES_AGE_IN_DAYS, write_transcripts
from hardwon.cli.demo.shop import HARDWON, TIMEOUT, ScriptedAgent, Shop, module
from hardwon.core.errors import HardwonError

RULES = "- Never call `time.sleep()` in tests.\n- Run `make test` before committing.\n"
COMMIT = "git add . && git commit -m 'Fetch more'"
_GIST_OF_A_REFUSAL = ("hardwon refused", "[", "Due after")


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    story: str
    command: str | None
    output: str


class Story:
    def __init__(self, shop: Shop) -> None:
        self._shop = shop
        self.lesson = ""  # The rule that is made to block.

    def steps(self) -> Iterator[Step]:
        self._set_the_scene()
        yield Step("rules", "Two weeks ago, a team wrote two rules in CLAUDE.md.", None, RULES.rstrip())
        yield self._hardwon("learn", "One command drafts a guard for each.", "learn --rules", _last_line)
        attempts = write_transcripts(self._shop)
        story = f"The guards are replayed on the transcripts of {attempts} past attempts."
        yield self._hardwon("replay", story, "report")
        lessons = self._shop.ask("list")["lessons"]
        self.lesson = next(each["id"] for each in lessons if each.get("guard") and "run" in each["guard"])
        story = "One rule is seldom broken now. A person makes the other block."
        yield self._hardwon("admit", story, f"review admit {self.lesson} --mode block")
        story = "An agent (scripted here) tries to commit without the tests. The hook answers:"
        yield Step("block", story, None, self._refusal())
        story = "It runs them, and commits. The rule's row in the report has that too."
        yield self._hardwon("report", story, f"report --lesson {self.lesson}", _first_row)

    def _set_the_scene(self) -> None:
        shop = self._shop
        shop.create()
        shop.write("app/invoices.py", module("invoices", ""))
        shop.write("app/prices.py", module("prices", ""))
        shop.write("tests/test_jobs.py", "def test_job(job):\n    job.wait()\n    assert job.done\n")
        shop.write("Makefile", "test:\n\tpytest\n")
        shop.commit_all("Start the shop", age_in_days=3 * RULES_AGE_IN_DAYS)
        shop.write("CLAUDE.md", f"# Rules\n\n{RULES}")
        shop.commit_all("Write down our rules", age_in_days=RULES_AGE_IN_DAYS)

    def _refusal(self) -> str:
        agent = ScriptedAgent(self._shop, "demo-agent")
        agent.sends("SessionStart", source="startup")
        agent.writes("app/refunds.py", module("refunds", TIMEOUT))
        refusal = agent.runs(COMMIT)
        if refusal is None or agent.runs("make test") or agent.runs(COMMIT):
            raise HardwonError(
                "The hook did not judge the demo's commits as it should.", "Please report this."
            )
        self._shop.commit_all("Fetch refunds")
        agent.sends("Stop")
        return "\n".join(line for line in refusal.splitlines() if line.startswith(_GIST_OF_A_REFUSAL))

    def _hardwon(self, name: str, story: str, arguments: str, excerpt: Callable[[str], str] = str) -> Step:
        printed = self._shop.run(*HARDWON, *shlex.split(arguments))
        return Step(name, story, f"hardwon {arguments}", excerpt(printed))


def _last_line(printed: str) -> str:
    return printed.splitlines()[-1]


def _first_row(report: str) -> str:
    return report.split("\n\n")[1]
