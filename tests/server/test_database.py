from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from hardwon.core.errors import HardwonError
from hardwon.server.node import Node, open_database
from hardwon.server.projects import Project
from hardwon.server.scheduler import Job, last_run, run_due
from hardwon.server.settings import Settings
from hardwon.server.tables import all_tables
from tests.postgres import free_port


def test_nodes_that_start_together_migrate_to_the_tables_that_the_code_uses(database_url):
    with ThreadPoolExecutor() as pool:
        databases = list(pool.map(open_database, [Settings(database_url)] * 3))
    with databases[0].reading() as db:
        assert compare_metadata(MigrationContext.configure(db), all_tables()) == []
    for database in databases:
        database.close()


def test_a_newer_database_is_refused(database_url):
    with closing(open_database(Settings(database_url))) as database, database.writing() as db:
        db.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(HardwonError, match="Upgrade hardwon"):
        open_database(Settings(database_url))


def test_a_lock_keeps_out_other_nodes_until_it_is_let_go(database_url):
    settings = Settings(database_url)
    with closing(open_database(settings)) as one, closing(open_database(settings)) as other:
        with one.lock("a", 0) as first, other.lock("a", 0.05) as second, other.lock("b", 0) as third:
            assert (first, second, third) == (True, False, True)
        with other.lock("a", 5) as afterwards:
            assert afterwards


def test_a_job_runs_once_across_nodes_and_its_failure_can_be_seen(team):
    ran = []

    def work(node, project):
        ran.append(project.name)
        raise HardwonError("The remote is away.", "Wait.")

    job = Job("test", timedelta(hours=1), work)
    with closing(Node(team.node.settings)) as second, ThreadPoolExecutor() as pool:
        list(pool.map(run_due, [team.node, second] * 3, [job] * 6))
    assert ran == ["shop"]
    with team.node.database.reading() as db:
        run = last_run(db, "test", Project(team.project, team.workspace, "shop", ""))
    assert run.failure == "The remote is away. Wait."


@pytest.mark.parametrize("url", ["mysql://host/name", "nonsense", "sqlite://"])
def test_an_address_of_no_usable_database_is_refused(repo, url):
    refusal = repo.run("server", "init", status=2, env={"HARDWON_DATABASE_URL": url})
    assert "postgresql://USER" in refusal.stderr


def test_a_database_that_is_down_is_named_without_its_password(repo):
    url = f"postgresql://hardwon:hunter2@127.0.0.1:{free_port()}/name"
    refusal = repo.run("server", "init", status=2, env={"HARDWON_DATABASE_URL": url})
    assert "cannot be opened" in refusal.stderr
    assert "hunter2" not in refusal.stderr
