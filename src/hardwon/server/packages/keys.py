"""Each workspace's signing key, and those before it.

Rotating makes a key that the old one signs before it is erased, and devices follow that chain. A thief can
sign a rotation too, so a stolen key must be replaced by one that nothing signs. A key that is in the clear is
encrypted when it next signs, once the operator has set a secret.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from hardwon.server.database import upsert
from hardwon.server.errors import UnavailableError
from hardwon.server.node import Node
from hardwon.server.people import audit_log
from hardwon.server.people.access import Caller
from hardwon.server.tables.packages import signing_keys
from hardwon.system.files import now
from hardwon.team.packages.signing import Envelope, key_id, public_key, rotation


@dataclass(frozen=True, slots=True)
class Key:
    workspace: str
    number: int
    public: str
    private: str | None = field(repr=False)
    rotation: Envelope | None
    created: str

    @property
    def id(self) -> str:
        return key_id(self.public)

    @property
    def is_encrypted(self) -> bool:
        return "BEGIN ENCRYPTED" in (self.private or "")


def keys_of(node: Node, workspace: str) -> list[Key]:
    """Oldest first; the last one signs. The first is made when it is first needed."""
    query = sa.select(signing_keys).where(signing_keys.c.workspace == workspace).order_by("number")
    with node.database.reading() as db:
        if found := [Key(*row) for row in db.execute(query)]:
            return found
    with node.database.writing() as db:
        _add(node, db, workspace, 1, Ed25519PrivateKey.generate(), None)
        return [Key(*row) for row in db.execute(query)]


def rotations(keys: list[Key]) -> list[Envelope]:
    return [key.rotation for key in keys if key.rotation]


def published(keys: list[Key]) -> dict[str, Any]:
    return {"key": keys[-1].public, "id": keys[-1].id, "rotations": rotations(keys)}


def unlocked(node: Node, key: Key) -> Ed25519PrivateKey:
    """One that was stored before the operator set a secret is encrypted on the way."""
    secret = node.settings.key_secret
    try:
        password = _bytes(secret or "") if key.is_encrypted else None
        private = pem.load_pem_private_key((key.private or "").encode(), password)
    except (TypeError, ValueError):
        private = None
    if not isinstance(private, Ed25519PrivateKey):
        raise UnavailableError(
            "The server cannot unlock its signing key.",
            "Its operator must set HARDWON_KEY_SECRET to the secret that the key was stored with.",
        )
    if secret and not key.is_encrypted:
        with node.database.writing() as db:
            same = (signing_keys.c.workspace == key.workspace, signing_keys.c.private == key.private)
            db.execute(signing_keys.update().where(*same).values(private=_stored(private, secret)))
    return private


def rotate(node: Node, caller: Caller, *, hand_over: bool = True) -> list[Key]:
    """Without `hand_over`, for a key that is lost, no device follows: each must bind again."""
    caller.require_all_projects()
    old, new = keys_of(node, caller.workspace)[-1], Ed25519PrivateKey.generate()
    link = rotation(caller.workspace, unlocked(node, old), public_key(new), now()) if hand_over else None
    with node.database.writing() as db:
        if not _add(node, db, caller.workspace, old.number + 1, new, link):
            raise UnavailableError("Someone else has just made a new key.", "Look at the keys again.")
        before = (signing_keys.c.workspace == caller.workspace, signing_keys.c.number <= old.number)
        db.execute(signing_keys.update().where(*before).values(private=None))
        action = "key.rotate" if hand_over else "key.replace"
        audit_log.note(db, caller, action, key_id(public_key(new)), old=old.id)
    return keys_of(node, caller.workspace)


def _add(
    node: Node, db: sa.Connection, workspace: str, number: int, key: Ed25519PrivateKey, link: Envelope | None
) -> bool:
    pair = {"public": public_key(key), "private": _stored(key, node.settings.key_secret)}
    new = upsert(db, signing_keys).values(
        workspace=workspace, number=number, rotation=link, created=now(), **pair
    )
    return bool(db.scalar(new.on_conflict_do_nothing().returning(signing_keys.c.number)))


def _stored(key: Ed25519PrivateKey, secret: str | None) -> str:
    cipher = pem.BestAvailableEncryption(_bytes(secret)) if secret else pem.NoEncryption()
    return key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, cipher).decode()


def _bytes(secret: str) -> bytes:
    return secret.encode(errors="surrogateescape")
