"""Works out what `team pull` writes into the work tree of what was decided on the server.

A pull is all or nothing, and deletes no file. A pushed lesson that this checkout lacks is left out with its
reviews, so that `git pull` can bring it.

Git gives a commit to everyone, so only the reviews of a version that has gone to every device are written. A
rollback writes a `withdraw` review, and promoting the version again a `restore`. In a bound clone a pulled
review counts while the installed package carries it, and within its target. In any other clone it counts
until a withdrawal is committed.
"""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from graphlib import CycleError
from typing import Any

from hardwon.core.errors import HardwonError
from hardwon.core.guard import FORMAT as GUARD_FORMAT
from hardwon.core.lesson_fields import ID
from hardwon.core.review import FROM_A_ROLLOUT, Decision, Review, standing
from hardwon.core.text import digest, shorten
from hardwon.store import config
from hardwon.store.journal import Batch
from hardwon.store.layout import FOLDER, Layout
from hardwon.store.setup import first_config
from hardwon.store.shelf import Shelf, format_lesson, format_review
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.git.run import ask
from hardwon.system.git.status import status
from hardwon.team.packages.fetching import Download
from hardwon.team.packages.format import ServerReviews
from hardwon.team.push.paths import CONFIG, is_plain, record_at
from hardwon.team.push.texts import check_record

PULLED_SETTINGS = ("profile.repo_map", "protect.paths")  # Those that a server's pages can change.
_MAX_BYTES = 1024**2
_TO_COME = "This checkout does not have it yet. Run `git pull`, then `hardwon team pull` again."
_DECIDED_TWICE = "It was decided one way here and another on the server. Settle it with `hardwon review`."
_NEVER_REWRITTEN = ("reviews", "cases", "recipe")
_OF_A_LESSON = ("lessons", "skills", "reviews")
_REASONS = {
    "withdraw": "The team's version in force leaves these reviews out.",
    "restore": "The team's version in force has these reviews again.",
}


@dataclass(frozen=True, slots=True)
class _Sent:
    path: str
    text: str
    edited: bool  # False for a lesson that only comes along with its review.
    base: str | None  # The digest of what the repository had there, as far as the server knows.


@dataclass(frozen=True, slots=True)
class _Answer:
    files: list[_Sent]
    settings: dict[str, Any]
    withdrawn: dict[str, list[str]]  # By lesson, the reviews that the version in force leaves out.


@dataclass(slots=True)
class Plan:
    batch: Batch = field(default_factory=Batch)
    written: list[str] = field(default_factory=list)  # The batch's paths in the work tree.
    unchanged: int = 0
    conflicts: dict[str, str] = field(default_factory=dict)  # The reason, by path.
    reviews: list[Review] = field(default_factory=list)  # The new ones.

    def to_json(self) -> dict[str, Any]:
        return {
            "written": self.written,
            "unchanged": self.unchanged,
            "conflicts": [{"path": path, "reason": why} for path, why in sorted(self.conflicts.items())],
            "withdrawn": [it.content.id for it in self.reviews if it.decision == "withdraw"],
            "restored": [it.content.id for it in self.reviews if it.decision == "restore"],
        }


def plan_decisions(workspace: Workspace, answer: dict[str, Any], found: Download) -> Plan:
    """It writes nothing. A repository that the package's target leaves out gets no lesson and no review."""
    checked = _checked(answer)
    sent, settings = checked.files, checked.settings
    if found.excluded:
        sent = [each for each in sent if record_at(each.path)[0] not in _OF_A_LESSON]
    shelf, plan = workspace.shelf("repo"), Plan()
    here = _WorkTree(workspace.layout, shelf, found.package.statement.reviews)
    to_come = {_subject(each.path): each.path for each in sent if here.awaits(each)}
    plan.conflicts = dict.fromkeys(to_come.values(), _TO_COME)
    texts = {}
    for each in (it for it in sent if _subject(it.path) not in to_come):
        try:
            if here.lacks(each):
                texts[each.path] = each.text
            else:
                plan.unchanged += 1
        except HardwonError as error:
            plan.conflicts[each.path] = str(error)
    _plan_reviews(shelf, plan, texts, checked.withdrawn)
    try:
        if changes := here.changes_for(settings):
            texts[CONFIG] = here.config_with(changes)
    except HardwonError as error:
        plan.conflicts[CONFIG], settings = str(error), {}
    plan.written = list(texts)
    here.add_to(plan.batch, texts, settings)
    return plan


