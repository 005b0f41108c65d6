import pytest

from hardwon.server.settings import Settings
from tests.postgres import Postgres
from tests.team_support import Team, running


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def database_url(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_database()
    return f"sqlite:///{tmp_path / 'server.db'}"


@pytest.fixture
def team(repo, database_url):
    with running(Settings(database_url)) as (node, url):
        yield Team(node, url)


@pytest.fixture
def outsiders(team):
    """Another workspace on the same server, which also has a `shop`."""
    return Team(team.node, team.url, "others")
