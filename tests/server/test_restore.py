"""What a device does once its server has gone back to a backup."""

import sqlalchemy as sa

from hardwon.server.tables import all_tables
from hardwon.store.layout import find_layout
from hardwon.store.spool import events
from tests.server.test_device import admit, get_package
from tests.server.test_receipts_up import stored


def backup(team):
    with team.node.database.reading() as db:
        return {it: db.execute(sa.select(it)).mappings().all() for it in all_tables().sorted_tables}


def restore(team, saved):
    with team.node.database.writing() as db:
        for table in reversed(saved):
            db.execute(table.delete())
        for table, rows in saved.items():
            if rows:
                db.execute(table.insert(), [*map(dict, rows)])


def test_lost_receipts_go_again_but_not_deleted_ones_and_the_older_package_is_taken(team, repo):
    def push_after(*attempts, options=()):
        for attempt in attempts:
            events.record(find_layout(str(repo.root)), attempt, "stop")
        sent = repo.json("team", "push", *options)["receipts"]
        return (
            sent["repeated"],
            sent["sent"],
            sorted(row.attempt for row in stored(team) if row.kind == "stop"),
        )

    repo.write("AGENTS.md", "Keep amounts in cents.\n")
    repo.commit()
    admit(team, "First.")
    team.join(repo)
    push_after("early")
    saved = backup(team)
    lost = admit(team, "Second.")
    push_after("late")
    assert get_package(repo)["version"] == 2

    restore(team, saved)
    assert push_after(options=["--dry-run"]) == (0, 1, ["early"])
    assert push_after() == (0, 1, ["early", "late"])
    package = get_package(repo)
    assert (package["version"], package["removed"], package["items"]) == (1, [lost], 1)

    team.api("admin").delete("/api/team/projects/shop/published").raise_for_status()
    assert push_after("next")[2] == ["next"]
