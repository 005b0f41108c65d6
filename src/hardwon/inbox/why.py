"""Answers "why did my agent not get this?"."""

from __future__ import annotations

from dataclasses import dataclass, replace

from hardwon.agents import registry
from hardwon.agents.settings.entries import wired_agents
from hardwon.core import globs
from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.core.item import Item
from hardwon.core.text import shorten
from hardwon.delivery import manifest
from hardwon.delivery.manifest import Audience
from hardwon.delivery.preview import Preview, preview
from hardwon.delivery.recorded import Told
from hardwon.lessons.catalogue import find_lesson
from hardwon.lessons.skills.catalogue import find_skill
from hardwon.lessons.skills.repo_map import delivered_item
from hardwon.store.workspace import Workspace

_WHEN = {
    "start": "at its start",
    "prompt": "at a prompt",
    "path": "on opening a path",
    "guard": "when its guard fired",
}
_FORMS = {
    "whole": "whole",
    "summary": "as name, description and path",
    "cut": "cut for space",
    "rules": "as the rules in it that the agent lacks",
    "some-rules": "as those of its rules that found room",
}


@dataclass(frozen=True, slots=True)
class Why:
    id: str
    told: bool
    reason: str | None  # None when it is told.
    explanation: str


def subject(workspace: Workspace, name: str, workflow: str | None) -> Entry:
    """By id, or by a skill's slug."""
    try:
        return find_lesson(workspace, name)
    except HardwonError as error:
        try:
            return find_skill(workspace, name, None, workflow).entry
        except HardwonError:
            raise error from None


def why(workspace: Workspace, entry: Entry, shown: Preview) -> Why:
    id = entry.lesson.id
    for occasion, each in shown.followed.items():
        for form in (told.form for told in each.selected if told.item.id == id):
            sentence = f"It is told {_WHEN[occasion]}, {_FORMS[form]}."
            if entry.pending:
                sentence += (
                    f" That is the admitted version: the revision waits for `hardwon review admit {id}`."
                )
            if shown.consumer != "estimator" and shown.agent not in wired_agents(workspace.layout):
                sentence += " But no hook is wired for that agent: run `hardwon init`."
            return Why(id, True, None, sentence)
    reason = _reason(workspace, entry, shown)
    return Why(id, False, reason, _sentence(workspace, entry, reason, shown))


def why_for_attempt(workspace: Workspace, entry: Entry, told: Told) -> Why:
    """From receipts where there are any. Else from the lesson as it stands now, which the answer says."""
    lesson, attempt = entry.lesson, told.attempt
    for receipt in reversed([each for each in told.receipts if each.lesson == lesson.id]):
        data = receipt.data
        how = f"through the {data.get('channel', 'hook')} channel"
        if receipt.kind == "delivered":
            how = f"{_WHEN.get(data.get('occasion', ''), 'by hook')}, {_FORMS[data.get('form', 'whole')]}"
        older = "" if receipt.version == lesson.version else f" That was another version, {receipt.version}."
        return Why(lesson.id, True, None, f"It was {receipt.kind} {how} ({receipt.at}).{older}")
    if any(lesson.id in each.trimmed for each in told.tellings):
        return Why(lesson.id, False, "over budget", f"It was left out for space. {_MAKE_ROOM}")
    if entry.status == "admitted":
        reviews = workspace.shelf_of(lesson).reviews(lesson.id)[0]
        first = min((it.at for it in reviews if it.decision == "admit"), default="")
        last_told = max([attempt["started"], *(each.at for each in told.tellings)])
        if first > last_told:
            sentence = (
                f"It was first admitted at {first}, after that attempt had started ({attempt['started']})."
            )
            return Why(lesson.id, False, "admitted later", sentence)
    agent = attempt.get("agent") if attempt.get("agent") in registry.NAMES else None
    now = why(workspace, entry, preview(workspace, agent=agent, workflow=attempt.get("workflow", "")))
    if now.told:
        sentence = (
            "An attempt that started now would get it, and no record shows why that one did not. It may have been "
            f"off or shadowed then, or a hook failed: see `hardwon receipt list --attempt {attempt['id']}`."
        )
        return Why(lesson.id, False, "unknown", sentence)
    return replace(
        now, explanation=f"No receipt shows that it arrived. As things stand now: {now.explanation}"
    )


_STILL_FOUND = "Search finds it, and deliver.whole_sections has it told whole."
_MAKE_ROOM = "Shorten it or others, give them narrower paths, or make it required."


def _reason(workspace: Workspace, entry: Entry, shown: Preview) -> str:
    lesson = entry.lesson
    if entry.status == "retracted":
        return "retracted"
    item = delivered_item(workspace, lesson.id)
    if standing := manifest.reason_to_withhold(
        item, _winners(workspace, item, shown.audience), shown.audience
    ):
        return standing
    met = [reason for each in shown.followed.values() for it, reason in each.left_out if it.id == lesson.id]
    if met:
        return met[-1]
    if lesson.on_request:
        return "only on request"
    return "does not apply" if shown.paths and globs.expand(lesson.paths) else "no occasion"


