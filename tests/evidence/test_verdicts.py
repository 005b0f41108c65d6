"""What a rule's numbers allow one to say."""

import random

import pytest

from hardwon.evidence.rules.difference import difference
from hardwon.evidence.rules.records import Counts, RuleRow
from hardwon.evidence.rules.verdicts import verdict_of

WRITTEN, ADMITTED = "2026-02-01T00:00:00.000Z", "2026-03-01T00:00:00.000Z"


def row(before=(0, 0), written=(0, 0), guarded=(0, 0), mode="warn", mended=False, **fields):
    """Each period is given as broken and applied."""
    counts = [
        Counts(applied, broken, broken * mended, broken * (not mended))
        for broken, applied in (before, written, guarded)
    ]
    dates = {"written_at": WRITTEN, "admitted_at": ADMITTED} | fields
    return RuleRow(
        "id", "A rule.", "admitted", mode, before=counts[0], written=counts[1], guarded=counts[2], **dates
    )


@pytest.mark.parametrize(
    ("rule", "verdict", "action", "changed_when"),
    [
        (row((27, 32), (1, 13)), "broken-less", None, "written"),
        (row((9, 9), (14, 23)), "still-broken", "block", None),
        (row((90, 90), (140, 230)), "still-broken", "block", "written"),
        (row((1, 30), (15, 30)), "broken-more", "block", "written"),
        (row((3, 9), (20, 30), (0, 20)), "broken-less", None, "admitted"),
        (row((20, 30), guarded=(0, 20), written_at=None), "broken-less", None, "admitted"),
        (row(guarded=(7, 7)), "warning-ignored", "block", None),
        (row(guarded=(7, 7), shipped_unhooked=7), "still-broken", "block", None),
        (row(guarded=(3, 3)), "warning-ignored", "block", None),
        (row(guarded=(7, 7), mended=True), "mended", None, None),
        (row(guarded=(7, 7), mode="block"), "still-broken", "inspect", None),
        (row(guarded=(0, 13)), "never-broken", None, None),
        (row(attempts=20), "never-applied", "check-paths", None),
        (row(attempts=2), "too-few", None, None),
        (row((27, 32), (0, 4)), "too-few", None, None),
        (row((1, 8), (0, 8)), "too-few", None, None),
    ],
)
def test_the_verdict_follows_from_the_counts(rule, verdict, action, changed_when):
    found = verdict_of(rule)
    assert (found.name, found.action, found.change and found.change.moment) == (verdict, action, changed_when)


@pytest.mark.parametrize("most_attempts", [8, 30, 300])
@pytest.mark.parametrize("share", [0.03, 0.2, 0.5, 0.9])
def test_with_no_true_change_at_most_one_rule_in_twenty_is_given_one(share, most_attempts):
    rules, draw = 600, random.Random(1)

    def period():
        applied = draw.randint(5, most_attempts)
        return sum(draw.random() < share for _ in range(applied)), applied

    given = sum(verdict_of(row(period(), period(), period())).change is not None for _ in range(rules))
    assert given <= rules / 20


def test_the_interval_holds_the_difference_and_mirrors_it():
    draw = random.Random(2)
    for _ in range(300):
        one, other = (Counts(n, draw.randint(0, n)) for n in (draw.randint(5, 60), draw.randint(5, 60)))
        low, high = difference(one, other)
        assert -1 <= low <= round(other.broken / other.applied - one.broken / one.applied, 4) <= high <= 1
        assert difference(other, one) == pytest.approx((-high, -low), abs=2e-4)
