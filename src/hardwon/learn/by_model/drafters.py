"""The two drafters that hardwon starts itself. Each stores the answers for one batch of items."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Protocol
from urllib.parse import urlsplit

from hardwon.agents import confined, headless, registry
from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError
from hardwon.core.text import counted
from hardwon.learn.brief import Way
from hardwon.learn.by_model.answers import Answer, feedback, propose_answers, read_answers, try_answers
from hardwon.learn.by_model.client import run_client
from hardwon.learn.by_model.handed_out import note_answered
from hardwon.learn.by_model.source import Item, Source
from hardwon.learn.rules.states import decline_all
from hardwon.search import chat_model
from hardwon.store.config import USER_DEFAULTS
from hardwon.store.workspace import Workspace

ENDPOINT = "model"  # As `--agent` names the user's `model.url`.
SECONDS = 900  # For one batch.
_REPAIR = (
    "hardwon tried your answer, and these need another look. Answer again for these alone, as JSON Lines: "
    "a mended draft, the same draft if it is right as it is, or `declined` with the reason."
)

Tell = Callable[[str], None]


class Drafter(Protocol):
    way: ClassVar[Way]

    @property
    def title(self) -> str: ...

    @property
    def disclosure(self) -> str:
        """What it gets besides the items, and what it can do."""

    def draft(
        self, workspace: Workspace, source: Source, items: Sequence[Item], brief: str, tell: Tell
    ) -> str:
        """Returns its last words, which may say why it answered nothing."""


def available_drafters() -> list[str]:
    """The names that `drafter_named` takes on this device."""
    names = [name for name in confined.NAMES if headless.program(name)]
    with suppress(HardwonError):
        chat_model.required_settings()
        names.append(ENDPOINT)
    return names


def drafter_named(name: str, seconds: float | None) -> Drafter:
    """Raises if it cannot be used here."""
    if name != ENDPOINT:
        confined.require(name)
        return ClientDrafter(name, seconds or SECONDS)
    settings = chat_model.required_settings()
    configured = settings["model.timeout_seconds"]
    if configured == USER_DEFAULTS["model.timeout_seconds"]:  # That suits a short answer.
        configured = SECONDS
    host = urlsplit(settings["model.url"]).netloc.rpartition("@")[2]
    return EndpointDrafter(f"{settings['model.name']} at {host}", seconds or configured)


@dataclass(frozen=True, slots=True)
class ClientDrafter:
    way: ClassVar[Way] = "mcp"
    agent: str
    seconds: float

    @property
    def title(self) -> str:
        return registry.client(self.agent).TITLE

    @property
    def disclosure(self) -> str:
        return (
            "It uses your account and its own model's provider. It can read the files that git tracks, "
            "try drafts and propose them. It cannot run commands or edit files."
        )

    def draft(
        self, workspace: Workspace, source: Source, items: Sequence[Item], brief: str, tell: Tell
    ) -> str:
        return run_client(self.agent, workspace.layout.root, brief, self.seconds, tell)


@dataclass(frozen=True, slots=True)
class EndpointDrafter:
    """It has no tools, so hardwon runs the trial and gives it one round to repair what failed."""

    way: ClassVar[Way] = "reply"
    title: str
    seconds: float

    @property
    def disclosure(self) -> str:
        return "To mend a draft, it also gets the lines of your code that the trial quotes."

    def draft(
        self, workspace: Workspace, source: Source, items: Sequence[Item], brief: str, tell: Tell
    ) -> str:
        actor = Actor(self.title, is_agent=True)
        settled = {item.key for item in source.settled_by_silence(workspace, items)}
        reply = chat_model.reply_to([("user", brief)], self.seconds)
        first = _tried(workspace, reply, source, items)
        propose_answers(workspace, actor, [answer for answer in first if not answer.needs_repair])

        faulty = [answer for answer in first if answer.needs_repair]
        if source.answers_each_item:
            answered = _keys_of(first) | settled
            faulty += [_missing(item) for item in items if item.key not in answered]
        elif not first:
            faulty.append(Answer("", problem="You gave no JSON line."))
        if not faulty:
            return reply
        tell(f"Asking for {counted(len(faulty), 'repair')}")
        turns = [("user", brief), ("assistant", reply), ("user", "\n".join([_REPAIR, *feedback(faulty)]))]
        second: list[Answer] = []
        try:
            reply = chat_model.reply_to(turns, self.seconds)
            second = _tried(workspace, reply, source, items)
        finally:  # A noisy draft that was not replaced is still worth a person's look.
            replaced = _keys_of([answer for answer in second if not answer.problem])
            kept = [answer for answer in faulty if replaced.isdisjoint(answer.keys)]
            propose_answers(workspace, actor, [*second, *kept])
        # A draft that failed twice is the model's answer too. Bad JSON is none, so those items stay open.
        failed = [answer for answer in second if answer.problem and answer.fields]
        for answer in failed:
            tell(f"Left out: {answer.problem}")
        if source.name == "rules":
            decline_all(
                workspace, {it.rule: f"The model's draft failed its trial: {it.problem}" for it in failed}
            )
        else:
            note_answered(workspace.layout, _keys_of(failed) & {item.key for item in items})
        return reply


def _tried(workspace: Workspace, reply: str, source: Source, items: Sequence[Item]) -> list[Answer]:
    answers = read_answers(reply)
    if source.name == "rules":  # An answer about a rule that was not asked about is dropped.
        keys = {item.key for item in items}
        answers = [answer for answer in answers if answer.rule in keys and "from" not in answer.fields]
    else:
        for answer in answers:
            answer.fields.setdefault("from", [])
    try_answers(workspace, answers)
    return answers


def _keys_of(answers: Sequence[Answer]) -> set[str]:
    return {key for answer in answers for key in answer.keys}


def _missing(item: Item) -> Answer:
    problem = "You gave no JSON line for it."
    if item.source == "rules":
        return Answer(item.key, problem=problem)
    return Answer("", {"from": [item.key]}, problem)