def _winners(workspace: Workspace, item: Item, audience: Audience) -> dict[tuple[bool, str], Item]:
    return manifest.closest_by_name(workspace.index.namesakes([item]), audience.workflow)


def _sentence(workspace: Workspace, entry: Entry, reason: str, shown: Preview) -> str:
    lesson = entry.lesson
    where = shorten(", ".join(lesson.paths), 200)
    match reason:
        case "draft" | "unreviewed" if entry.status == "proposed":
            return f"Nobody has admitted it yet. A person can, with `hardwon review admit {lesson.id}`."
        case "unreviewed":
            return (
                "This repository delivers only what is admitted (deliver.admitted_only). "
                f"Run `hardwon import {lesson.source_path}`, then admit it."
            )
        case "rejected" | "expired":
            reviews = workspace.shelf_of(lesson).reviews(lesson.id)[0]
            last = [it for it in reviews if it.decision in ("reject", "expire")][-1]
            again = "update" if reason == "rejected" else "review repropose"
            return f'It was {reason} by {last.by}: "{last.reason}". `hardwon {again} {lesson.id}` proposes it anew.'
        case "retracted":
            return f"Its section is gone from {lesson.source_path}. It comes back with the section."
        case "off" | "shadowed":
            item = delivered_item(workspace, lesson.id)
            winner = _winners(workspace, item, shown.audience).get(
                (item.kind == "skill", item.name or ""), item
            )
            if reason == "shadowed":
                how = "is required" if winner.required else "is closer"
                return f"{winner.id} in the {winner.scope} scope has the same name, `{item.name}`, and {how}."
            back = f" `hardwon skill on {item.name}` brings it back." if item.kind == "skill" else ""
            return f"It is switched off in the {winner.scope} scope.{back}"
        case "stale":
            return f"It is stale ({entry.stale}), so its text is withheld until a person reviews it again."
        case "native" if entry.status == "synced" and lesson.kind == "skill":
            return (
                f"Agents that read {lesson.source_path} load it when they choose, so the hook does not send it. "
                "To send it to all, `hardwon import` that file and admit the draft."
            )
        case "native":
            return f"{_title(shown)} loads it by itself from {_files(workspace, entry)}, so it is not sent again."
        case "in its rule" if entry.rule:
            return (
                f"The agent is told its rule, {entry.rule.place}. Its own words come when its guard objects."
            )
        case "replaced":
            return "It was imported, and the admitted lessons and skills are told in its place."
        case "other workflow":
            return f"It is only for the workflow `{lesson.workflow}`, which HARDWON_WORKFLOW has to name."
        case "not targeted":
            origin = workspace.index.item(lesson.id).package
            return f"The package of {origin} is for other agents, versions, workflows or channels."
        case "lessons only":
            return "It is a skill, and an estimator gets lessons only."
        case "muted":
            return f"A person muted it, or all its rules. `hardwon unmute {lesson.id}` brings it back."
        case "no rule":
            return f"It states no rule, and {_title(shown)} loads a file of its own. {_STILL_FOUND}"
        case "in its own file":
            return f"A file that {_title(shown)} loads by itself already gives its rules. {_STILL_FOUND}"
        case "over budget" if shown.audience.rules_only and delivered_item(workspace, lesson.id).excerpts:
            return (
                f"{_title(shown)} loads a file of its own, so other files get 600 tokens at its start, and firmer "
                "or shorter rules filled them. Move it into that file, or `hardwon mute` others."
            )
        case "already told" | "duplicate":
            return "Another lesson has the same text, and that one is told instead."
        case "better matches":
            return "It matches the prompt, but others match better (deliver.prompt_lessons sets how many are told)."
        case "over budget":
            return f"It does not fit the budget of {shown.audience.budget:,} characters. {_MAKE_ROOM}"
        case "only on request" if lesson.by_name:
            return f"{lesson.source_path} is only for those who ask for it. A search finds it; the hook never sends it."
        case "only on request":
            return (
                f"{lesson.source_path} is loaded only on request: it has no globs and does not always apply. "
                "The hook sends it only when a prompt matches its description."
            )
        case "does not apply":
            return (
                f"It does not apply to that path ({shorten(', '.join(shown.paths), 200)}), only to {where}."
            )
    return f"It is told only when the agent opens a path in {where}, or when a prompt matches it."


def _title(shown: Preview) -> str:
    return registry.client(shown.agent).TITLE if shown.agent else "The agent"


def _files(workspace: Workspace, entry: Entry) -> str:
    carriers = [
        path for path, it in workspace.index.meta("carried").items() if entry.lesson.id in it["native"]
    ]
    if carriers:
        return " or ".join(carriers)
    if entry.rule:
        return f"its rule, {entry.rule.place}"
    return "an instruction file" + (
        f" such as {entry.lesson.source_path}" if entry.status == "synced" else ""
    )
