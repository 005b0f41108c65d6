"""However events arrive, the cells are the same and the export recounts to them."""

import json
import shutil
from datetime import UTC, datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from hardwon.evidence.cells import wilson
from hardwon.evidence.counting.assessment import assess
from hardwon.evidence.counting.attempt_record import stamp
from hardwon.evidence.opportunity import OUTCOMES
from hardwon.sync.run import open_workspace
from tests.evidence.recounting import assert_rules_recount, comparable, recounted

HASHES = st.sampled_from(["0000000a", "0000000b", "0000000c"])
STEPS = st.lists(
    st.tuples(
        st.sampled_from([f"attempt-{number}" for number in range(8)]),
        st.sampled_from(
            ["start", "edit", "hit", "hit", "shell", "stop", "fail", "sight", "false", "ci", "hand"]
        ),
        st.sampled_from(["src/a.py", "src/b.py"]),
        HASHES,
        st.sampled_from(OUTCOMES),
    ),
    min_size=10,
    max_size=40,
)


def events_of(steps, guard, guards):
    start, events = datetime.now(UTC) + timedelta(minutes=1), []
    for number, (attempt, step, path, hash, outcome) in enumerate(steps):
        ran = {"kind": "guard-ran", "checkpoint": "edit", "path": path, "guards": guards}
        fired = {"fired": [guard | {"mode": "warn", "line": 1, "hash": hash}]}
        wrote = [{"kind": "write", "path": path, "lines": hash}, {"kind": "landed", "paths": [path]}]
        found = {"kind": "found", "path": path, "lines": hash}
        loose = {"attempt": None, "lesson": guard["lesson"], "path": path, "hash": hash}
        made = {
            "start": [{"kind": "attempt", "agent": "codex", "model": hash}, {"kind": "baseline"}],
            "edit": [ran, *wrote],
            "hit": [ran | fired, *wrote],
            "shell": [{"kind": "stop"}, found, ran | fired | {"checkpoint": "stop"}, {"kind": "scan"}],
            "stop": [{"kind": "stop"}, {"kind": "scan"}],
            "fail": [{"kind": "hook-error", "event": "before_tool", "paths": [path], "cause": "deadline"}],
            "sight": [loose | {"kind": "sighting", "source": "hand"}],
            "false": [loose | {"kind": "hit-judged", "false": outcome < "ran"}],
            "ci": [ran | fired | {"checkpoint": "ci", "attempt": None}],
            "hand": [guard | {"kind": "outcome", "outcome": outcome}],
        }
        common = {"attempt": attempt, "at": stamp(start + timedelta(minutes=3 * number))}
        events += [common | event | {"id": f"{number}.{part}"} for part, event in enumerate(made[step])]
    return events


def test_order_repeats_and_passes_in_between_change_nothing(repo, tmp_path):
    repo.admit("No tabs.", "--guard-regex", "tab", "--bad", "tab", "--good", "space", "--path", "src")
    [lesson] = repo.json("list")["lessons"]
    guard = {"lesson": lesson["id"], "version": lesson["version"]}
    workspace, stores = open_workspace(str(repo.root)), repo.root / ".git/hardwon"

    def reported(*batches):
        shutil.rmtree(stores / "spool", ignore_errors=True)
        (stores / "spool").mkdir()
        for name in ("ledger.db", "assessment.db"):
            (stores / name).unlink(missing_ok=True)
        for number, batch in enumerate(batches):
            if number:
                assess(workspace)
            (stores / f"spool/{number}.jsonl").write_text("".join(json.dumps(it) + "\n" for it in batch))
        found = repo.json("report", "--export", tmp_path / "records.jsonl")
        assert recounted(tmp_path / "records.jsonl") == comparable(found["cells"])
        assert_rules_recount(tmp_path / "records.jsonl", found["rules"])
        return found | {"assessed_at": None}

    @settings(max_examples=25)
    @given(STEPS, st.randoms(use_true_random=True))
    def check(steps, random):
        events = events_of(steps, guard, workspace.index.summary["guards"])
        mixed = events + random.choices(events, k=10)
        random.shuffle(mixed)
        cut = random.randrange(len(events))
        expected = reported(events)
        assert reported(mixed[::3], mixed[1::3], mixed[2::3]) == expected
        assert reported(events[:cut], events[cut:]) == expected

    check()


def test_the_interval_is_wilsons():
    # Newcombe (1998), Statistics in Medicine 17, table I.
    assert [wilson(81, 263), wilson(0, 20), wilson(1, 29)] == [
        (0.2553, 0.3662),
        (0.0, 0.1611),
        (0.0061, 0.1718),
    ]
