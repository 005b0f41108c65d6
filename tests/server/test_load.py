"""Two real nodes on one PostgreSQL take a team's receipts while the database crashes and a node is killed."""

import pytest

from bench.drill import prepared

pytestmark = [pytest.mark.fault, pytest.mark.postgres]


@pytest.mark.timeout(1800)
def test_no_receipt_is_lost_or_counted_twice(tmp_path):
    with prepared(tmp_path.resolve(), devices=200, receipts=1_000_000) as drill:
        drill.calm()
        drill.rush()
        assert drill.problems(drill.assess()) == []
    assert set(drill.fates()) == {"answered", "answer lost", "turned away", "cut off"}
    assert drill.history.caught and drill.history.missed
