"""The events' types are their one schema. What reads, writes and uploads events is held to them here."""

import re
import typing
from collections.abc import Sequence
from pathlib import Path
from types import NoneType, SimpleNamespace, UnionType

import pytest
from typing_extensions import get_type_hints, is_typeddict

import hardwon
from hardwon.store.event_types import FIELDS, EventData, Kind, LessonReceipt
from hardwon.store.spool.signatures import Append, Record
from hardwon.team.receipts.shapes import SHAPES

# What never leaves a device. Everything else must be in `SHAPES`.
KINDS_THAT_STAY = {
    "allowed",
    "compacted",
    "held",
    "ledger-set-aside",
    "package",
    "proposed",
    "refused",
    "reminded",
    "replay",
    "report-read",
    "retracted",
    "started",
    "went-around",
}
FIELDS_THAT_STAY = {
    "attempt": {"session", "child", "transcript"},
    "baseline": {"head"},
    "delegated": {"running", "begun"},
    "exposed": {"evidence"},
    "guard-ran": {"fired.waiver"},
    "hit-judged": {"by"},
    "hook-error": {"message"},
    "outcome": {"by"},
    "replayed": {"stamp", "private"},
    "scan": {"state", "since", "head", "files", "sent_back"},
    "sighting": {"checkpoint"},
    "stop": {"final"},
}


def names_in(shape):
    """Its fields, and those of the records in its lists, such as `fired.hash`."""
    names = set()
    for name, hint in get_type_hints(shape).items():
        names.add(name)
        if typing.get_origin(hint) in (list, Sequence):
            [item] = typing.get_args(hint)
            if is_typeddict(item):
                names |= {f"{name}.{inner}" for inner in names_in(item)}
    return names


def names_in_the_ledger(kind):
    """There each item of `lessons` is an event of its own, without its twin."""
    names = {name.removeprefix("lessons.") for name in names_in(FIELDS[kind])}
    return (names - {"lessons", "twin"}) | {"kind"}


def without_none(hint):
    if typing.get_origin(hint) in (typing.Union, UnionType):
        [hint] = [each for each in typing.get_args(hint) if each is not NoneType]
    return hint


def kinds_taken_by(signature):
    taken = {}
    # Overloads are looked up by their function's name, and these have no implementation to give it.
    call = SimpleNamespace(__module__=signature.__module__, __qualname__=f"{signature.__name__}.__call__")
    for overload in typing.get_overloads(call):
        hints = typing.get_type_hints(overload)
        [kind], [fields] = typing.get_args(hints["kind"]), typing.get_args(hints["fields"])
        taken[kind] = fields
    return taken


def test_each_kind_has_its_fields():
    assert set(FIELDS) == set(typing.get_args(Kind))


def test_each_kind_either_leaves_or_stays():
    assert sorted([*SHAPES, *KINDS_THAT_STAY]) == sorted(FIELDS)


@pytest.mark.parametrize("kind", SHAPES)
def test_each_field_either_leaves_or_stays(kind):
    assert names_in_the_ledger(kind) - names_in(SHAPES[kind]) == FIELDS_THAT_STAY.get(kind, set())


@pytest.mark.parametrize("shape", dict.fromkeys(SHAPES.values()), ids=lambda shape: shape.__name__)
def test_a_server_takes_no_field_that_nothing_writes(shape):
    written = {name for kind in SHAPES if SHAPES[kind] is shape for name in names_in_the_ledger(kind)}
    assert names_in(shape) <= written


def test_readers_see_each_field_as_it_is_written():
    written = {
        (name, without_none(hint))
        for fields in (*FIELDS.values(), LessonReceipt)
        for name, hint in get_type_hints(fields).items()
    }
    assert set(get_type_hints(EventData).items()) == written | {("kind", Kind), ("clone", str)}


def test_readers_of_the_ledger_ask_only_for_fields_that_exist():
    """mypy rejects `data["misspelt"]`, but lets `data.get("misspelt")` pass."""
    sources = [path.read_text() for path in Path(hardwon.__file__).parent.rglob("*.py")]
    readers = [source for source in sources if re.search(r"\b(Fact|Recorded)\b|ledger\.events\(", source)]
    asked = {name for source in readers for name in re.findall(r'\bdata\.get\("(\w+)"', source)}
    assert "fired" in asked
    assert asked <= set(get_type_hints(EventData))


def test_writers_are_held_to_the_fields_of_their_kind():
    in_spools = {kind: fields for kind, fields in FIELDS.items() if kind != "ledger-set-aside"}
    assert kinds_taken_by(Append) == in_spools
    assert kinds_taken_by(Record).items() <= in_spools.items()
