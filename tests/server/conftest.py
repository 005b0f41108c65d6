import shutil

import pytest

from hardwon.server.node import open_database
from hardwon.server.settings import Settings
from tests.postgres import Postgres
from tests.team_support import Team, running


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as cluster:
        yield cluster


@pytest.fixture(scope="session")
def migrated_postgres(postgres):
    """The name of a database that has the tables."""
    url = postgres.new_database()
    open_database(Settings(url)).close()
    return url.rpartition("/")[2]


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    file = tmp_path_factory.mktemp("migrated") / "server.db"
    open_database(Settings(f"sqlite:///{file}")).close()
    return file


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def database_url(request, tmp_path):
    """Empty. For a `team` it has the tables, which are quicker to copy than to migrate to."""
    fixture, has_tables = request.getfixturevalue, "team" in request.fixturenames
    if request.param == "postgres":
        return fixture("postgres").new_database(fixture("migrated_postgres") if has_tables else "template1")
    if has_tables:
        shutil.copy(fixture("migrated_sqlite"), tmp_path / "server.db")
    return f"sqlite:///{tmp_path / 'server.db'}"


@pytest.fixture
def team(repo, database_url):
    with running(Settings(database_url)) as (node, url):
        yield Team(node, url)


@pytest.fixture
def outsiders(team):
    """Another workspace on the same server, which also has a `shop`."""
    return Team(team.node, team.url, "others")
