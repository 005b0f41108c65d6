import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from hardwon.cli.terminal import progress
from hardwon.search.model_files import model_files
from tests.support import Repo, clean_environment

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

gc.set_threshold(50_000)  # As `hardwon` sets it.


def pytest_collection_finish():
    gc.freeze()  # Or every full collection walks all the modules and tests.


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty git repository. Neither the developer's settings nor their agent can reach it."""
    environment = clean_environment(tmp_path / "home")
    for name in set(os.environ) - set(environment):
        monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(progress, "DELAY_SECONDS", float("inf"))  # A busy machine must not add to stderr.
    created = Repo.create(tmp_path / "project", environment)
    monkeypatch.chdir(created.root)
    return created


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    """Downloaded by name, before `repo` clears the environment."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARDWON_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("HARDWON_EMBEDDINGS", raising=False)
        return os.path.dirname(model_files()[0])


@pytest.fixture
def model(model_folder, repo, monkeypatch):
    monkeypatch.delenv("HARDWON_EMBEDDINGS")
    monkeypatch.setenv("HARDWON_MODEL_DIR", model_folder)
