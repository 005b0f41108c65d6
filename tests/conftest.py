import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Repo, clean_environment

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty git repository. Neither the developer's settings nor their agent can reach it."""
    environment = clean_environment(tmp_path / "home")
    for name in set(os.environ) - set(environment):
        monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    created = Repo.create(tmp_path / "project", environment)
    monkeypatch.chdir(created.root)
    return created
