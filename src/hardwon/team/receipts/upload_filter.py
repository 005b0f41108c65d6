"""Makes of a ledger's event what may leave the device, and gathers the texts that go with it."""

from __future__ import annotations

import functools
import json
import re
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any

from hardwon.core.lesson import Lesson
from hardwon.core.paths import applies
from hardwon.core.secrets.redact import redact
from hardwon.core.text import digest, shorten, well_formed
from hardwon.evidence.counting.guard_coverage import GuardCoverage
from hardwon.evidence.rules.records import OUTCOMES
from hardwon.evidence.rules.signature import signature_of
from hardwon.store import repo_map
from hardwon.store.index.entries import all_entries
from hardwon.store.layout import FOLDER
from hardwon.store.ledger.database import Ledger, Recorded
from hardwon.store.spool.events import stored_text
from hardwon.store.workspace import Workspace
from hardwon.system.git.run import ask
from hardwon.team.receipts.shapes import MOST_WORDS_CHARS, ShapeError, guard_set, is_text_of, shaped

_HIDDEN = "[path]"
_ROOT = r"(?:~[\w.-]*[/\\]|[A-Za-z]:[/\\]|file:/|\\\\|/)"
_ABSOLUTE = re.compile(_ROOT)
# A name may hold spaces, so a path runs to its closing quote, or on through each word that has a separator.
_IN_WORDS = re.compile(
    rf"(?<=[\"'`]){_ROOT}[^\"'`\n]+|(?<![\w.*/<\])}}-])(?!(?<=:)//){_ROOT}\S+(?: (?:[^\s/\\]+ ){{0,2}}\S*[/\\]\S*)*"
)
_PATHS = (
    "path",
    "paths",
    "places",
    "unreached",
    "standing",
    "lesson",
    "subject",
    "trimmed",
    "occasions",
    "attempt",
    "parent",
)
_DIGESTS = ("id", "at", "kind", "lines", "hash", "version", "guards", "manifest", "digest", "commit")


