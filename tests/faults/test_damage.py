"""Derived stores are rebuilt. A damaged ledger is set aside, and that is said until it is dealt with."""

import json
import random

import pytest
from click.testing import CliRunner

from hardwon.cli.main import cli
from hardwon.store.layout import find_layout
from hardwon.sync.freshness import note_seen
from hardwon.system import files
from tests.faults.stores import BAD, answers_rightly, counted, furnish
from tests.support import Agent

fault = pytest.mark.fault
WARNING = "The ledger was damaged"


def in_the_middle(data):
    third = len(data) // 3
    return data[:third] + random.Random(1).randbytes(third) + data[2 * third :]


DAMAGE = {
    "junk": lambda data: b"junk" * 100,
    "cut short": lambda data: data[: len(data) // 2],
    "middle": in_the_middle,
    "inside rows": lambda data: data.replace(b'{"', b"\xff\xff").replace(b"Never refund", b"Quick refund"),
}
each_damage = pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)


def spoil(file, damage):
    file.write_bytes(spoiled := damage(file.read_bytes()))
    return spoiled


def at_the_second_try(repo, *args):
    """Damage that shows only halfway through a command stops that one, with the cause."""
    first = CliRunner().invoke(cli, ["-C", str(repo.root), *args, "--json"])
    if first.exit_code:
        assert first.exit_code == 2 and "damaged" in first.stderr, first.stderr
        return repo.json(*args)
    return json.loads(first.stdout)


@pytest.fixture
def stores(repo):
    furnish(repo)
    answers_rightly(repo, "first")
    assert counted(repo.json("report")) == [(1, 1, 0)]
    before = repo.snapshot()
    yield repo.root / ".git/hardwon"
    assert repo.snapshot() == before


@fault
@each_damage
@pytest.mark.parametrize("stamp_moves", [True, False])
def test_a_damaged_index_is_rebuilt(repo, stores, damage, stamp_moves):
    def damaged():
        spoil(stores / "index.db", damage)
        if not stamp_moves:  # As when the disk is at fault.
            note_seen(find_layout(str(repo.root)), {"index": files.stamp(str(stores / "index.db"))})

    listed = repo.json("list")
    damaged()
    answers_rightly(repo, "second")
    damaged()
    assert at_the_second_try(repo, "list") == listed


def test_a_changed_word_in_the_index_is_not_delivered(repo):
    furnish(repo)
    spoil(repo.root / ".git/hardwon/index.db", lambda data: data.replace(b"Never refund", b"Quick refund"))
    assert "Never refund" in Agent(repo).read("pay/refund.py")


@fault
@each_damage
def test_a_damaged_ledger_is_set_aside_and_said_until_it_is_moved(repo, stores, damage, tmp_path):
    spoiled = spoil(stores / "ledger.db", damage)
    answers_rightly(repo, "second")
    report = at_the_second_try(repo, "report")
    at_the_second_try(repo, "status")
    assert counted(report) == [(2, 2, 0)]
    [aside] = stores.glob("ledger.damaged-*")
    assert aside.read_bytes() == spoiled or damage is DAMAGE["inside rows"]  # That one could be added to.

    for command in ("status", "report", "doctor"):
        said = repo.run(command, "--json")
        assert all(WARNING in it and aside.name in it for it in (said.stdout, said.stderr)), command
    repo.run("receipt", "list")

    set_aside = aside.read_bytes()
    spoil(stores / "ledger.db", damage)
    assert len(repo.json("doctor")["warnings"]) == 2 and aside.read_bytes() == set_aside
    for each in stores.glob("ledger.damaged-*"):
        each.rename(tmp_path / each.name)
    assert [repo.run(command).stderr for command in ("status", "report", "doctor")] == [""] * 3
    assert counted(repo.json("report")) == [(2, 2, 0)]


@fault
def test_a_report_that_lost_its_receipts_says_why(repo, stores):
    for each in (stores / "spool").iterdir():
        each.unlink()
    spoil(stores / "ledger.db", DAMAGE["junk"])
    report = repo.json("report")
    assert counted(report) == [(0, 0, 0)] and WARNING in report["warnings"][0]


@fault
@each_damage
def test_a_damaged_assessment_is_made_again_and_the_ledger_is_not_blamed(repo, stores, damage):
    spoil(stores / "assessment.db", damage)
    answers_rightly(repo, "second")
    report = at_the_second_try(repo, "report")
    assert (counted(report), report["warnings"]) == ([(2, 2, 0)], [])


@fault
@pytest.mark.parametrize("content", [None, b"", b"\0" * 300, b"[1]"], ids=["lost", "empty", "zeros", "list"])
def test_every_other_derived_file_can_be_lost_or_spoiled(repo, stores, content):
    agent = Agent(repo, "across")
    repo.write("pay/refund.py", "LIMIT = 2\n")
    agent.start()
    for file in [it for it in stores.rglob("*") if it.is_file() and "spool" not in it.parts]:
        if file.name != "ledger.db":
            file.unlink() if content is None else file.write_bytes(content)
    assert agent.write("pay/a.py", BAD)
    assert agent.send("Stop") == {}
    repo.write("pay/refund.py", "LIMIT = 1\n")
    answers_rightly(repo, "second")
    for command in ("status", "review", "sync", "doctor"):
        assert repo.run(command).stderr == ""
    assert repo.json("status")["hook_errors"] == 0
    assert counted(repo.json("report")) == [(3, 3, 0)]
