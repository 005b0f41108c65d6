"""A package: a signed statement that names its items by digest. No I/O and no clock, on either side.

A statement is JSON in a DSSE envelope, signed with Ed25519. Its `sequence` grows with every statement and
with the server's clock, so a rollback is a newer statement that names an older version, and a restored backup
is still accepted. It expires 30 days after it was issued, and every contact gets a new one. `items` are the
SHA-256 of each item's text: a device names those that it holds, and the answer carries only the others.

A signature does not show that a device is up to date. Whoever can block or replay the server's answers can
hold a device on a statement, or give it one meant for another device of the project, until that expires.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from hardwon.core.entry import Entry
from hardwon.core.guard import FORMAT as GUARD_FORMAT
from hardwon.core.lesson import Lesson
from hardwon.core.lesson_fields import ID, lesson_from
from hardwon.core.package_target import Target
from hardwon.store.shelf import stored_fields
from hardwon.team.packages.errors import ExpiredError, ForeignError, OlderError, TamperedError
from hardwon.team.packages.signing import Envelope, compact, follow, malformed_is_tampered, seal, unseal

STATEMENT = "application/vnd.hardwon.package+json"
SCOPES = ("org", "repo")
GUARD_NEEDS_UPGRADE = "Its guard does not run on this device. Upgrade hardwon"


@dataclass(frozen=True, slots=True)
class Item:
    """An admitted lesson or skill, as the person saw it."""

    lesson: Lesson
    admitted_by: str
    admitted_at: str
    off: bool = False
    needs_revision: str | None = None
    fingerprints: dict[str, str] = field(default_factory=dict)

    @property
    def entry(self) -> Entry:
        return Entry(self.lesson, "admitted", needs_revision=self.needs_revision, off=self.off)

    def encode(self) -> str:
        """The text that is sent, stored and digested."""
        fields = stored_fields(self.lesson)
        data: dict[str, Any] = {
            "lesson": fields,
            "scope": self.lesson.scope,
            "admitted": {"by": self.admitted_by, "at": self.admitted_at},
            "origin": {"attempt": self.lesson.attempt} if self.lesson.attempt else "unknown",
            "off": self.off,
            "needs_revision": self.needs_revision,
            "fingerprints": self.fingerprints,
        }
        guard = self.lesson.guard
        if guard and guard.format > 1:
            # A device that cannot read one item refuses the package. This way it gets flagged advice.
            data["newer"] = {
                "format": guard.format,
                "guard": fields.pop("guard"),
                "needs_revision": self.needs_revision,
            }
            data["needs_revision"] = GUARD_NEEDS_UPGRADE
        return compact(data)

    @classmethod
    def decode(cls, text: str) -> Item:
        data = json.loads(text)
        id, admitted = data["lesson"]["id"], data["admitted"]
        if not ID.fullmatch(id) or data["scope"] not in SCOPES:  # A device may name a file by the id.
            raise ValueError("not an item")
        newer = data.get("newer")
        if newer and newer["format"] <= GUARD_FORMAT:
            data["lesson"]["guard"] = newer["guard"]
            data["needs_revision"] = newer["needs_revision"]
        lesson = replace(lesson_from(data["lesson"], id=id), scope=data["scope"])
        taken = {watch: str(reading) for watch, reading in data["fingerprints"].items()}
        return cls(lesson, admitted["by"], admitted["at"], bool(data["off"]), data["needs_revision"], taken)


def item_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class ServerReviews(NamedTuple):
    """The names of one lesson's reviews that were made on the server. A pull may have put them in the repository."""

    carried: tuple[str, ...]  # By this version.
    left_out: tuple[str, ...]  # They came with a version that is withdrawn, or not yet due.


@dataclass(frozen=True, slots=True)
class Statement:
    workspace: str
    project: str
    sequence: int  # Only grows. The version goes down in a rollback.
    version: int | None  # None when no version is in force; it then has no items.
    issued: str
    expires: str
    target: Target = field(default_factory=Target)
    items: tuple[str, ...] = ()
    reviews: dict[str, ServerReviews] = field(default_factory=dict)  # By lesson.

    def sign(self, private: Ed25519PrivateKey) -> Envelope:
        data = {name: getattr(self, name) for name in self.__slots__}
        return seal(STATEMENT, data | {"target": self.target.to_dict()}, private)

    def has_expired(self, now: str) -> bool:
        return datetime.fromisoformat(self.expires) <= datetime.fromisoformat(now)


@dataclass(frozen=True, slots=True)
class Trusted:
    """What a device holds an answer against."""

    workspace: str
    project: str
    key: str
    sequence: int = 0  # The highest that it has accepted.


@dataclass(frozen=True, slots=True)
class Package:
    statement: Statement
    envelope: Envelope
    key: str  # To pin from now on.
    texts: dict[str, str]  # Of all its items, by digest.
    items: tuple[Item, ...]


def verify(answer: Any, trusted: Trusted, stored: Mapping[str, str], now: str) -> Package:
    """`answer` is the server's, and `stored` has the texts that it could leave out. Raises a `PackageError`."""
    with malformed_is_tampered():
        key = follow(trusted.key, answer["rotations"], trusted.workspace)
        statement = read_statement(answer["statement"], key)
        if (statement.workspace, statement.project) != (trusted.workspace, trusted.project):
            raise ForeignError("The package is for another workspace or project.")
        if statement.sequence < trusted.sequence:
            raise OlderError("The package is older than the one that this device has.")
        if statement.has_expired(now):
            raise ExpiredError(f"The package expired at {statement.expires}.")
        texts = {name: answer["items"].get(name, stored.get(name)) for name in statement.items}
        if any(text is None or item_digest(text) != name for name, text in texts.items()):
            raise TamperedError("An item of the package is missing, or is not the one that was signed.")
        return Package(statement, answer["statement"], key, texts, tuple(map(Item.decode, texts.values())))


def read_statement(envelope: Any, key: str) -> Statement:
    """Checks the signature alone, as for a package that is already installed."""
    with malformed_is_tampered():
        data = unseal(STATEMENT, envelope, key)
        data |= {"target": Target.from_dict(data["target"]), "items": tuple(data["items"])}
        data["reviews"] = {
            id: ServerReviews(tuple(map(str, carried)), tuple(map(str, left_out)))
            for id, (carried, left_out) in data.get("reviews", {}).items()
        }
        return Statement(**{name: data[name] for name in Statement.__slots__})
