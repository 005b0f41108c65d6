"""The team's report is made by a device's own rules, however the receipts arrive."""

import json
import random
import shutil
from collections import Counter

from hardwon.evidence.opportunity import OUTCOMES
from hardwon.server.pooled.rows import delete_receipts
from hardwon.store.layout import find_layout
from hardwon.team.binding import bound
from hardwon.team.receipts.send import send_receipts
from tests.evidence.histories import regex
from tests.evidence.test_recount import events_of
from tests.server.pooling import assessed, publish

STEPS = ["start", "edit", "hit", "hit", "shell", "stop", "stop", "fail", "sight", "false", "ci", "hand"]
# These are traced to whoever wrote the line, on any device.
POOLED_STEPS = ("sight", "ci")
ODD = (None, "", "x", "!", "0" * 8, 0, -1, True, [], [""], [[]], {}, [{}], "1000-01-01T00:00:00.000Z")


class Story:
    """One repository with one guard, whose ledger is written anew for each history."""

    def __init__(self, team, repo):
        self.team, self.repo, self.stores = team, repo, repo.root / ".git/hardwon"
        repo.admit("No tabs.", *regex("tab"), "--path", "src")
        repo.commit()
        [lesson] = team.join(repo).json("list")["lessons"]
        self.guard = {"lesson": lesson["id"], "version": lesson["version"]}
        [self.guards] = [
            it.name for it in (self.stores / "texts").iterdir() if lesson["id"] in it.read_text()
        ]
        publish(team, repo)
        self.member, self.device = team.api(), team.api(kind="device")

    def play(self, chance, steps=STEPS, prefix=""):
        """The device's own report, and what it would send."""
        choices = (
            [f"attempt-{it}" for it in range(6)],
            steps,
            ["src/a.py", "src/b.py"],
            ["0000000a", "0000000b"],
            OUTCOMES,
        )
        events = events_of([[*map(chance.choice, choices)] for _ in range(40)], self.guard, self.guards)
        shutil.rmtree(self.stores / "spool", ignore_errors=True)
        (self.stores / "spool").mkdir()
        for name in ("ledger.db", "assessment.db"):
            (self.stores / name).unlink(missing_ok=True)
        lines = (json.dumps(it | {"id": prefix + it["id"], "reason": "Seen."}) + "\n" for it in events)
        (self.stores / "spool/all.jsonl").write_text("".join(lines))
        layout = find_layout(str(self.repo.root))
        own = self.repo.json("report")
        assert own.pop("warnings") == []  # The command's, not the report's.
        return own, send_receipts(layout, bound(layout), dry_run=True)

    def post(self, clone, events, texts):
        body = {"clone": clone * 16, "events": events, "texts": texts}
        return self.device.post(
            f"/api/team/projects/{self.team.project}/receipts", json=body
        ).raise_for_status()

    def forget(self):
        with self.team.node.database.writing() as db:
            delete_receipts(db, self.team.project)


def unnamed(report):
    return report | {"assessed_at": None, "cells": [it | {"repository": None} for it in report["cells"]]}


def counts(report):
    return +Counter(
        {
            (cell["agent"], cell["model"], name): cell[name]
            for cell in report["cells"]
            for name in ("numerator", "denominator", "unavailable", "false_hits", "by_hand")
        }
    )


def test_batches_order_and_repeats_change_nothing_and_devices_add_up(team, repo):
    story = Story(team, repo)
    for chance in map(random.Random, range(5)):
        own, leaving = story.play(chance)
        assert not leaving["withheld"]
        events = leaving["events"] + chance.sample(leaving["events"], 20)
        chance.shuffle(events)
        cuts = sorted(chance.sample(range(len(events)), 2))
        for start, end in zip([0, *cuts], [*cuts, None], strict=True):
            story.post("a", events[start:end], leaving["texts"])
            pooled = assessed(story.member)
        assert unnamed(pooled) == unnamed(own) and counts(own)
        assert {cell["repository"] for cell in pooled["cells"]} == {"git.example.org/team/shop"}
        story.forget()

        # The same attempts' names, files, lines and minutes.
        two = {it: story.play(chance, [it for it in STEPS if it not in POOLED_STEPS], it) for it in "ab"}
        for clone, (_, leaving) in two.items():
            story.post(clone, leaving["events"], leaving["texts"])
        assert counts(assessed(story.member)) == counts(two["a"][0]) + counts(two["b"][0])
        story.forget()


def test_no_event_stops_the_assessment(team, repo):
    story, chance = Story(team, repo), random.Random(0)
    _, leaving = story.play(chance)
    kinds = [each["kind"] for each in leaving["events"]] + ["manifest", "delivered", "request-decided"]
    names = sorted({name for each in leaving["events"] for name in each} - {"id"})
    odd = []
    for number in range(4000):
        event = chance.choice(leaving["events"]) | {"id": f"odd{number}"}
        change = chance.choice([{"kind": chance.choice(kinds)}, {chance.choice(names): chance.choice(ODD)}])
        odd.append({name: it for name, it in (event | change).items() if it is not None})
    answer = story.post("a", odd, leaving["texts"]).json()
    assert answer["stored"] > 500 and answer["refused"] > 500
    assert counts(assessed(story.member))
    browser = team.browser("viewer")
    for path in (
        "/evidence",
        "/evidence/events",
        "/evidence?view=untraced",
        "/evidence/export",
        "/delivery/attempts",
    ):
        assert browser.get(path).status_code == 200