def overruled(workspace: Workspace, found: Download, plan: Plan) -> list[str]:
    """Of the lessons that the package adds, changes or removes, those where the repository's own review decides."""
    shelf, ids = workspace.shelf("repo"), []
    planned = defaultdict(list)
    for review in plan.reviews:
        planned[review.content.id].append(review)
    items = {} if found.excluded else {item.lesson.id: item for item in found.package.items}
    for id in sorted({*found.news["added"], *found.news["changed"], *found.news["removed"]}):
        item = items.get(id)
        if item and item.lesson.scope == "org" and item.lesson.required:
            continue
        carried, left_out = found.package.statement.reviews.get(id, ((), ()))
        reviews = shelf.reviews(id)[0] + planned[id]
        with suppress(CycleError):
            own = standing(reviews, set(left_out))
            if own.decided and own.decided.id not in carried:
                in_force = own.decided.content.version if own.status == "admitted" else None
                if in_force != (item.lesson.version if item else None):
                    ids.append(id)
    return ids


def _plan_reviews(shelf: Shelf, plan: Plan, texts: dict[str, str], withdrawn: dict[str, list[str]]) -> None:
    """Adds the withdrawals to `texts`, and notes the lessons that the new reviews leave in conflict."""
    arriving: dict[str, list[Review]] = defaultdict(list)
    for path, text in texts.items():
        kind, id = record_at(path)
        if kind == "reviews":
            name = os.path.basename(path).removesuffix(".json")
            arriving[id].append(shelf.parse_review(name, id, json.loads(text)))
    for id in sorted(arriving.keys() | withdrawn.keys()):
        reviews = shelf.reviews(id)[0] + arriving[id]
        with suppress(CycleError):  # Every command warns of it.
            if id in withdrawn and (withdrawal := _withdrawal(reviews, withdrawn[id])):
                texts[f"{FOLDER}/reviews/{id}/{withdrawal.id}.json"] = format_review(withdrawal)
                reviews.append(withdrawal)
                arriving[id].append(withdrawal)
            if arriving[id] and standing(reviews).conflict:
                plan.conflicts[f"{FOLDER}/{shelf.path_of(id)}"] = _DECIDED_TWICE
        plan.reviews += arriving[id]


def _withdrawal(reviews: Sequence[Review], left_out: Sequence[str]) -> Review | None:
    """What makes the repository's files leave out just those reviews. None if they do already."""
    taken_back = [review for review in reviews if review.id in left_out]
    earlier = [review for review in reviews if review.decision in FROM_A_ROLLOUT]
    if not (taken_back or earlier) or standing(reviews) == standing(reviews, set(left_out)):
        return None
    decision: Decision = "withdraw" if taken_back else "restore"
    content = (taken_back or earlier)[-1].content
    names = tuple(sorted(review.id for review in (*taken_back, *earlier)))
    return Review(files.random_id(), decision, "the team", files.now(), content, _REASONS[decision], names)


def _subject(path: str) -> str:
    """The same for a lesson and its reviews."""
    kind, id = record_at(path)
    return id if kind in _OF_A_LESSON else path