class Outgoing:
    def __init__(self, workspace: Workspace, ledger: Ledger) -> None:
        self.texts: dict[str, str] = {}  # By digest: those that may leave, of the events so far.
        self._workspace, self._ledger = workspace, ledger
        self._lessons = {entry.lesson.id: entry.lesson for entry in all_entries(workspace.index)}
        self._users = [id for id, lesson in self._lessons.items() if lesson.scope == "user"]
        self._coverage = GuardCoverage(functools.partial(stored_text, workspace.layout), [])
        self._guards = functools.cache(self._shared_guards)
        self._delivered = functools.lru_cache(maxsize=16)(self._delivered_to)

    def event(self, recorded: Recorded) -> dict[str, Any] | None:
        """None if it stays here."""
        columns = {
            name: getattr(recorded, name) for name in ("id", "at", "kind", "attempt", "lesson", "version")
        }
        try:
            event = self._shared(recorded.data | columns)
            return event and shaped(_scrubbed(event))
        except (ShapeError, LookupError, TypeError, AttributeError):  # Not an event that hardwon wrote.
            return None

    def _shared(self, event: dict[str, Any]) -> dict[str, Any] | None:
        about = (
            event["lesson"],
            event.get("target") if event.get("type") == "guard" else None,
            event.get("request", {}).get("subject"),
        )
        if not all(map(self._is_shared, filter(None, about))):
            return None
        for name in event.keys() & ("fired", "failed", "skipped", "duties"):
            event[name] = [each for each in event[name] if self._is_shared(each["lesson"])]
        if "standing" in event:
            event["standing"] = [key for key in event["standing"] if self._is_shared(key[0])]
        if "occasions" in event:
            event["occasions"] = list(filter(self._is_shared, event["occasions"]))
        if event.get("worktree"):
            event["worktree"] = digest(event["worktree"])
        if event["kind"] == "guard-ran":
            return self._run(event)
        if event["kind"] == "replayed":
            return self._replay(event)
        return self._manifest(event) if event["kind"] == "manifest" else event

    def _is_shared(self, id: str) -> bool:
        """One that is not known to be the repository's or the organisation's may have been the user's."""
        return self._lessons[id].scope != "user" if id in self._lessons else id in self._former

    @functools.cached_property
    def _former(self) -> set[str]:
        """Lessons that were retracted, or that only another branch has."""
        gone = self._ledger.events(("retracted",))
        shelves = (f"{FOLDER}/lessons", f"{FOLDER}/skills")
        paths = ask(self._workspace.layout.root, "log", "--all", "--format=", "--name-only", "--", *shelves)
        return {
            repo_map.NAME,
            *(it.lesson or "" for it in gone if it.data.get("content", {}).get("scope") != "user"),
            *(
                part.removesuffix(".md")
                for it in (paths or "").split()
                for part in PurePosixPath(it).parts[2:3]
            ),
        }

    def _replay(self, event: dict[str, Any]) -> dict[str, Any] | None:
        """Whoever can guess a guard can confirm its signature, so those of the user's own stay here."""
        shared = {
            outcome: [it for it in event.get(outcome, ()) if it not in self._users_signatures]
            for outcome in (*OUTCOMES, "passed_by")
        }
        return event | shared if any(shared.values()) and not event.get("private") else None

    @functools.cached_property
    def _users_signatures(self) -> set[str]:
        """A guard may have become the user's since it was replayed."""
        guarded = [lesson for lesson in self._lessons.values() if lesson.guard]
        own = {signature_of(lesson) for lesson in guarded if lesson.scope == "user"}
        return own - {signature_of(lesson) for lesson in guarded if lesson.scope != "user"}

    def _run(self, event: dict[str, Any]) -> dict[str, Any] | None:
        """As it would have been without the user's own guards."""
        name, places = event.get("guards", ""), event.get("places", ())
        covering = self._coverage.ran(name, event.get("path", ""), places, event.get("only")) or ()
        if "duties" in event:  # It names all that ran, and the user's own are out already.
            if not event["duties"]:
                return None
            covering = ()
        shared = [self._coverage.scopes[guard] for guard in covering if self._is_shared(guard[0])]
        names_one = any(event.get(each) for each in ("fired", "failed", "skipped"))
        may_be_a_test = (
            event["checkpoint"] != "edit" and self._coverage.has_tests
        )  # Its path is the test's file.
        if covering and not (shared or names_one or may_be_a_test):
            return None
        if event.get("only") == "path" and event.get("path") and not names_one:
            # The path is on record only because the user's own guard fired on it.
            places, event = [event["path"]], event | {"path": None}
        return event | {
            "guards": self._guards(name),
            "places": [
                it for it in places if any(scope.globs and applies(scope.globs, it) for scope in shared)
            ],
            "denied": event.get("denied") if event.get("fired") else None,
        }

    def _shared_guards(self, name: str) -> str | None:
        """The digest of the set without the user's own guards. None if the set is lost."""
        if (guards := guard_set(stored_text(self._workspace.layout, name) or "")) is None:
            return None
        shared = [
            it | {"globs": [*map(redact, it["globs"])]} for it in guards if self._is_shared(it["lesson"])
        ]
        text = json.dumps(shared)
        self._offer(digest(text), text)
        return digest(text)

    def _manifest(self, event: dict[str, Any]) -> dict[str, Any] | None:
        told = self._delivered(event["attempt"])[event["digest"]].values()
        private = [each for each in told if not self._is_shared(each.lesson or "")]
        if len(private) == len(told):
            return None
        text = stored_text(self._workspace.layout, event["digest"])
        if (
            text
            and not event.get("omitted")
            and all(map(self._is_committed, told))
            and self._is_harmless(text)
        ):
            self._offer(event["digest"], text)
        trimmed = [id for id in event.get("trimmed", ()) if self._is_shared(id)]
        omitted = event.get("omitted", 0) - len(event.get("trimmed", ())) + len(trimmed)
        tokens = max(0, event["tokens"] - sum(each.data.get("tokens", 0) for each in private))
        return event | {"trimmed": trimmed, "omitted": omitted or None, "tokens": tokens}

    def _delivered_to(self, attempt: str | None) -> defaultdict[str, dict[str | None, Recorded]]:
        found: defaultdict[str, dict[str | None, Recorded]] = defaultdict(dict)
        for each in self._ledger.events(("delivered",), attempt=attempt):
            found[each.data.get("manifest", "")][each.lesson] = each
        return found

    def _is_harmless(self, text: str) -> bool:
        return _plain(text) == text and not any(id in text for id in self._users)

    def _is_committed(self, told: Recorded) -> bool:
        """Whether HEAD has that very text, which is what a push shares."""
        lesson = self._lessons.get(told.lesson or "")
        in_repository = lesson and lesson.scope in ("repo", "workflow") and lesson.version == told.version
        return bool(lesson and in_repository and self._file_of(lesson) in self._unchanged)

    def _file_of(self, lesson: Lesson) -> str:
        shelf = self._workspace.shelf("repo")
        return lesson.source_path or f"{FOLDER}/{shelf.path_of(lesson.id, skill=lesson.kind == 'skill')}"

    @functools.cached_property
    def _unchanged(self) -> set[str]:
        root = self._workspace.layout.root
        committed = ask(root, "ls-tree", "-r", "-z", "--name-only", "HEAD") or ""
        changed = ask(root, "diff", "-z", "--name-only", "--no-renames", "HEAD", "--") or ""
        return set(committed.split("\0")) - set(changed.split("\0"))

    def _offer(self, name: str, text: str) -> None:
        if is_text_of(name, text):
            self.texts[name] = text


def _scrubbed(value: Any, field: str = "") -> Any:
    if isinstance(value, dict):
        filled = {name: it for name, it in value.items() if it is not None and it != []}
        return {name: _scrubbed(it, name) for name, it in filled.items() if it != "" or name == "path"}
    if isinstance(value, list):
        return [_scrubbed(each, field) for each in value]
    if not isinstance(value, str) or field in _DIGESTS:
        return value
    return _path(value) if field in _PATHS else _words(value)


@functools.lru_cache(maxsize=4096)
def _path(path: str) -> str:
    return _HIDDEN if _ABSOLUTE.match(path) or path.startswith("../") else redact(well_formed(path))


@functools.lru_cache(maxsize=4096)
def _words(text: str) -> str:
    return shorten(_plain(text[: 20 * MOST_WORDS_CHARS]), MOST_WORDS_CHARS)


def _plain(text: str) -> str:
    return _IN_WORDS.sub(_HIDDEN, redact(well_formed(text).replace("\0", "")))
