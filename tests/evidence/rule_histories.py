"""Seeded histories for the rules' rows: receipts, subagents, replayed attempts and corrections."""

import json
import shutil
from datetime import UTC, datetime, timedelta

from hardwon.evidence.counting.attempt_record import stamp
from hardwon.evidence.rules.signature import signature_of
from hardwon.sync.run import open_workspace
from tests.evidence.histories import regex

WRITTEN = "Never leave a FIXME comment in committed source code."
_WITH_OCCASION = {"regex": "sleep", "occasion": "wait", "bad": "wait by sleep", "good": "wait for it"}


class Rules:
    """A guard whose rule git dates, one with an occasion, one that is only proposed, and advice."""

    def __init__(self, repo):
        self.repo, self.stores = repo, repo.root / ".git/hardwon"
        repo.write("AGENTS.md", f"- {WRITTEN}\n")
        repo.git("add", "-A")
        repo.git("commit", "-m", "Rules", "--date", f"{_days_on(-30)[:10]}T12:00:00Z")
        self.dated = repo.admit(WRITTEN, *regex("FIXME"))
        line = json.dumps({"text": "Wait for an event.", "guard": _WITH_OCCASION})
        [self.narrow] = repo.json("import", "-", input=line)["ids"]
        repo.run("review", "admit", self.narrow, "--yes")
        self.proposed = repo.json("add", "Indent with spaces.", *regex("tab"))["id"]
        self.advice = repo.admit("Do not mock the database.")
        repo.commit()
        workspace = open_workspace(str(repo.root))
        self._guard_set = workspace.index.summary["guards"]
        ids = (self.dated, self.narrow, self.proposed, self.advice)
        self._lessons = {id: workspace.find(id).lesson for id in ids}
        self.signatures = [signature_of(self._lessons[id]) for id in ids[:3]]

    def history(self, chance, prefix=""):
        """How often the rules are broken differs between the stretches, so that some rows show a change."""
        events = []
        for stretch, first_day in enumerate((-50, -25, 1)):
            often = chance.choice([0.05, 0.5, 0.95])
            for number in range(14):
                name, day = f"{prefix}{stretch}-{number}", first_day + number
                made = self._replays(chance, day, often) + self._corrections(chance)
                if day > 0 and chance.random() < 0.7:
                    made += self._receipts(chance, often)
                    for child in range(chance.randrange(3)):
                        of_child = {"attempt": f"{child}@{name}"}
                        made += [it | of_child for it in self._receipts(chance, often, parent=name)]
                for second, event in enumerate(made):
                    at = _days_on(day, second)
                    events.append({"id": f"{name}.{second}", "at": at, "attempt": name} | event)
        return events

    def become(self, events):
        """They take the place of the repository's ledger."""
        shutil.rmtree(self.stores / "spool", ignore_errors=True)
        (self.stores / "spool").mkdir()
        for name in ("ledger.db", "assessment.db"):
            (self.stores / name).unlink(missing_ok=True)
        (self.stores / "spool/all.jsonl").write_text("".join(json.dumps(it) + "\n" for it in events))

    def _named(self, id):
        return {"lesson": id, "version": self._lessons[id].version}

    def _replays(self, chance, day, often):
        """Two where the attempt was resumed."""
        found = []
        for _ in range(chance.choice([0, 1, 1, 1, 2])):
            event = {"kind": "replayed", "began": _days_on(day), "stamp": "0123456789ab", **_worker(chance)}
            for signature in self.signatures:
                outcome = (
                    chance.choice(["mended", "shipped", "broken"]) if chance.random() < often else "kept"
                )
                outcome = chance.choice([*[outcome] * 8, "unknown", "passed_by"])
                event.setdefault(outcome, []).append(signature)
            found.append(event)
        return found

    def _corrections(self, chance):
        about = self._named(chance.choice([self.advice, self.advice, self.dated]))
        taught, repeated = {"kind": "taught", "lesson": about["lesson"]}, {"kind": "repeated", **about}
        return chance.choice([[], [], [], [taught], [repeated], [taught, repeated]])

    def _receipts(self, chance, often, **about):
        ran = {"kind": "guard-ran", "checkpoint": "edit", "path": "a.py", "guards": self._guard_set}
        if chance.random() < 0.6:
            ran["occasions"] = [self.narrow]
        if chance.random() < often:
            hit = self._named(chance.choice([self.dated, self.narrow]))
            ran["fired"] = [hit | {"mode": "warn", "line": 1, "hash": "0000000a"}]
        told = {"kind": "delivered", "channel": "hook", **self._named(self.advice)}
        return [
            {"kind": "attempt", **_worker(chance), **about},
            {"kind": "baseline"},
            *chance.choice([[], [told]]),
            ran,
            {"kind": "write", "path": "a.py", "lines": "0000000a"},
            {"kind": "landed", "paths": ["a.py"]},
            *chance.choice([[], *[[{"kind": "stop"}, {"kind": "scan"}]] * 4]),
        ]


def _worker(chance):
    return {"agent": "codex", "model": chance.choice(["old", "new"])}


def _days_on(days, seconds=0):
    return stamp(datetime.now(UTC) + timedelta(days=days, seconds=seconds))
