"""What the first release pulled and stored follows a rollout like anything newer."""

import json

import pytest
import sqlalchemy as sa

from hardwon.server.database import Database
from hardwon.server.people import tokens
from hardwon.server.settings import Settings
from hardwon.server.tables.people import members
from tests.release.freezing import SAMPLES, restore_database
from tests.server.test_packages import SHOP
from tests.support import Agent
from tests.team_support import client, running

SAMPLE = SAMPLES / "1"
RULE = "Bound every call."  # It was written and admitted on the sample's server.


@pytest.mark.parametrize("sent_back", [False, True])
def test_a_review_that_was_pulled_before_the_upgrade(repo, database_url, request, sent_back):
    kind = "sqlite" if database_url.startswith("sqlite") else "postgres"
    restore_database(
        SAMPLE, database_url, request.getfixturevalue("postgres") if kind == "postgres" else None
    )
    readings = json.loads((SAMPLE / f"server-{kind}.json").read_text(encoding="utf-8"))
    pulled = readings["team/projects/shop/decisions"]["files"]
    for file in pulled:
        repo.write(file["path"], file["text"])
    repo.commit()
    if sent_back:  # As the index job leaves them.
        database = Database(database_url)
        with database.writing() as db:
            taken = sa.text("UPDATE records SET source = 'index', upstream = 'a digest' WHERE path = :path")
            db.execute(taken, [{"path": file["path"]} for file in pulled])
        database.close()

    def is_told(attempt):
        agent = Agent(repo, attempt)
        return RULE in agent.start() + agent.read("src/api.py")

    with running(Settings(database_url)) as (node, url):
        with node.database.writing() as db:
            owner = db.scalar(sa.select(members.c.id).where(members.c.role == "owner"))
            secret = tokens.issue(db, owner, "personal", "test").secret
        admin = client(url, Authorization=f"Bearer {secret}")
        repo.run("team", "login", url, env={"HARDWON_TOKEN": secret})
        repo.run("team", "bind", "shop")
        admin.delete(f"{SHOP}/published").raise_for_status()
        assert RULE in admin.get("/api/lessons").text
        assert (repo.json("team", "pull")["decisions"]["written"], is_told("before")) == ([], True)

        for version in (2, 1):
            admin.post(f"{SHOP}/rollout/{version}", json={"action": "revoke"}).raise_for_status()
        repo.run("team", "pull")
        repo.run("team", "unbind")
        assert not is_told("after")
