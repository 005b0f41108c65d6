import os

import pytest

from tests.clients.harness import DRIVERS


@pytest.fixture(scope="session")
def code_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("code-cache")


@pytest.fixture(params=list(DRIVERS))
def client(request, code_cache):
    """Each real client in turn. `@only(...)` narrows the choice."""
    driver = DRIVERS[request.param](code_cache)
    if obstacle := driver.obstacle():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(obstacle)
    return driver


@pytest.hookimpl(tryfirst=True)  # Before `-m` selects.
def pytest_collection_modifyitems(items):
    for item in items:
        if "client" in item.fixturenames and item.path.is_relative_to(os.path.dirname(__file__)):
            item.add_marker(pytest.mark.client)
