"""Ed25519 signatures in DSSE envelopes, and the chain by which one key hands over to the next."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from hardwon.core.errors import HardwonError
from hardwon.team.packages.errors import ForeignError, NewerPackageError, PackageError, TamperedError

FORMAT = 1
ROTATION = "application/vnd.hardwon.rotation+json"
Envelope = dict[str, Any]


def public_key(private: Ed25519PrivateKey) -> str:
    """Its 32 bytes in base64: the form in which a key is sent and pinned."""
    return _encoded(private.public_key().public_bytes_raw())


def key_id(key: str) -> str:
    """For people to compare."""
    return hashlib.sha256(_decoded(key)).hexdigest()[:32]


def compact(data: object) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"))


def pre_authentication_encoding(type: str, payload: bytes) -> bytes:
    return b"DSSEv1 %d %b %d %b" % (len(type.encode()), type.encode(), len(payload), payload)


def seal(type: str, data: Mapping[str, Any], private: Ed25519PrivateKey) -> Envelope:
    payload = compact({"format": FORMAT, **data}).encode()
    signature = private.sign(pre_authentication_encoding(type, payload))
    return {
        "payloadType": type,
        "payload": _encoded(payload),
        "signatures": [{"keyid": key_id(public_key(private)), "sig": _encoded(signature)}],
    }


def unseal(type: str, envelope: Any, key: str) -> dict[str, Any]:
    """The payload, which is not parsed until its signature holds."""
    with malformed_is_tampered():
        payload = _decoded(envelope["payload"])
        signed = pre_authentication_encoding(envelope["payloadType"], payload)
        if not any(_holds(each, signed, key) for each in envelope["signatures"]):
            # A key's id is an unsigned hint. It only chooses between two refusals.
            if envelope["signatures"] and not _names(envelope, key):
                raise ForeignError(f"The package is not signed with this device's pinned key, {key_id(key)}.")
            raise TamperedError("The package does not match its signature.")
        if envelope["payloadType"] != type:
            raise TamperedError("What was signed is not what was asked for.")
        data = dict(json.loads(payload))
        if data["format"] > FORMAT:
            raise NewerPackageError(f"The package has format {data['format']}; this release reads {FORMAT}.")
        return data


def rotation(workspace: str, old: Ed25519PrivateKey, new: str, at: str) -> Envelope:
    return seal(ROTATION, {"workspace": workspace, "key": new, "at": at}, old)


def follow(pinned: str, rotations: Iterable[Any], workspace: str) -> str:
    """The key that counts now, given a workspace's rotations, oldest first. Pin it in place of the old."""
    with malformed_is_tampered():
        for envelope in rotations:
            with suppress(ForeignError):  # One from before the pinned key.
                data = unseal(ROTATION, envelope, pinned)
                if data["workspace"] == workspace:
                    Ed25519PublicKey.from_public_bytes(_decoded(pinned := data["key"]))
    return pinned


@contextmanager
def malformed_is_tampered() -> Iterator[None]:
    try:
        yield
    except PackageError:
        raise
    except (HardwonError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise TamperedError("The package is damaged.") from None


def _names(envelope: Any, key: str) -> bool:
    return any(each.get("keyid") in (None, "", key_id(key)) for each in envelope["signatures"])


def _holds(signature: Any, signed: bytes, key: str) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(_decoded(key)).verify(_decoded(signature["sig"]), signed)
    except InvalidSignature:
        return False
    return True


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _decoded(text: str) -> bytes:
    """DSSE allows both alphabets."""
    return base64.b64decode(text.replace("-", "+").replace("_", "/"), validate=True)
