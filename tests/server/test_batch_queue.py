"""A rush of batches waits its turn."""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import sqlalchemy as sa

from hardwon.server.api import receipts as route
from hardwon.server.requests.batch_queue import MOST_QUEUED
from hardwon.server.tables.receipts import receipt_positions, receipts


def test_a_rush_leaves_the_node_to_others_and_repeats_leave_no_gap(team, monkeypatch):
    device, go_on, take_in = team.api(kind="device"), threading.Event(), route.take_in
    monkeypatch.setattr(route, "take_in", lambda *args: go_on.wait() and take_in(*args))

    def post(number):
        ids = (f"own{number}", f"shared{number % 3}", f"also{number}")
        events = [{"id": id, "at": "2026-01-01T10:00:00.000Z", "kind": "stop"} for id in ids]
        body = {"clone": "a" * 16, "events": events}
        return device.post(f"/api/team/projects/{team.project}/receipts", json=body)

    with ThreadPoolExecutor(MOST_QUEUED + 1) as pool:
        answers = as_completed([pool.submit(post, number) for number in range(MOST_QUEUED + 1)], timeout=60)
        try:
            refused = next(answers).result()
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
            assert device.get("/healthz").is_success
        finally:
            go_on.set()
        stored = sum(each.result().json()["stored"] for each in answers)

    assert stored == 2 * MOST_QUEUED + 3
    with team.node.database.reading() as db:
        assert sorted(db.scalars(sa.select(receipts.c.position))) == list(range(1, stored + 1))
        assert db.scalar(sa.select(receipt_positions.c.last)) == stored
