"""The package format: what a device accepts, and each way in which it refuses."""

import base64
import copy
import json
import random
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from hardwon.core.guard import Guard
from hardwon.core.lesson import Lesson
from hardwon.core.package_target import Target
from hardwon.team.packages.errors import PackageError
from hardwon.team.packages.format import STATEMENT, Item, Statement, Trusted, item_digest, verify
from hardwon.team.packages.signing import pre_authentication_encoding, public_key, rotation, seal

FIRST, SECOND, THIRD = (Ed25519PrivateKey.from_private_bytes(bytes([n]) * 32) for n in range(3))
NOW, LATER = "2026-01-02T00:00:00.000Z", "2026-02-01T00:00:00.000Z"
GUARD = Guard("regex", r"eval\(", bad="eval(x)", good="parse(x)", mode="block")
ITEMS = (
    Item(Lesson("a1", "Never eval: 危险.", "constraint", guard=GUARD, attempt="run-1"), "member", NOW),
    Item(Lesson("b2", "Tag it.", "skill", name="release", scope="org"), "admin", NOW, True, "outdated"),
)
TEXTS = {item_digest(item.encode()): item.encode() for item in ITEMS}
SIGNED = Statement("w", "p", 7, 3, NOW, LATER, Target({"codex": "0.46"}), tuple(TEXTS))
TRUSTED = Trusted("w", "p", public_key(FIRST), 7)


def answer(key=FIRST, rotations=(), **changes):
    return {"statement": replace(SIGNED, **changes).sign(key), "rotations": [*rotations], "items": TEXTS}


def refusal(given, trusted=TRUSTED, now=NOW):
    with pytest.raises(PackageError) as refused:
        verify(given, trusted, {}, now)
    return refused.value.code.removeprefix("package_")


def test_the_signed_bytes_are_those_of_the_dsse_test_vector():
    encoded = pre_authentication_encoding("http://example.com/HelloWorld", b"hello world")
    assert encoded == b"DSSEv1 29 http://example.com/HelloWorld 11 hello world"


def test_a_delta_and_what_is_stored_make_the_whole_package():
    stored, sent = ({name: text} for name, text in TEXTS.items())
    package = verify(answer() | {"items": sent | {"unsigned": "{}"}}, TRUSTED, stored, NOW)
    assert (package.statement, package.items, package.texts) == (SIGNED, ITEMS, TEXTS)
    assert [json.loads(text)["origin"] for text in TEXTS.values()] == [{"attempt": "run-1"}, "unknown"]


def test_each_fault_has_its_own_refusal():
    assert refusal(answer() | {"items": {}}) == "tampered"
    assert refusal(answer() | {"items": {name: f"{text} " for name, text in TEXTS.items()}}) == "tampered"
    assert refusal(answer() | {"statement": rotation("w", FIRST, public_key(SECOND), NOW)}) == "tampered"
    assert refusal(answer(), now=LATER) == "expired"
    assert refusal(answer(sequence=6, version=4)) == "older"
    assert {refusal(it) for it in (answer(workspace="x"), answer(project="x"), answer(SECOND))} == {"foreign"}
    assert refusal(answer() | {"statement": seal(STATEMENT, {"format": 2}, FIRST)}) == "newer_format"


def test_no_changed_bit_and_no_other_shape_gets_through():
    chance = random.Random(1)
    for _ in range(200):
        given = copy.deepcopy(answer())
        envelope = given["statement"]
        holder, name = chance.choice([(envelope, "payload"), (envelope["signatures"][0], "sig")])
        data = bytearray(base64.b64decode(holder[name]))
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        holder[name] = base64.b64encode(data).decode()
        assert refusal(given) == "tampered"
    for junk in (None, 1, "é", [None], [{}], {"a": 1}):
        assert refusal(junk) == refusal(answer() | {"statement": junk}) == "tampered"
        assert refusal(answer() | {"items": junk}) == refusal(answer() | {"rotations": junk}) == "tampered"
        for name in ("payload", "payloadType", "signatures"):
            assert refusal(answer() | {"statement": answer()["statement"] | {name: junk}}) == "tampered"


def test_a_device_follows_rotations_and_then_the_old_key_no_longer_counts():
    chain = [rotation("w", FIRST, public_key(SECOND), NOW), rotation("w", SECOND, public_key(THIRD), NOW)]
    for pinned in (FIRST, SECOND, THIRD):
        trusted = replace(TRUSTED, key=public_key(pinned))
        assert verify(answer(THIRD, chain), trusted, {}, NOW).key == public_key(THIRD)
    assert refusal(answer(FIRST, chain)) == refusal(answer(FIRST), trusted) == "foreign"
    assert refusal(answer(FIRST, [rotation("w", FIRST, public_key(FIRST), NOW)]), trusted) == "foreign"
    assert refusal(answer(THIRD, chain[1:])) == "foreign"
    assert refusal(answer(SECOND, [rotation("x", FIRST, public_key(SECOND), NOW)])) == "foreign"


@pytest.mark.parametrize(
    ("agent", "version", "is_in"),
    [
        ("codex", "codex-cli 0.46.0", True),
        ("codex", "0.100.1", True),
        ("codex", "0.9", False),
        ("codex", None, False),
        ("gemini", None, True),
        ("cursor", "9", False),
    ],
)
def test_a_target_judges_each_agent_by_itself(agent, version, is_in):
    assert (Target({"codex": "0.46.0", "gemini": None}).excludes_agent(agent, version) is None) == is_in
    assert Target().excludes_agent(agent, version) is None