class _WorkTree:
    def __init__(self, layout: Layout, shelf: Shelf, made_there: dict[str, ServerReviews]) -> None:
        self._layout, self._shelf, self._made_there = layout, shelf, made_there
        self._memo = os.path.join(layout.local, "pulled.json")
        self._pulled = files.read_state(self._memo)  # The digests and settings that earlier pulls left.
        dirty = status(layout.root)[1]
        deleted = ask(
            layout.root, "log", "--no-renames", "--diff-filter=D", "--name-only", "--format=", "--", FOLDER
        )
        self._once_tracked = {*(deleted or "").split("\n"), *(path for path, blob in dirty.items() if blob)}

    def awaits(self, sent: _Sent) -> bool:
        """Git will bring it, and would refuse to if a file were in its way."""
        is_missing = not os.path.lexists(os.path.join(self._layout.root, sent.path))
        return bool(sent.base) and is_missing and sent.path not in self._once_tracked

    def lacks(self, sent: _Sent) -> bool:
        """Raises where writing it would undo what someone did here."""
        text = self._read(sent.path)
        if text is None:
            if sent.edited and sent.path in self._once_tracked:
                raise HardwonError("It was deleted here.", "To take the server's, restore it and pull again.")
            return sent.path not in self._once_tracked
        if text == sent.text or not sent.edited:
            return False
        kind, id = record_at(sent.path)
        is_untouched = digest(text, 32) in (sent.base, self._pulled.get(sent.path))
        if is_untouched and kind not in _NEVER_REWRITTEN:
            return True
        if kind in ("lessons", "skills") and self._was_pulled_elsewhere(id, text):
            return True
        raise HardwonError(
            "It was changed both here and on the server, and yours was kept.",
            "Commit and push yours, or undo your change and pull again.",
        )

    def _was_pulled_elsewhere(self, id: str, text: str) -> bool:
        """Another clone pulled it and committed it, so it is the text of one of the server's reviews."""
        carried, left_out = self._made_there.get(id, ((), ()))
        theirs = [review for review in self._shelf.reviews(id)[0] if review.id in carried + left_out]
        return any(format_lesson(review.content) == text for review in theirs)

    def changes_for(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Only what the server changed since the last pull, so that the repository's own settings stay."""
        last = dict(config.DEFAULTS) | self._pulled
        if not (moved := {key: value for key, value in settings.items() if value != last[key]}):
            return {}
        self._read(CONFIG)  # Refuses a link.
        current = dict(config.read_config(self._layout))
        merged = {key: _merged(current[key], last[key], value) for key, value in moved.items()}
        return {key: value for key, value in merged.items() if value != current[key]}

    def config_with(self, changes: dict[str, Any]) -> str:
        return config.with_settings(self._read(CONFIG) or first_config(self._layout).decode(), changes)

    def add_to(self, batch: Batch, texts: dict[str, str], settings: dict[str, Any]) -> None:
        """With a memo of them, by which the next pull tells what a person has changed since."""
        if texts and not os.path.exists(self._layout.config):
            batch.wanted[self._layout.config] = first_config(self._layout)
        for path, text in texts.items():
            batch.wanted[os.path.normpath(os.path.join(self._layout.root, path))] = text.encode()
        if any(record_at(path)[0] == "reviews" for path in texts):
            batch.touched.add(os.path.join(self._layout.shelf, "reviews"))  # Hooks stat only this folder.
        memo = self._pulled | {path: digest(text, 32) for path, text in texts.items()} | settings
        if memo != self._pulled:
            batch.wanted[self._memo] = json.dumps(memo).encode()

    def _read(self, path: str) -> str | None:
        file = os.path.normpath(os.path.join(self._layout.root, path))
        if os.path.realpath(file) != file:
            raise HardwonError("It is a link, or lies behind one.", "Put the file itself there.")
        try:
            return files.read_text(file, _MAX_BYTES)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise HardwonError(f"{error.strerror}.", "Make it readable.") from None


def _merged(here: Any, last: Any, theirs: Any) -> Any:
    if not isinstance(theirs, list):
        return theirs
    surviving = [each for each in here if each in theirs or each not in last]
    return surviving + [each for each in theirs if each not in last and each not in here]


def _checked(answer: dict[str, Any]) -> _Answer:
    """All of it is sound, or none of it is written."""
    what = "its answer"
    try:
        readable = [it for it in answer.get("newer_files", []) if it["format"] <= GUARD_FORMAT]
        listed = sorted([*answer["files"], *readable], key=lambda it: it["path"])
        sent = [_Sent(it["path"], it["text"], it["edited"] is True, it["base"]) for it in listed]
        for each in sent:
            what = shorten(ascii(each.path), 120)
            is_record = record_at(each.path)[0] not in (None, "settings") and is_plain(each.path)
            if not is_record or len(each.text.encode()) > _MAX_BYTES:
                raise ValueError(what)
            check_record(each.path, each.text)
        what = "a setting"
        settings = {key: answer["settings"][key] for key in PULLED_SETTINGS if key in answer["settings"]}
        if any(type(value) is not type(dict(config.DEFAULTS)[key]) for key, value in settings.items()):
            raise ValueError(what)
        if not all(isinstance(glob, str) and glob for glob in settings.get("protect.paths", [])):
            raise ValueError(what)
        config.setting_globs(settings.get("protect.paths", []))
        what = "a withdrawal"
        withdrawn = {id: list(map(str, names)) for id, names in answer.get("withdrawn", {}).items()}
        if not all(map(ID.fullmatch, withdrawn)):
            raise ValueError(what)
    except (HardwonError, LookupError, TypeError, ValueError, AttributeError):
        raise HardwonError(
            f"Of the server's decisions, {what} cannot be used, so none was written.",
            "Upgrade hardwon, or tell the server's admin.",
        ) from None
    return _Answer(sent, settings, withdrawn)
